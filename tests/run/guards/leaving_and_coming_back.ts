// A wrong type in the middle of nested, inlined calls must not lose or repeat any work.
let effects = 0;
function inner(x: number): number {
  effects++;
  return x + 1;
}
function outer(x: number, y: number): number {
  const before = y * 2;
  const result = inner(x);
  return before + result;
}
function total(items: number[]) {
  let text = "";
  for (let i = 0; i < items.length; i++) {
    for (let j = 0; j < 2; j++) text += outer(items[i], j) + ";";
  }
  for (const item of items) text += inner(item);
  return text;
}
console.log(total([1, "a" as any, 2, undefined as any, NaN, 3]), effects);

function caught(items: { size: number }[]) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) {
    try {
      sum += half(items[i]);
    } catch (error) {
      sum += 1000;
    } finally {
      sum += 0.5;
    }
  }
  return sum;
}
function half(item: { size: number }) {
  return item.size / 2;
}
console.log(caught([{ size: 2 }, null as any, { size: "8" as any }, { size: 1n as any }, { size: 6 }]));

function* counted(items: number[]) {
  for (let i = 0; i < items.length; i++) yield items[i] + i;
}
console.log([...counted([1, "x" as any, 3])]);
