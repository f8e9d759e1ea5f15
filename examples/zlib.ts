// Compresses text with the system's zlib, and gets it back.
//
//   tsirc run -l z examples/zlib.ts

declare function compressBound(length: ulong): ulong;
declare function compress(into: Uint8Array, room: Reference<ulong>, bytes: Uint8Array, length: ulong): int;
declare function uncompress(into: Uint8Array, room: Reference<ulong>, bytes: Uint8Array, length: ulong): int;
declare function crc32(start: ulong, bytes: Uint8Array, length: uint): ulong;
declare function zError(code: int): string;

/** zlib is told how much room there is, and says through the same reference how much it has used. */
function transform(bytes: Uint8Array, room: ulong, by: typeof compress): Uint8Array {
  const into = new Uint8Array(<number>room);
  const code = by(into, ReferenceOf(room), bytes, bytes.length);
  if (code !== 0) throw new Error(zError(code));
  return into.subarray(0, room);
}

const text = new TextEncoder().encode("to be or not to be, ".repeat(500));
const packed = transform(text, compressBound(text.length), compress);
const unpacked = transform(packed, text.length, uncompress);
print(text.length, "bytes pack into under 100:", packed.length < 100);
print("CRC-32 after unpacking:", crc32(0, unpacked, unpacked.length).toString(16));
