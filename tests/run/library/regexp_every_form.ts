// The rarer forms of patterns, and the errors for those that are not valid.
function show(source: string, flags: string, ...subjects: string[]): void {
  const regexp = new RegExp(source, flags);
  const found = subjects.map((subject) => {
    regexp.lastIndex = 0;
    const match = regexp.exec(subject);
    return match && [match.index, ...match];
  });
  console.log(`/${source}/${flags}`, JSON.stringify(found));
}
const r = String.raw;

// Sets.
show(r`[\p{L}--[a-z]]+`, "v", "abcÉDe");
show(r`[[a-z]&&[^aeiou]&&\p{ASCII_Hex_Digit}]+`, "v", "abcde");
show(r`[\q{a|abc|ab|}x]c`, "v", "abcc", "abc", "xc", "c");
show(r`(?<=([\q{ab|b}]))c`, "v", "abc", "bc");
show(r`[\q{straße}]`, "iv", "STRAẞE", "STRASSE");
show(r`^\p{RGI_Emoji}$`, "v", "👩‍👩‍👧", "🇫🇷", "👍🏽", "1️⃣", "🇦🇦", "1");
show(r`[\p{RGI_Emoji}--\p{RGI_Emoji_Flag_Sequence}]`, "v", "🇫🇷☺️");
show(r`\p{Script=Greek}\p{scx=Hira}\p{gc=Nd}\P{Any}?`, "u", "aβー٣");

// Case.
show(r`\P{Ll}`, "iu", "a");
show(r`\P{Ll}`, "iv", "a");
for (const flags of ["i", "iu"]) {
  show("[k-s]", flags, "\u212a", "ſ");
  show("[µßǆι]", flags, "Μ", "ẞ", "ǅ", "\u1fbe");
  show(r`i\b`, flags, "ı", "İ", "Iſ");
  show(r`(.+)\1`, flags, "σΣ", "𐐀𐐨");
}
show("a(?i:b(?-i:c))d", "", "aBcd", "aBCd", "aBcD");
show("(?ms-i:^a.)b$", "i", "x\na\nB", "x\nA\nB");

// Groups, loops and lookarounds.
show(r`(?:(?<d>a)|(?<d>b))+\k<d>`, "", "abb", "aba");
console.log(/(?<y>\d{4})-(?<m>\d\d)|(?<m>\d\d)\/(?<y>\d{4})/d.exec("05/2024")?.indices?.groups);
show(r`(?<=(\d+)(\d+))$`, "", "1053");
show(r`(?<=\1(a+))b`, "", "aaaab", "ab");
show(r`(?<!(^|[ab]))\w{2}`, "", "abcdef");
show("(z)((a+)?(b+)?(c))*", "", "zaacbbbcac");
show("(a*)*?b|(a*){2,3}", "", "aab", "aa");
show("(?:a{2}){2,}?a", "", "aaaaaaa");
show(r`(?=(a+))a*b\1`, "", "baaabac");
show(r`(a\1?){3}`, "", "aaaa");

// Surrogates.
show(r`\ud83d`, "u", "😀", "\ud83dx");
show(r`^.{2}(?<=😀.)`, "u", "😀😀😀");
show(r`.*\ude00`, "u", "😀");
show("[😀]", "", "😀");

// Annex B.
show(r`\8\07\101(a)\2\c\k{,]`, "", "8\x07Aa\x02\\ck{,]");
show(r`[\d-x\c1]+(?=a)*`, "", "a1-x\x11");
const old = /a/g;
old.lastIndex = 3;
console.log(old.compile("b+", "i") === old, old, old.lastIndex, old.test("aBB"));

const invalid = r`( ) a** [b-a] x{2,1} (?<n>a)(?<n>b) (?<n>a)\k<m> (?<1>a) (?ii:a) (?-:a) (?<=a)* \ `.trim();
const strict = r`\- { a{1 \p{Latin} \p{RGI_Emoji} [\d-x] \u{110000} \00 \1 [\p{x}]`;
const sets = r`[a&&b--c] [ab--c] [a::b] [(] [^\q{ab}] \P{RGI_Emoji} [a&&&b] [[a]`;
for (const [sources, flags] of [[invalid, ""], [strict, "u"], [sets, "v"]]) {
  for (const source of sources.split(" ")) {
    try {
      console.log("accepted", new RegExp(source, flags));
    } catch (error) {
      console.log(String(error));
    }
  }
}
