// A loop may hold only a pointer to an array's elements while it allocates.

const makeRows = (): { id: number }[] => Array.from({ length: 40 }, (_, id) => ({ id }));

function chain(): number {
  let last: { row: { id: number }; before: unknown } | null = null;
  for (const row of makeRows()) last = { row, before: last };
  let sum = 0;
  for (let link = last; link; link = link.before as typeof last) sum += link.row.id;
  return sum;
}

function boxes(): number {
  const numbers = new Float64Array(40).fill(1.5);
  let last = { sum: 0, before: null as unknown };
  for (let i = 0; i < 40; i++) last = { sum: last.sum + numbers[i], before: last };
  return last.sum;
}

function strides(limit: number, step: number): number {
  const marks = new Uint8Array(50);
  let rounds = 0;
  for (let at = 0; at <= limit; at += step) rounds += marks[at] ?? 100;
  return rounds;
}

for (let round = 0; round < 3; round++) console.log(chain(), boxes(), strides(49, 7), strides(2 ** 42, 2 ** 40), strides(3, 0.5));
