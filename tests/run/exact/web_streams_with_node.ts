// The web's streams and blobs among Node's streams and files.
import { File, resolveObjectURL } from "node:buffer";
import { openAsBlob, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import stream from "node:stream";
import { blob, text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";

const { Readable, Writable, Duplex, PassThrough, compose, addAbortSignal, isDisturbed } = stream as any;
const upper = () => new TransformStream({ transform: (chunk, controller) => controller.enqueue(`${chunk}`.toUpperCase()) });

const shared = Buffer.from("ab");
const web = Readable.toWeb(new PassThrough().end(shared));
const { value } = await web.getReader().read();
console.log(value, value.buffer.byteLength, isDisturbed(web));
console.log(await text(Readable.fromWeb(new Blob(["from ", "web"]).stream())));
console.log(await text(compose(upper(), upper()).end("composed")), await text(Duplex.from(upper()).end("duplex")));

const written: string[] = [];
await pipeline(Readable.from(["a", "b"]), upper() as any, new WritableStream({ write: (chunk) => void written.push(chunk) }) as any);
console.log(written);
const failing = Writable.toWeb(new Writable({ write: (_: any, __: any, done: any) => done(new Error("full")) }));
await new Blob(["x"]).stream().pipeTo(failing).catch((error) => console.log(error.message));
const idle = addAbortSignal(AbortSignal.abort(), new ReadableStream());
await finished(idle).catch((error) => console.log(error.name));

const file = new File(["é", new Uint8Array([33]), await blob(Readable.from(["?"]))] as any, "f", { type: "A/b", lastModified: 1 });
const url = URL.createObjectURL(file as any);
console.log(structuredClone(file), await file.slice(-2).text(), resolveObjectURL(url));
URL.revokeObjectURL(url);
console.log(resolveObjectURL(url));

writeFileSync("data", "0123456789".repeat(1e4));
const stored = await openAsBlob("data");
console.log((await text(stored.stream() as any)).length, await new Blob([stored.slice(65534, 65538), "!"]).text());
const handle = await open("data");
console.log((await text(handle.readableWebStream({ autoClose: true } as any) as any)).length);
writeFileSync("data", "changed");
await stored.text().catch((error) => console.log(error.name));
