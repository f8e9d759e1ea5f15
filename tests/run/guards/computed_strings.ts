// Strings that are made as the program runs, compared with literals and used as keys again and again.

function classify(word: string): number {
  switch (word) {
    case "add":
      return 1;
    case "sub":
      return 2;
    case "mül":
      return 3;
    case "a word that is too long to be copied":
      return 4;
    default:
      return 0;
  }
}

const words = "add,sub,adc,mül,€add,a word that is too long to be copied,1".split(",");
words.push(words[4].slice(1), ["a word that is too ", "long to be copied"].reduce((left, right) => left + right));
const table: Record<string, unknown> = { add: "plus", 1: "one" };

for (let round = 0; round < 3; round++) {
  console.log(words.map(classify).join(), words.map((word) => table[word]).join());
  for (const word of words) table[word] = round;
}

const patterns = [0, 1].map(() => /a(.)/g);
console.log(patterns[0] === patterns[1], patterns[0].exec("abac")?.[1], patterns.map((it) => it.lastIndex));
