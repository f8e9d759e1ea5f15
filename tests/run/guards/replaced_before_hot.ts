// Built-ins are replaced before the code that uses them has run, and so perhaps before that is compiled.
(Math as any).max = Math.min;
Math.floor = (x: number): number => x + 0.25;
const push = Array.prototype.push;
Array.prototype.push = function (this: number[], item: number): number {
  return push.call(this, -item);
};

function work(x: number, list: number[]): number {
  list.push(x);
  return Math.max(x, 3) + Math.floor(x) + list[list.length - 1];
}
let total = 0;
for (let round = 0; round < 300; round++) {
  const list: number[] = [];
  for (let x = 0; x < 20; x++) total += work(x, list);
}
Array.prototype.push = push;
console.log(total);
