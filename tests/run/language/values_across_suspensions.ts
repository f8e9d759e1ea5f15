// Values that outlast a suspension, wherever they are made and used.
function* walk(limit: number, label: string): Generator<unknown, string, number> {
  let [a, b] = [1, 2];
  const first = yield label;
  for (let i = 0; i < limit; i++) {
    // The two swap on the loop's edge, and only some rounds suspend.
    [a, b] = [b, a];
    const made = a * 10 + i;
    if (i % 2 === 0) a += yield made;
    try {
      const parsed: unknown = JSON.parse(i === 3 ? "{" : String(made));
      yield [parsed, first, made];
    } catch (error) {
      yield error instanceof SyntaxError ? "bad" : error;
      yield [typeof error, made, b];
    } finally {
      if (i === 4) yield ["finally", a, b];
    }
  }
  return `${label} ${first} ${a} ${b}`;
}

const walker = walk(6, "start");
for (let turn = 0; ; turn++) {
  const step = turn === 3 ? walker.throw("thrown") : walker.next(turn);
  console.log(step.value);
  if (step.done) break;
}

// More states than are tested one by one.
async function many(seed: number): Promise<number[]> {
  const a = await seed;
  const b = await (a + 1);
  const c = b > 2 ? await (a + b) : 0;
  const d = await (c * 2);
  const e = (await d) + (await a) * (await b);
  const f = await Promise.reject(e).catch(() => c);
  return [a, b, c, d, e, f, await seed, seed];
}
console.log(await many(1), await many(5));
