// What `node:vm` does within one context.
import { compileFunction, runInThisContext, Script } from "node:vm";

declare const lexical: number;
console.log(runInThisContext("var visible = 1; let lexical = 2; visible + lexical"), (globalThis as any).visible, lexical);
const script = new Script("++lexical", { filename: "count.js" });
console.log(script.runInThisContext(), script.runInThisContext());
for (const text of ["let lexical", "var lexical", "(", "return"]) {
  try {
    runInThisContext(text);
  } catch (error) {
    console.log((error as Error).name);
  }
}
console.log(runInThisContext("new Error().stack", { filename: "named.js", lineOffset: 4 }).split("\n")[1].trim());
console.log(compileFunction("return a * factor", ["a"], { contextExtensions: [{ factor: 3 }] })(5));
