// zlib and Brotli: round trips in each form, members and trailing bytes, dictionaries, limits and back-pressure.
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import * as zlib from "node:zlib";

const { constants } = zlib;
const text = Buffer.from(Array.from({ length: 3000 }, (_, index) => `line ${(index * 7919) % 1009}\n`).join("")).toString();
const long = Buffer.alloc(300_000, text);

function failure(action: () => unknown): string {
  try {
    return `gives ${action()}`;
  } catch (error: any) {
    return `${error.name} ${error.code} ${error.errno}: ${error.message}`;
  }
}

const quick = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };
const pairs = ["Deflate Inflate", "Gzip Gunzip", "Gzip Unzip", "DeflateRaw InflateRaw", "BrotliCompress BrotliDecompress"];
for (const pair of pairs) {
  const api = zlib as any;
  const [Pack, Unpack] = pair.split(" ");
  const [pack, unpack] = [Pack, Unpack].map((name) => name[0].toLowerCase() + name.slice(1));
  const pieces = Readable.from([long.subarray(0, 10), long.subarray(10)]);
  const results = [
    api[`${unpack}Sync`](await promisify(api[pack])(long, quick)),
    await promisify(api[unpack])(api[`${pack}Sync`](long, quick)),
    await buffer(pieces.pipe(api[`create${Pack}`](quick)).pipe(api[Unpack]({ chunkSize: 1000 }))),
  ];
  console.log(pair, ...results.map((result) => long.equals(result)));
  console.log(failure(() => api[`${unpack}Sync`](api[`${pack}Sync`](text).subarray(0, 50))));
}
console.log(zlib.brotliDecompressSync(await promisify(zlib.brotliCompress)(text)).toString() === text);

const member = zlib.gzipSync("ab");
console.log(failure(() => zlib.gunzipSync(Buffer.concat([member, member, Buffer.alloc(3)]))));
console.log(failure(() => zlib.gunzipSync(Buffer.concat([member, Buffer.from("junk")]))));
console.log(failure(() => zlib.brotliDecompressSync("not compressed at all")));
// A member that ends exactly at 64 KiB is not the end of the whole.
const stored = (length: number) => zlib.gzipSync(Buffer.alloc(length), { level: 0 });
const aligned = stored(65_000 + 65_536 - stored(65_000).length);
console.log(zlib.gunzipSync(Buffer.concat([aligned, member])).subarray(-2).toString());

const dictionary = Buffer.from("a phrase that both ends know");
const abridged = zlib.deflateSync(dictionary, { dictionary });
for (const given of [dictionary, undefined, Buffer.from("another")]) {
  console.log(failure(() => zlib.inflateSync(abridged, { dictionary: given })));
}

// A small input that swells is stopped at the limit, and a stream that nobody reads holds only a little of it.
const bomb = zlib.gzipSync(Buffer.alloc(20 << 20));
console.log(failure(() => zlib.gunzipSync(bomb, { maxOutputLength: 1000 })));
console.log(await promisify(zlib.gunzip)(bomb, { maxOutputLength: 1000 }).catch((error) => error.code));
const unread = zlib.createGunzip().end(bomb);
await once(unread, "readable");
for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
console.log(unread.readableLength <= 1 << 17, (await buffer(unread)).length);

// A flush makes all that was written readable, and the level may change in between.
const deflater = zlib.createDeflate();
const inflater = deflater.pipe(zlib.createInflate());
deflater.write("first");
deflater.flush(constants.Z_SYNC_FLUSH);
console.log(String(await once(inflater, "data")));
await new Promise<void>((resolve) => deflater.params(0, constants.Z_RLE, resolve));
deflater.end("second");
console.log(String(await once(inflater, "data")), deflater.bytesWritten);

console.log(zlib.crc32("hello"), zlib.crc32("lo", zlib.crc32("hel")), (zlib as any).crc32c("hello"));
console.log(failure(() => zlib.gzipSync("", { level: 10 })));
