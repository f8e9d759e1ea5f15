// Objects that have one shape are written and read by it. These differ from their neighbours in each way that there is.
const long = "k".repeat(40);
const rows: object[] = [
  { id: 1, name: "a" },
  { id: 2, name: "b" },
  { id: 3 },
  { id: 4, name: "d", more: [] },
  { id: 5, nam: "e" },
  { id: 6, names: "f" },
  {},
  {},
  { [long]: 1, 'quo"te': 2, "é€": 3, a_key_of_seventeen: 4 },
  { [long]: 5, 'quo"te': 6, "é€": 7, a_key_of_seventeen: 8 },
  { [long]: 5, 'quo"te': 6, "é€": 7, a_key_of_seventeem: 8 },
  { id: undefined, name: () => 1 },
  { id: new Date(0), name: Symbol() },
];
for (const list of [rows, rows.slice(0, 8)]) {
  for (const gap of [0, 1]) {
    const text = JSON.stringify(list, null, gap);
    console.log(gap ? text.length : text, JSON.stringify(JSON.parse(text)) === JSON.stringify(list));
  }
}

const padding = " ".repeat(40);
for (const second of ['{"a":1,"b":2,"a":3}', '{"\\u0061":1,"b" :2}', '{"a":1,}', '{"a":1,"b"2}', '{"a":1,"b":2', '{"a":1 "b":2}', "{,}"]) {
  try {
    console.log(JSON.parse(`[{"a":0,"b":0},${second}${padding}]`));
  } catch (error) {
    console.log((error as Error).message);
  }
}

const changing: any = { first: { toJSON: () => delete changing.second && (changing.third = "new") }, second: 2, third: 3 };
console.log(JSON.stringify(changing));
console.log(JSON.stringify([0, -0, 7, -7, 9999999, 1e7, -999999.5, -1e6, 0.1, -0.000001, 1e-7, 1234567.12345678, 0.123456789, 1e21]));
