// A store of immutable state: reducers with object spread, records keyed by strings, selectors and listeners.

interface Task {
  id: number;
  title: string;
  done: boolean;
  owner?: { name: string };
}

interface State {
  tasks: Task[];
  counts: Record<string, number>;
  view: { filter: "all" | "open" | "done"; page: number };
  nextId: number;
}

type Action =
  | { type: "add"; title: string }
  | { type: "toggle"; id: number }
  | { type: "assign"; id: number; name: string }
  | { type: "view"; change: Partial<State["view"]> };

function reduce(state: State, action: Action): State {
  const counts = { ...state.counts, [action.type]: (state.counts[action.type] ?? 0) + 1 };
  const update = (id: number, change: (task: Task) => Partial<Task>): Task[] =>
    state.tasks.map((task) => (task.id === id ? { ...task, ...change(task) } : task));
  switch (action.type) {
    case "add": {
      const task = { id: state.nextId, title: action.title, done: false };
      return { ...state, counts, tasks: [...state.tasks.slice(-29), task], nextId: state.nextId + 1 };
    }
    case "toggle":
      return { ...state, counts, tasks: update(action.id, ({ done }) => ({ done: !done })) };
    case "assign":
      return { ...state, counts, tasks: update(action.id, () => ({ owner: { name: action.name } })) };
    case "view":
      return { ...state, counts, view: { ...state.view, ...action.change } };
  }
}

function createStore(state: State) {
  const listeners = new Set<(state: State) => void>();
  return {
    current: (): State => state,
    watch<T>(select: (state: State) => T, react: (selected: T) => void): void {
      let last: T | undefined;
      listeners.add((state) => {
        const selected = select(state);
        if (!Object.is(selected, last)) react(selected);
        last = selected;
      });
    },
    dispatch(action: Action): void {
      state = reduce(state, action);
      for (const listener of listeners) listener(state);
    },
  };
}

let seed = 7;
function below(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
}

const store = createStore({ tasks: [], counts: {}, view: { filter: "all", page: 0 }, nextId: 0 });
const seen = { visible: 0, owned: 0, actions: 0 };
store.watch(
  ({ tasks, view }) => tasks.filter((task) => view.filter === "all" || task.done === (view.filter === "done")).length,
  (count) => (seen.visible += count),
);
store.watch(
  (state) => state.tasks,
  (tasks) => (seen.owned += tasks.findIndex((task) => task.owner?.name.startsWith("A"))),
);
store.watch(
  (state) => Object.values(state.counts).reduce((sum, count) => sum + count, 0) >> 4,
  () => seen.actions++,
);

const NAMES = ["Ama", "Bo", "Cy", "Di"];
const FILTERS = ["all", "open", "done"] as const;
for (let step = 0; step < 600000; step++) {
  const id = store.current().nextId - below(30);
  const roll = below(10);
  if (roll < 2) store.dispatch({ type: "add", title: `task ${step}` });
  else if (roll < 6) store.dispatch({ type: "toggle", id });
  else if (roll < 8) store.dispatch({ type: "assign", id, name: NAMES[below(4)] });
  else store.dispatch({ type: "view", change: roll === 8 ? { page: below(5) } : { filter: FILTERS[below(3)] } });
}
console.log(JSON.stringify(seen), Object.entries(store.current().counts).sort().join(" "));
