// A number that a loop keeps in a register must be right in memory too, wherever the loop is left.
class Cursor {
  at = 0;
  depth = 0;
  bits = 1;
  constructor(readonly code: number[]) {}

  run(other: Cursor): string {
    for (let steps = 0; steps < 40; steps++) {
      switch (this.code[this.at++]) {
        case 0:
          this.depth++;
          break;
        case 1:
          this.at = this.code[this.at];
          break;
        case 2:
          this.bits ^= this.bits << 7;
          this.bits ^= this.bits >>> 3;
          break;
        case 3:
          other.depth += 10;
          break;
        case -4:
          return `stopped ${this.at} ${this.depth} ${this.bits}`;
        default:
          this.depth -= 0.5;
      }
    }
    return `ended ${this.at} ${this.depth} ${this.bits}`;
  }
}

const programs = [[0, 2, 3, 0, 1, 7, 0, -4], [-0, 2.5, NaN, 2 ** 32, 2, 1, 0], [2, 1, 0.5], [3, 3, 0, 1, 2 ** 45], [1, -1]];
for (const code of programs) {
  for (const start of [1, 0.25, 2 ** 41, -0]) {
    const cursor = new Cursor(code);
    cursor.bits = start;
    console.log(cursor.run(new Cursor([])), cursor.run(cursor));
  }
}

let latest: any = "none";
function count(limit: number): void {
  for (let round = 0; round < limit; round++) latest = latest + 1;
}
for (const first of [0, "a", undefined, 1.5]) {
  latest = first;
  count(3);
  console.log(latest);
}
