// Calls whose type arguments or overload TypeScript chooses by more rules than the checker follows.

interface Cell<T> {
  read: () => T;
  write: (value: T) => void;
}
declare function cell<T>(value: T): Cell<T>;

// A `boolean` context does not keep `true` narrow.
export const enabled: Cell<boolean> = cell(true);

// The type argument has to be wider than any one argument.
interface Pet {
  name: string;
}
interface Cat extends Pet {
  lives: number;
}
interface Dog extends Pet {
  tricks: string[];
}
declare function introduce<Host, Guest extends Host>(host: Host, guest: Guest, greet: (pet: Host) => void): void;
declare function greet(pet: Pet): void;
export const meet = (cat: Cat, dog: Dog) => introduce(cat, dog, greet);

// One case of a tagged union says nothing about the other's type argument.
declare function pull<T>(next: () => IteratorResult<T, undefined>): T[];
export function countdown(left: number): number[] {
  return pull(() => {
    if (left === 0) return { done: true, value: undefined };
    return { done: false, value: left-- };
  });
}

// A callback in a literal learns from the members before it, and not from the context of the result.
declare function machine<State>(parts: { start: () => State; show: (state: State) => string }): State;
export const state: unknown = machine({ start: () => 1, show: (count) => count.toFixed() });

// A rest parameter of strings gathers literals.
declare function choices<All extends string[]>(...all: All): All;
export const sides: ["left", "right"] = ((all) => all)(choices("left", "right"));

declare function path<Steps extends [string | Date, ...(string | Date)[]]>(...steps: Steps): Steps;
const route = path("home", "garden");
export const firstStep: "home" = route[0];

// A function fits both options of a union, with a different type argument for each.
declare function enqueue<Result>(job: (() => PromiseLike<Result>) | (() => Result)): Promise<Result>;
const queued = enqueue(async () => 1);
export const outcome: Promise<number> = queued;

// A parameter whose type is conditional cannot be left out.
declare function has<Item>(list: Item[], item: Item extends symbol ? never : Item): boolean;
declare function has<Item>(list: Item[]): (item: Item) => boolean;
export const isSmall = has([1, 2])(3);

// Overloads: written type arguments choose among them, literals go first, and `any` prefers `any`.
declare function wrap<Text extends string>(value: Text): { text: Text };
declare function wrap<Value>(value: Value): { value: Value };
export const wrapped = wrap<number>(1).value;

interface Lookup {
  (key: string): unknown;
  (key: "size"): number;
}
export const size = (lookup: Lookup): number => lookup("size");

declare function arity(run: (only: string) => void): "one";
declare function arity(run: (...all: any[]) => any): "many";
export const many = (run: (...all: any[]) => any): "many" => arity(run);

// An overload that is chosen in another body is just as doubtful there.
declare function flag(options?: { hidden?: boolean }): boolean | undefined;
declare function flag(initial: boolean): boolean;
class Settings {
  verbose = flag(false);
}
export function isVerbose(settings: Settings): boolean {
  return settings.verbose;
}

// A built-in function may take other type arguments in TypeScript's declarations.
export const applied = (run: (count: number) => string) => run.apply<null, [number], string>(null, [1]);

// A rest parameter whose context is not known may be a tuple.
declare function listen(handler: ((code: number, text: string) => void) | ((code: number, text: string) => 1)): void;
const heard: [number, string][] = [];
listen((...event) => void heard.push(event));

// A comment silences the whole call, wherever in it the mistake is blamed.
declare function configure<Options extends { depth: number }>(options: Options): void;
// @ts-expect-error
configure<{ width: number }>({
  width: "wide",
});
