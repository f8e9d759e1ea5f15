// Buffers, decoders and digests at their edges.
import { isLatin1, transcode } from "node:buffer";
import { createHash, createHmac, hash, hkdfSync, pbkdf2Sync, randomUUIDv7, scryptSync } from "node:crypto";
import { StringDecoder } from "node:string_decoder";

function show(...checks: (() => unknown)[]): void {
  const results = checks.map((check) => {
    try {
      return check();
    } catch (error: any) {
      return error.code ?? error.name;
    }
  });
  console.log(...results);
}

const text: any = Buffer.from("abcabc");
show(
  () => text.indexOf("c", 0, 2),
  () => text.lastIndexOf("c", -2),
  () => text.indexOf("c", "morse"),
  () => text.toString("latin1", -1, 2.9),
  () => text.latin1Slice(1, 3),
  () => text.utf8Write("x", 7),
  () => text.writeIntBE(2 ** 39, 0, 5),
  () => Buffer.prototype.toString.call(Uint8Array.of(1, 2), "hex"),
);
show(
  () => Buffer.alloc(5, "€"),
  () => Buffer.alloc(5).fill(Uint16Array.of(513) as any, 1, 4),
  () => Buffer.alloc(4).write("a€😀"),
  () => Buffer.of(1, 2, 3).copy(new Uint16Array(1) as any),
  () => Buffer.from(new ArrayBuffer(2), 1, 2),
  () => Object.assign(Buffer.of(1), { tag: "x" }),
);
show(
  () => (Buffer as any).stringLength(Buffer.from("é😀")),
  () => isLatin1("é"),
  () => transcode(Buffer.from("é€"), "utf8", "latin1"),
  () => transcode(Buffer.of(1), "utf8", "hex" as any),
);

const decoder: any = new StringDecoder();
console.log([decoder.write(Buffer.of(0xe2, 0x82)), decoder.lastNeed, decoder.lastTotal, decoder.write(Buffer.of(0xac))]);
show(
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xe0, 0x82), { stream: true }),
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xe2, 0x82), { stream: true }).length,
);

for (const name of ["blake2b512", "blake2s256", "sm3", "keccak-256", "RSA-SHA512/224"]) {
  console.log(name, hash(name, "abc").slice(0, 16), createHmac(name, "key").update("abc").digest("hex").slice(0, 16));
}
show(
  () => createHash("shake256", { outputLength: 5 }).update("abc").digest("hex"),
  () => createHash("md5", { outputLength: 5 }),
  () => createHash("md5").setEncoding("hex").end("abc").read(),
);
show(
  () => pbkdf2Sync("password", "salt", 2, 25, "sha1").toString("hex"),
  () => Buffer.from(hkdfSync("md5", "key", "salt", "info", 20)).toString("hex"),
  () => scryptSync("", "", 8, { N: 16, r: 1 }).toString("hex"),
  () => scryptSync("", "", 8, { N: 2 ** 20 }),
  () => Math.abs(Date.now() - parseInt(randomUUIDv7().replace("-", "").slice(0, 12), 16)) < 60_000,
);
