// Node's modules are whole and are one, whether the program has them from its start or asks for them later.
import fs from "node:fs";
import { createRequire } from "node:module";
import { Readable } from "node:stream";

const later = (name: string) => createRequire(import.meta.url)([...name].join(""));
console.log(later("fs") === fs, typeof fs.readFileSync, typeof fs.promises.readFile);
console.log(later("stream").Readable === Readable, new Readable() instanceof later("events"));
console.log(later("fs/promises") === fs.promises, later("util").types.isDate(new Date()), later("path").win32.sep);
console.log(later("crypto").createHash("md5").digest() instanceof Buffer, typeof later("assert").strict.equal);
