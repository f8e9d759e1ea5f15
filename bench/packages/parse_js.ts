// Parses scripts with the `acorn` package, which is plain JavaScript with constructors and prototypes.

import { parse } from "acorn";

function unit(number: number): string {
  return `
// Unit ${number}.
export class Queue${number} extends Base {
  static limit = ${number} * 16;
  async drain({ size = 4, ...rest }, ...items) {
    for (const [index, item] of items.entries()) {
      if (item?.ready && index % size !== 0) await this.send(\`item \${index} of ${number}\`, rest);
      else throw new RangeError("not ready: " + item.name);
    }
    return items.filter((item) => item.weight > 0.5).map(({ id }) => ({ id, at: [id, ${number}, null] }));
  }
}
function checksum${number}(text) {
  let hash = 0x1505;
  for (let i = 0; i < text.length; i++) hash = ((hash << 5) + hash + text.charCodeAt(i)) | 0;
  switch (typeof hash) { case "number": return hash >>> 0; default: return -1; }
}`;
}

let [statements, end] = [0, 0];
for (let script = 0; script < 400; script++) {
  const source = Array.from({ length: 25 }, (_, at) => unit(script + at)).join("\n");
  const tree = parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true });
  statements += tree.body.length;
  end += tree.loc?.end.line ?? 0;
}
console.log(`${statements} statements on ${end} lines`);
