// How objects are shown whose prototypes or options are unusual.
import { Console } from "node:console";
import util from "node:util";

Error.stackTraceLimit = 0;

const show = (value: unknown, options?: object): void => console.log(JSON.stringify(util.inspect(value, options)));

const makers: (() => object)[] = [
  () => new Map([[1, 2]]),
  () => new Uint8Array(1),
  () => /a/g,
  () => new Error("text"),
  () => class Named {},
  () => new Number(1),
  () => new WeakSet(),
];
for (const make of makers) {
  class Heir {}
  Object.setPrototypeOf(Heir.prototype, Object.getPrototypeOf(make()));
  show([null, Heir.prototype, Object.prototype].map((prototype) => Object.setPrototypeOf(make(), prototype)));
}

function Events(): void {}
Events.prototype = Object.create(null);
show([new (Events as any)(), [[new (Events as any)()]]]);

class Sized {
  get size(): number {
    return 1;
  }
}
show([new Sized(), new Uint8Array(1), new WeakSet([Sized])], { showHidden: true, getters: "get", depth: 1 });

const revocable = Proxy.revocable({}, {});
revocable.revoke();
show([revocable.proxy, new Proxy(new Proxy([], {}), {})]);

const frames = (...lines: number[]): string => lines.map((line) => `\n    at file.js:${line}:1`).join("");
const cause = Object.assign(new Error(), { stack: `Error: inner${frames(9, 2, 3, 4, 5, 6)}` });
show(Object.assign(new Error("outer", { cause }), { stack: `Error: outer${frames(1, 2, 3, 4, 5, 6)}` }));
show(Object.create(TypeError.prototype, { message: { value: "by hand" } }));

show(/^(?<year>\d{2,4})-[^a-z-]\k<year>.$/u, { colors: true });
show({ key: [1, "a"] }, { stylize: (text: string, kind: string) => `<${kind}>${text}` });
show({ [util.inspect.custom]: (_depth: number, options: any) => options.unit }, { unit: "passed on" });
(util.inspect as any).styles.number = "red";
show(1, { colors: true });

const lines: string[] = [];
const sink = { write: (text: string) => lines.push(text) } as any;
const own = new Console({ stdout: sink, ignoreErrors: false, colorMode: true, groupIndentation: 1 });
own.group("title");
own.table(new Map([["a", 1]]).entries());
own.log = (text: string) => lines.push(`replaced: ${text}`);
own.count();
console.log(lines);

const type = new (util as any).MIMEType('Text/HTML ; Charset="utf\\"8" ; bare ;a=b; a=c');
console.log(String(type), [...type.params]);
console.log(JSON.stringify(util.styleText(["bold", "#f80"] as any, "text", { validateStream: false })));

const buffer = new ArrayBuffer(1);
for (const transfer of [[buffer, buffer], [buffer, {}]]) {
  try {
    structuredClone(buffer, { transfer } as any);
  } catch (error: any) {
    console.log(error instanceof DOMException, error.message, buffer.byteLength);
  }
}
console.log(structuredClone(new DOMException("text", "AbortError")).code);
