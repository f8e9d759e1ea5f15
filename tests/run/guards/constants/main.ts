// What folding constants, and making tables of literals, must leave as it is.
import { before, KILO, Kind, level, NAME, raise } from "./settings.ts";
import { doubled } from "./early.ts";

console.log(before, doubled(), NAME, NAME.length, Kind.Large + Kind.Small);

const readLevel = () => level * 10;
console.log(readLevel());
raise();
console.log(readLevel());

const readLate = () => late + 1;
console.log(readLate());
var late = 5;
console.log(readLate());

for (let round = 0, sign = 0; round < 3; round++) {
  console.log(1 / (round === 1 ? 0 : -0), sign + 1);
  sign = 5;
}

// Each evaluation of a table makes new objects.
function rows() {
  return [
    { id: KILO + 0, name: NAME + "0", at: [0, -0] },
    { id: KILO + 1, name: NAME + "1", at: [1, -1] },
    { id: KILO + 2, name: NAME + "2", at: [2, -2] },
    { id: KILO + 3, name: NAME + "3", at: [3, -3] },
    { id: KILO + 4, name: NAME + "4", at: [4, -4] },
    { id: KILO + 5, name: NAME + "5", at: [5, -5] },
    { id: KILO + 6, name: NAME + "6", at: [6, -6] },
    { id: KILO + 7, name: NAME + "7", at: [7, -7] },
    { id: KILO + 8, name: NAME + "8", at: [8, -8] },
    { id: KILO + 9, name: NAME + "9", at: [9, -9] },
    { id: KILO + 10, name: NAME + "10", at: [10, -10] },
    { id: KILO + 11, name: NAME + "11", at: [11, -11] },
    { id: KILO + 12, name: NAME + "12", at: [12, -12] },
    { id: KILO + 13, name: NAME + "13", at: [13, -13] },
    { id: KILO + 14, name: NAME + "14", at: [14, -14] },
    { id: KILO + 15, name: NAME + "15", at: [15, -15] },
    { id: KILO + 16, name: NAME + "16", at: [16, -16] },
    { id: KILO + 17, name: NAME + "17", at: [17, -17] },
    { id: KILO + 18, name: NAME + "18", at: [18, -18] },
    { id: KILO + 19, name: NAME + "19", at: [19, -19] },
    { id: KILO + 20, name: NAME + "20", at: [20, -20] },
    { id: KILO + 21, name: NAME + "21", at: [21, -21] },
    { id: KILO + 22, name: NAME + "22", at: [22, -22] },
    { id: KILO + 23, name: NAME + "23", at: [23, -23] },
  ];
}
const [first, second] = [rows(), rows()];
first[3].at.push(9);
first[0].id = 0.5;
first.push(first[0]);
console.log(first.length, second.length, first[3], second[3], first[0], second[0], first[1] === second[1]);

// A part that has a name of its own is shared.
const shared = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17];
const twice = [shared, shared, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const outside = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17];
const holders: unknown[][] = [];
for (let round = 0; round < 2; round++) holders.push([outside, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
console.log(twice[0] === twice[1], holders[0][0] === holders[1][0], holders[0] === holders[1]);

const odd = [, undefined, null, true, -0, 0 / 0, -1 / 0, 1e300, "", "é\u{1F680}", [], {}, [[]], { a: { b: [,] } }, 0.1, ,];
console.log(odd, odd.length, 0 in odd, 1 in odd);

const keyed: Record<string, unknown> = {
  k0: 0, k1: 1, k2: 2, k3: 3, k4: 4, k5: 5, k6: 6, k7: 7, k8: 8, k9: 9,
  k10: 10, k11: 11, k12: 12, k13: 13, k14: 14, k15: 15, k16: 16, k17: 17, k18: 18, k19: 19,
  k20: 20, k21: 21, k22: 22, k23: 23, k24: 24, k25: 25, k26: 26, k27: 27, k28: 28, k29: 29,
  k30: 30, k31: 31, k32: 32, k33: 33, k34: 34, k35: 35, k36: 36, k37: 37, k38: 38, k39: 39,
  k40: 40, k41: 41, k42: 42, k43: 43, k44: 44, k45: 45, k46: 46, k47: 47, k48: 48, k49: 49,
  k50: 50, k51: 51, k52: 52, k53: 53, k54: 54, k55: 55, k56: 56, k57: 57, k58: 58, k59: 59,
  k60: 60, k61: 61, k62: 62, k63: 63, k64: 64, k65: 65, k66: 66, k67: 67, k68: 68, k69: 69,
  7: "seven",
  [Kind.Small]: [1],
  ["k" + 3]: "again",
  ["__proto__"]: 1,
  last: level,
  after: 2,
};
console.log(JSON.stringify(keyed), Object.getPrototypeOf(keyed) === Object.prototype);

const partly = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
  10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
  20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
  30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
  40, 41, 42, 43, 44, 45, 46, 47, 48, 49,
  50, 51, 52, 53, 54, 55, 56, 57, 58, 59,
  60, 61, 62, 63, 64, 65, 66, 67, 68, 69,
  level,
  ...shared,
  71,
];
console.log(partly.join());
