// The built-ins that fast code computes for itself, at the edges of their ranges.
const numbers = [0, -0, 0.5, 1.5, 2.5, -0.4, -3, 254.5, 255.5, 300, 65601, 2 ** 31, 2 ** 53, 1e308, Infinity, -Infinity, NaN];
const clamped = new Uint8ClampedArray(numbers.length);
for (let i = 0; i < numbers.length; i++) {
  const number = numbers[i];
  clamped[i] = number;
  console.log(Math.sign(number), Math.clz32(number), Math.hypot(number, 4), Math.hypot(NaN, number), Math.atan2(number, -1));
  console.log(Number.isInteger(number), Number.isFinite(number), Number.isNaN(number), String.fromCharCode(number).charCodeAt(0));
}
console.log(clamped.join());

const isWhole = (value: number): boolean => Number.isInteger(value);
for (const value of [1, "1", undefined, 2] as number[]) console.log(isWhole(value));
Number.isInteger = () => false;
for (const value of [1, 2]) console.log(isWhole(value));
