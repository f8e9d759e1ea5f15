// Alternatives that start alike share their start, which must not change which of them matches.
let seed = 7;
function pick<T>(options: T[]): T {
  seed = (seed * 48271) % 2147483647;
  return options[seed % options.length];
}
const some = (counts: number[], make: () => string): string[] => Array.from({ length: pick(counts) }, make);
const terms = ["a", "a", "a", "b", "b", "A", "é", "😀", "[ab]", "[^a]", "a?", "(b)", "\\b", "b*"];
const alternative = () => some([0, 1, 2, 2, 3, 3, 4], () => pick(terms)).join("");

for (const flags of ["", "i", "u"]) {
  let hash = 0;
  for (let round = 0; round < 60; round++) {
    const choice = some([4, 6, 12], alternative).join("|");
    const pattern = new RegExp(pick([choice, `(?:${choice})b`, `^(?:${choice})+$`, `(?<=${choice})a`]), flags);
    for (let trial = 0; trial < 5; trial++) {
      const found = pattern.exec(some([2, 3, 5], () => pick(["a", "a", "b", "b", "A", "é", "😀"])).join(""));
      for (const unit of JSON.stringify([found, found?.index])) hash = (hash * 31 + unit.charCodeAt(0)) | 0;
    }
  }
  console.log(flags, hash);
}
console.log("in int if instanceof i".match(/in|if|int|instanceof|i/g), "abc".match(/ax|[ab]b|abc|b|c/)![0]);

// After a failure the search skips the rest of a run that the pattern starts with.
for (const pattern of [/a+c/, /(a*)c/, /a{2,}?(?<!aaa)b/, /(a+)b\1$/, /a{1,2}b/, /(?:a+b)+c/, /[a😀]+c/u, /.*c/]) {
  console.log(["aaab aac", "aaaba", "😀ab😀ac", "ab\naababc"].map((text) => text.replace(pattern, "<$&>")));
}

// The methods of strings, on patterns that run without result objects.
console.log("a1b22c".split(/(\d)(x)?/), "a1b22c".split(/\d/, 2), "ab".split(/(?:)/), "😀a".split(/(?:)/u), "a".split(/a/, 0));
console.log("ab".split(/$/), "ab".split(/a*?/), "ab".split(/a*/), "a,b".split(/,/y), "".split(/a/), "".split(/(?:)/));
console.log("aab".match(/a/gy), "😀".match(/(?:)/gu), "b".match(/a/g), "ba".search(/a/y), "ba".search(/a/g));
console.log("abc".replace(/(?<first>a)(x)?/, "[$<first>|$<none>|$2|$01|$10|$3|$0|$$|$`|$'|$&|$<|$]"));
console.log("abc".replace("b", "$1$<a>$'$`$"), "ab".replaceAll("", "-"), "aba".replaceAll("a", (...all) => all.join()));
const kept: unknown[] = [];
"x1y".replace(/(?<letter>[a-z])(\d)?/g, (...all) => `${kept.push(all)}`);
console.log(kept, [..."a1b2".matchAll(/(?<letter>\w)(?<digit>\d)/dg)].map((it) => [it.groups, it.indices!.groups]));
const moved = /a/g;
moved.lastIndex = 2;
console.log("aaa".search(moved), moved.lastIndex, "aaa".match(moved), moved.lastIndex, new RegExp("a", "ysg").flags);
