// `using` in the head of a `for (;;)`, and escapes that only a tagged template may have.
function resource(name: string): Disposable & AsyncDisposable {
  return {
    [Symbol.dispose]: () => console.log("disposed", name),
    [Symbol.asyncDispose]: async () => console.log("awaited", name),
  };
}

let round = 0;
outer: for (using a = resource("a"), b: Disposable = resource("b"); round < 3; round++) {
  for (using of = resource("of"); ; ) {
    if (round === 0) continue outer;
    break;
  }
  console.log(round, a === b);
}
for (await using c = resource("c"); round < 4; round++) console.log(round, typeof c);

const tag = (parts: TemplateStringsArray, ..._values: unknown[]) => console.log([...parts], parts.raw);
tag`\8${0}\01${0}\u{110000}${0}\xg${0}\u{g${0}\u00`;
tag`\\8\0\x41\u0041\u{000041}`;
