// Short literal prefixes and suffixes are compared in line, and a loop's shifted index is checked beforehand.

function affixes(text: string, at: number): string {
  let seen = "";
  for (let round = 0; round < 2; round++) {
    const found = [text.startsWith("//"), text.startsWith("/—", at), text.startsWith("", at), text.endsWith("—/")];
    seen = [...found, text.endsWith(""), text.endsWith("a"), text.startsWith("/", at)].map(Number).join("");
  }
  return seen;
}

for (const text of ["", "/", "//", "a", "/—", "//—/", `${"/".repeat(30)}${"—/".repeat(2)}`, "é/a"]) {
  console.log([0, 1, -1, 2, 29, 1.5, NaN, Infinity, -0, 2 ** 40].map((at) => affixes(text, at)).join(" "));
}

function shifted(bytes: Uint8Array, low: number, high: number): number {
  let sum = 0;
  for (let n = low | 0; n <= high; n++) sum += bytes[n - (low | 0)];
  return sum;
}

console.log([6, 7, 8, 3].map((high) => shifted(Uint8Array.of(1, 2, 4), 5, high)));
