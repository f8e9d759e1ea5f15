// A total in a field is kept as the sum itself only where `| 0` changes nothing.
class Total {
  #hidden = 0;
  shown = 0;
  add(step: number): number[] {
    this.#hidden = (this.#hidden + step) | 0;
    this.shown = (this.shown - step) | 0;
    return [this.#hidden, this.shown];
  }
}
const total = new Total();
for (const step of [1, -1, -0.5, 0.5, 2 ** 31 - 1, 1, 1, 2 ** 32, 2 ** 70, 7.75, NaN, -0, 3, Infinity]) {
  console.log(total.add(step));
}
export {};
