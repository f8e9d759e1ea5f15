// A loop calls a written `next` itself, and reads its usual results inline.
class Scripted implements Iterable<unknown> {
  private readonly results: unknown[];
  constructor(results: unknown[]) {
    this.results = results;
  }
  [Symbol.iterator](): Iterator<unknown> {
    const { results } = this;
    let position = 0;
    return {
      next() {
        const result = results[position++];
        if (result instanceof Error) throw result;
        return result as IteratorResult<unknown>;
      },
      return() {
        console.log("closed");
        return { done: true, value: 0 };
      },
    };
  }
}

function walk(source: Scripted): string {
  let text = "";
  try {
    for (const value of source) {
      if (value === "stop") break;
      text += ` ${value}`;
    }
  } catch (error) {
    text += ` ${(error as Error).message}`;
  }
  return text;
}

const item = (value: unknown) => ({ done: false, value });
const end = { done: true, value: "unseen" };
const lazy = {
  get done() {
    console.log("done?");
    return false;
  },
  get value() {
    console.log("value?");
    return "lazy";
  },
};
for (const rest of [
  [end],
  [{ value: 3 }, { value: 4, done: 0 }, { done: false }, { done: "yes" }],
  [lazy, Object.create(item(5)), item("stop")],
  [new Error("thrown")],
  [7],
]) {
  console.log(walk(new Scripted([item(1), item(2), ...rest])));
}
console.log(walk(["an", "array"] as any), walk(new Set([1, 2]) as any), walk("ab" as any));
