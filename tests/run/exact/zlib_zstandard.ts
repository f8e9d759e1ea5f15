import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import * as zlib from "node:zlib";

const { zstdCompressSync, zstdDecompressSync, createZstdCompress, createZstdDecompress } = zlib as any;
const text = "round and round it goes ".repeat(5000);
const packed = zstdCompressSync(text);
console.log(packed.subarray(0, 4), packed.length < 200, `${zstdDecompressSync(packed)}` === text);
const pieces = Readable.from([text.slice(0, 70000), text.slice(70000)]);
console.log(`${await buffer(pieces.pipe(createZstdCompress()).pipe(createZstdDecompress()))}` === text);
try {
  zstdDecompressSync(Buffer.from("not a frame at all"));
} catch (error: any) {
  console.log(error.code);
}
