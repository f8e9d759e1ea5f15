// Watchers report what happens in a folder, in the folders below it, and to a file that is polled.
import { on, once } from "node:events";
import fs from "node:fs";
import os from "node:os";

const dir = fs.mkdtempSync(`${os.tmpdir()}/case-`);
process.chdir(dir);
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));

const flat = fs.watch(".");
fs.writeFileSync("a", "1");
fs.renameSync("a", "b");
for await (const [type, name] of on(flat, "change")) {
  console.log(type, name);
  if (name === "b") break;
}
flat.close();
await once(flat, "close");

const deep = fs.watch(".", { recursive: true });
fs.mkdirSync("x/y", { recursive: true });
fs.writeFileSync("x/y/z", "");
for await (const [type, name] of on(deep, "change")) {
  if (name !== "x/y/z") continue;
  console.log(type, name);
  break;
}
deep.close();

const stopper = new AbortController();
const changes = fs.promises.watch("b", { signal: stopper.signal });
const first = changes.next();
fs.chmodSync("b", 0o600);
console.log((await first).value);
stopper.abort();
await changes.next().catch((error: Error) => console.log(error.name));

const polled = fs.watchFile("later", { interval: 1 }, (now: any, before: any) => console.log(now.isFile(), now.size, before.size));
await once(polled, "change");
fs.linkSync("b", "later");
await once(polled, "change");
fs.unwatchFile("later");

try {
  fs.watch("nothing");
} catch (error: any) {
  console.log(error.message, error.filename);
}
