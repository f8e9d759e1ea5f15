// A number that a loop stores and loads again is kept in a register, which nothing may notice.
class Counter {
  #sum: any;
  total: any;
  constructor(start: any) {
    this.#sum = this.total = start;
  }
  #add(n: number) {
    this.#sum = (this.#sum + n) | 0;
  }
  run(steps: any[], other: Counter) {
    for (let i = 0; i < steps.length; i++) this.#add(steps[i]);
    for (let i = 0; i < steps.length; i++) this.total = (this.total * 31 + steps[i]) >>> 0;
    // The two may be one object.
    for (let i = 0; i < steps.length; i++) {
      this.total = this.total + 1;
      other.total = other.total * 2;
    }
    return [this.#sum, this.total, other.total].join();
  }
}
for (const start of [0, -0, 0.5, 2 ** 45, NaN, "7", undefined]) {
  const counter = new Counter(start);
  console.log(counter.run([1, 2, 3], new Counter(1)), counter.run([4, "5", 6.5, 2 ** 31], counter), counter.run([], counter));
}

let seed = 1;
function scramble(rounds: number, spy: any) {
  for (let i = 0; i < rounds; i++) seed = (seed ^ (seed << 5) ^ spy[i & 1]) | 0;
  return seed;
}
console.log(scramble(9, [1, 2]), scramble(9, [1, { valueOf: () => (seed = 3) }]));

for (const receiver of [{}, 1]) {
  try {
    Counter.prototype.run.call(receiver as any, [1], new Counter(0));
  } catch (error) {
    console.log((error as Error).message);
  }
}
