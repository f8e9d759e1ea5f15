// The parser expects an object to have the keys of the one before, and must not be misled by that.

const documents = [
  String.raw`[{"a":1,"b":2},{"a":3,"b":4},{ "a" :5, "b":6},{"ab":7},{"a":8},{"b":9,"a":0},{"\u0061":1,"b":2}]`,
  String.raw`[{"a\\n":1},{"a\\n":2},{"a\n":3},{"a\n":4}]`,
  String.raw`[{"a\":1,\"b":1},{"a\":1,\"b":1},{"a":1,"b":2}]`,
  `[{"a\\n":1},{"a\\n":1},{"a\n":2}]`,
  `[{"":1},{"":2},{"é":3},{"é":4},{"—":5},{"—":6},{"0":7},{"0":8}]`,
  `[{"a":1},{"a":2},{"a"`,
];
for (const text of documents) {
  try {
    console.log(JSON.stringify(JSON.parse(text)));
  } catch (error) {
    console.log((error as Error).message);
  }
}

for (let length = 1; length < 19; length++) {
  const texts = Array.from({ length }, (_, at) => `${"x".repeat(at)}${'"\\\n'[at % 3]}`.padEnd(length, "é"));
  console.log(texts.map((text) => JSON.stringify({ [text]: text }).length).join());
}
