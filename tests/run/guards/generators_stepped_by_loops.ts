// A loop resumes a generator itself, and leaves all but a plain `yield` to the runtime.
function* source(mode: string): Generator<number> {
  try {
    yield 1;
    yield 2;
    if (mode === "throw") throw new Error("thrown");
    if (mode === "delegate") yield* source("plain");
    if (mode === "array") yield* [7, 8];
    if (mode === "reenter") current.next();
    if (mode === "return") return;
    yield 3;
  } finally {
    console.log("finally", mode);
  }
}

let current: Generator<number>;
function drain(mode: string, most: number): void {
  const seen: unknown[] = [];
  current = source(mode);
  try {
    for (const value of current) {
      seen.push(value);
      if (mode === "stolen") seen.push(current.next().value);
      if (mode === "closed" && value === 2) current.return(undefined);
      if (seen.length === most) break;
    }
  } catch (error) {
    seen.push(String(error));
  }
  console.log(mode, seen, current.next());
}

for (const mode of ["plain", "throw", "delegate", "array", "reenter", "return", "stolen", "closed"]) {
  drain(mode, 100);
  drain(mode, 4);
}
