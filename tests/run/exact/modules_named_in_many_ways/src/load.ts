import { readdirSync } from "node:fs";
import path, { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { LIST } from "./list.ts";
// @ts-expect-error: it has no types
import umd from "umd";
// @ts-expect-error: it has no types
import lazy from "lazy";
// @ts-expect-error: it has no types
import bundle from "bundle";
console.log(umd, bundle);
for (const k of Object.keys(lazy)) try { console.log(k, lazy[k]); } catch (e: any) { console.log(k, e.code); }
const __dirname = dirname(fileURLToPath(import.meta.url));
const dir = path.join(__dirname, "..", "cmds");
for (const f of readdirSync(dir, { recursive: true }) as string[]) if (f.endsWith(".ts")) console.log((await import(pathToFileURL(path.join(dir, f)).href)).default);
for (const s of LIST) console.log((await import(s)).n);
console.log((await import(new URL("./one.ts", import.meta.url).href)).n, (await import(new URL("./two.ts", import.meta.url) as any)).n);
console.log(import.meta.resolve("lazy").split("/").slice(-2), import.meta.resolve("../").endsWith("/"));
console.log((await import("./t.txt", { with: { type: "text" } })).default);
const m = ["locale", "Compare"].join(""); console.log(("a" as any)[m]("b"), (1234.5 as any)["toLocale" + "String"]());
