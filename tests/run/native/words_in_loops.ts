// Words stay exact when a loop leaves its fast copy and comes back, and across handlers, closures and coroutines.
function hash(items: number[]): u64 {
  let state: u64 = 14695981039346656037;
  let count: u8 = 250;
  for (let i: index = 0; i < items.length; i++) {
    state = (state ^ <u8>items[i]) * 1099511628211;
    count++;
  }
  return state + count;
}
function slowly(items: number[]): bigint {
  const mixed = items.reduce((state, item) => BigInt.asUintN(64, (state ^ BigInt(item & 255)) * 1099511628211n), 14695981039346656037n);
  return BigInt.asUintN(64, mixed + BigInt((250 + items.length) & 255));
}
const items = Array.from({ length: 40 }, (_, i) => (i % 7 ? i * 9 : (`${i}` as any)));
print(hash(items) === slowly(items));

function survive(): i64 {
  let total: i64 = 9007199254740993;
  for (let i: u32 = 0; i < 6; i++) {
    try {
      total += i;
      if (i % 2) throw total;
    } catch (thrown: i64) {
      total = thrown + 100;
    }
  }
  return total;
}
print(survive());

function* powers(limit: u64) {
  for (let power: u64 = 1; power && power <= limit; power <<= 21) yield power;
}
print(...powers(18446744073709551615));

class Random {
  state: u64;
  flags: u8;
  next(): u64 {
    this.state = this.state * 6364136223846793005 + 1442695040888963407;
    return this.state >> 33;
  }
}
const random = new Random();
console.log(random);
for (let i = 0; i < 2; i++) print(random.next());

const names = ["none", "one", "two"];
for (let i: u64 = 0; i < names.length; i++) {
  switch (i) {
    case 1:
      print("case", names[i], i > 0.5, i === 1);
  }
}
const maybe = (value?: u8) => value ?? 7;
print(maybe(), maybe(300), Math.max(<u64>3, 2), [<u64>2, <u64>1].sort((a, b) => a - b).length);
const pick = <T>(first: T, second: T): T => second ?? first;
print(pick(<u8>1, 300), pick(<u8>1, 2) - 3);
let [low, high]: [u8, i8] = [256, 255];
[low, high] = [high, 128];
let half: int = 7;
half /= 2;
print(low, high, half, <index>(2 ** 45) + 1, <f16>0.1);

// A word is compared with a number exactly, even where both round to the same double.
function wordsAbove(limit: number): number {
  let count = 0;
  for (let word: u64 = 9007199254740990; word < 9007199254740996; word++) if (word > limit) count++;
  return count;
}
print(wordsAbove(5), wordsAbove(2 ** 53));
