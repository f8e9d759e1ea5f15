// Every method of `Buffer` that reads or writes a number, at the edges of its range and of the buffer.

const attempt = (run: () => unknown): string => {
  try {
    return String(run());
  } catch (error: any) {
    return error.code ?? error.name;
  }
};

const names = Object.keys(Buffer.prototype).filter((name) => /^write(U?Int|Big[UI]?Int|Float|Double)/.test(name));
for (const name of names.sort()) {
  const bytes: any = Buffer.alloc(9);
  const read = name.replace("write", "read");
  const values = name.includes("Big") ? [-2n, 2n ** 63n, 0x0102030405060708n, 1] : [-2, 129.5, 0x8102, 0x81020304, "7", NaN];
  const results = values.map((value) => attempt(() => [bytes[name](value, 1, 5), bytes.toString("hex"), bytes[read](1, 5)]));
  const offsets = [undefined, -1, 0.5, 8, 9, "1", NaN].map((offset) => attempt(() => bytes[read](offset, 2)));
  console.log(name, results.join(" "), offsets.join(" "));
}
