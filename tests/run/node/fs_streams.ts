// File streams and handles: the functions of `fs` that they call, and when they close their files.
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import { promisify } from "node:util";

const dir = fs.mkdtempSync(`${os.tmpdir()}/streams-`);
process.chdir(dir);
process.on("exit", () => fs.rmSync(dir, { recursive: true }));
const codeOf = (error: any) => error.code;

// A stream sees the functions that have been replaced, and goes on after a write that has taken only a part.
const calls: string[] = [];
const originals: any = { ...fs };
for (const name of ["open", "writev", "fsync", "close"]) {
  (fs as any)[name] = (...values: unknown[]) => {
    calls.push(name);
    originals[name](...values);
  };
}
(fs as any).write = (fd: number, bytes: Buffer, _offset: number, _length: number, at: number, done: unknown) => {
  calls.push("write");
  originals.write(fd, bytes, 0, Math.min(2, bytes.length), at, done);
};
const output = fs.createWriteStream("text", { flush: true });
await once(output, "ready");
output.write("abc");
output.write("def");
output.end("ghi");
await once(output, "close");
console.log(calls.join(" "), output.bytesWritten, output.pending);
for (const name of ["open", "write", "writev", "fsync", "close"]) (fs as any)[name] = originals[name];

console.log(await fs.createReadStream("text", { start: 2, end: 6, highWaterMark: 2, encoding: "utf8" }).toArray());
await once(fs.createWriteStream("text", { flags: "r+", start: 1 }).end("BC"), "close");
console.log(await fs.createReadStream("none").toArray().catch(codeOf));

// Closing a handle ends its streams first, so nothing that they hold is lost.
const handle = await fs.promises.open("text", "a+");
handle.createWriteStream().write("\njkl");
await handle.close();
console.log(handle.fd, await handle.stat().catch(codeOf));
for await (const line of (await fs.promises.open("text")).readLines()) console.log(line);

const fd = fs.openSync("text", "r+");
const parts = [Buffer.alloc(2), new Uint16Array(1)];
console.log(fs.writevSync(fd, [Buffer.from("x"), Buffer.from("y")], 4), await promisify(fs.readv)(fd, parts, 2));
console.log(fs.readSync(fd, Buffer.alloc(4), { position: 2n ** 40n }), typeof fs.fstatSync(fd, { bigint: true }).ino);
fs.closeSync(fd);

const controller = new AbortController();
const writing = fs.promises.writeFile("cancelled", "text", { signal: controller.signal });
controller.abort();
console.log(await writing.catch(codeOf));

for (const options of [{ flush: "yes" }, { flag: "ws" }, { encoding: "utf9" }, { mode: "rw" }]) {
  console.log(await fs.promises.writeFile("text", "lost", options as any).catch(codeOf));
}
console.log(fs.statSync("text").size, fs.statfsSync(".").bsize > 0);

const log = new fs.Utf8Stream({ dest: "logs/app", mkdir: true, minLength: 8, maxLength: 12 });
log.on("drop", (text) => console.log("dropped", text));
for (const text of ["één ", "two ", "three and more", "four"]) log.write(text);
log.end();
await once(log, "close");
console.log(fs.readFileSync("logs/app", "utf8"));
