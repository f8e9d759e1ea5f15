// Conversions that have a quick way for short or narrow text, at the edges of that way.
const numerals = ["", ".", "-.5", "5.", "+.e1", "1e", "1e+", "1e-2x", "-0", "0x", "0x1g", "-0x1F", "0b11", "-Infinityx", "1.2.3"];
numerals.push("999999999999999", "9007199254740993", "0.1234567890123456789", `1${"0".repeat(40)}`, "\u3000 12☃", "1\u0131");
for (const text of numerals) console.log(Number(text), parseFloat(text), parseInt(text), parseInt(text, 16));
console.log(parseInt("zzzzzzzzzzzz", 36), parseInt("1", 1), parseInt("12", 2), (-255).toString(16), (2 ** 53 - 1).toString(7));
for (const number of [0, -0, 0.5, 2.5, -0.004, 1.005, 5e-324, 1e-6, 9.995, 999.9999999999999, 1000, 2 ** 52 - 0.5, 2 ** 53, 1e15]) {
  console.log(`${number}`, [0, 2, 22, 30].map((it) => number.toFixed(it)).join(), [1, 3, 16].map((it) => number.toPrecision(it)).join());
}

console.log("x".padStart(8, "abc"), "☃".padEnd(4, "ab"), "x".padEnd(3, "☃yz"), "x".padEnd(9, ""), "a☃".repeat(3), "".repeat(9));
for (const text of ["Straße", "ÿµÉé", "ΟΔΟΣ Σ", "İx☃", "𐐀a", "\ud800A"]) console.log([text.toLowerCase(), text.toUpperCase()]);
const long = `${"a".repeat(255)}bc${"a".repeat(40)}bc`;
for (const text of [long, `${long}☃`]) {
  console.log(text.indexOf("bc"), text.indexOf("bc", 256), text.indexOf("ca"), text.indexOf("☃"), text.indexOf("", 999));
  console.log(text.lastIndexOf("bc"), text.lastIndexOf("bc", 296), text.lastIndexOf("☃"), text.lastIndexOf("", 3));
}
let rope = "middle".repeat(5);
for (let round = 0; round < 6; round++) rope = round % 2 ? `${rope}${rope.length}☃` : round + rope + rope;
console.log([rope, "", "é", ""].join("—"), ["", ""].join(), [].join(), [1.5, "a", -0, 1e21].join(""));

for (const text of ["", "a", "\x80\xbf\xc0\xff", `${"a".repeat(31)}é${"b".repeat(40)}ÿ`, "Ā☃😀", "\ud83d", "\ude00\ud83d"]) {
  const bytes = Buffer.from(text);
  console.log(bytes.toString("hex"), bytes.toString("base64"), bytes.toString("base64url"), bytes.toString() === text);
}
for (const hex of ["c3", "a9", "c3c3a9", "c3a9a9", "c1bf", "c3a9c3", "c480", "e298", "eda080"]) {
  console.log(escape(Buffer.from(hex, "hex").toString()));
}
for (const text of ["QUJD\nREVG", "QU JDR", "QQ==", "-_+/QUI", "QUJ*DRA=x"]) console.log(Buffer.from(text, "base64"));
for (const time of [0, -1, 951782400000, 253402300800000, -62198755200001, 8.64e15]) console.log(new Date(time).toISOString());
const days = Array.from({ length: 731 }, (_, day) => new Date(Date.UTC(1999, 0, 1 + day)));
console.log(days.filter((date) => date.getUTCDate() === 1).map((date) => `${date.getUTCMonth()}:${date.getUTCDay()}`).join());
