// The methods of `Buffer` that read and write numbers.
//
// Each is written out under its name, since that is how the compiler knows to optimise those that a program uses.

import { outOfRange, wrongType } from "../internal/errors.ts";
import { outOfBounds } from "./encodings.ts";

function badOffset(bytes: Uint8Array, offset: unknown, size: number): Error {
  if (typeof offset !== "number") return wrongType("offset", "of type number", offset);
  if (Math.floor(offset) !== offset) return outOfRange("offset", "an integer", offset);
  return size <= bytes.length ? outOfRange("offset", `>= 0 and <= ${bytes.length - size}`, offset) : outOfBounds();
}

function checkOffset(bytes: Uint8Array, offset: number, size: number): void {
  const fits = typeof offset === "number" && offset >= 0 && offset + size <= bytes.length;
  if (!fits || Math.floor(offset) !== offset) throw badOffset(bytes, offset, size);
}

/** The methods that take a size have no default for their offset. */
function checkSize(offset: unknown, size: unknown): number {
  if (offset === undefined) throw wrongType("offset", "of type number", offset);
  if (typeof size !== "number") throw wrongType("byteLength", "of type number", size);
  if (Math.floor(size) !== size) throw outOfRange("byteLength", "an integer", size);
  if (size < 1 || size > 6) throw outOfRange("byteLength", ">= 1 and <= 6", size);
  return size;
}

/** A value as a number, if an integer of that many bytes has its range. */
function inRange(given: unknown, size: number, least: number, most: number): number {
  const value = +(given as number);
  if (value < least || value > most) throw badValue(value, size, least, most);
  return value;
}

function badValue(value: number, size: number, least: number, most: number): Error {
  if (size <= 4) return outOfRange("value", `>= ${least} and <= ${most}`, value);
  const bits = 8 * size;
  return outOfRange(
    "value",
    least === 0 ? `>= 0 and < 2 ** ${bits}` : `>= -(2 ** ${bits - 1}) and < 2 ** ${bits - 1}`,
    value,
  );
}

// An order of bytes is how far it is from one to the next more significant.
const LITTLE = 1;
const BIG = -1;

function read8(bytes: Uint8Array, offset: number): number {
  checkOffset(bytes, offset, 1);
  return bytes[offset];
}

function read16(bytes: Uint8Array, offset: number, order: number): number {
  checkOffset(bytes, offset, 2);
  const low = order > 0 ? offset : offset + 1;
  return bytes[low] | (bytes[low + order] << 8);
}

function read32(bytes: Uint8Array, offset: number, order: number): number {
  checkOffset(bytes, offset, 4);
  if (order > 0)
    return bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16) | (bytes[offset + 3] << 24);
  return (bytes[offset] << 24) | (bytes[offset + 1] << 16) | (bytes[offset + 2] << 8) | bytes[offset + 3];
}

function write8(bytes: Uint8Array, value: number, offset: number): number {
  checkOffset(bytes, offset, 1);
  bytes[offset] = value;
  return offset + 1;
}

function write16(bytes: Uint8Array, value: number, offset: number, order: number): number {
  checkOffset(bytes, offset, 2);
  bytes[offset] = order > 0 ? value : value >> 8;
  bytes[offset + 1] = order > 0 ? value >> 8 : value;
  return offset + 2;
}

function write32(bytes: Uint8Array, value: number, offset: number, order: number): number {
  checkOffset(bytes, offset, 4);
  bytes[offset] = order > 0 ? value : value >> 24;
  bytes[offset + 1] = order > 0 ? value >> 8 : value >> 16;
  bytes[offset + 2] = order > 0 ? value >> 16 : value >> 8;
  bytes[offset + 3] = order > 0 ? value >> 24 : value;
  return offset + 4;
}

function readSized(bytes: Uint8Array, offset: number, size: number, isSigned: boolean, order: number): number {
  checkOffset(bytes, offset, checkSize(offset, size));
  let at = order > 0 ? offset + size - 1 : offset;
  let value = isSigned ? (bytes[at] << 24) >> 24 : bytes[at];
  for (let left = size - 1; left > 0; left--) value = value * 256 + bytes[(at -= order)];
  return value;
}

function writeSized(bytes: Uint8Array, given: unknown, offset: number, size: number, isSigned: boolean, order: number) {
  const number = +(given as number);
  const count = 2 ** (8 * checkSize(offset, size));
  const least = isSigned ? -count / 2 : 0;
  let value = Math.trunc(inRange(number, size, least, least + count - 1));
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++) {
    bytes[order > 0 ? offset + index : offset + size - 1 - index] = value;
    value = Math.floor(value / 256);
  }
  return offset + size;
}

/** Floats and bigints pass through these bytes, least significant first. */
const scratch = new Uint8Array(8);
const scratchView = new DataView(scratch.buffer);

function toScratch(bytes: Uint8Array, offset: number, size: number, order: number): DataView {
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++)
    scratch[index] = bytes[order > 0 ? offset + index : offset + size - 1 - index];
  return scratchView;
}

function fromScratch(bytes: Uint8Array, offset: number, size: number, order: number): number {
  checkOffset(bytes, offset, size);
  for (let index = 0; index < size; index++)
    bytes[order > 0 ? offset + index : offset + size - 1 - index] = scratch[index];
  return offset + size;
}

function writeFloat(bytes: Uint8Array, value: number, offset: number, order: number): number {
  scratchView.setFloat32(0, value, true);
  return fromScratch(bytes, offset, 4, order);
}

function writeDouble(bytes: Uint8Array, value: number, offset: number, order: number): number {
  scratchView.setFloat64(0, value, true);
  return fromScratch(bytes, offset, 8, order);
}

function writeBigInt(bytes: Uint8Array, value: bigint, offset: number, isSigned: boolean, order: number): number {
  const least = isSigned ? -0x8000_0000_0000_0000n : 0n;
  if (value < least || value > least + 0xffff_ffff_ffff_ffffn) {
    throw outOfRange("value", isSigned ? ">= -(2n ** 63n) and < 2n ** 63n" : ">= 0n and < 2n ** 64n", value);
  }
  checkOffset(bytes, offset, 8);
  // The mask throws for anything but a bigint, where the view would convert it.
  scratchView.setBigUint64(0, value & 0xffff_ffff_ffff_ffffn, true);
  return fromScratch(bytes, offset, 8, order);
}

const METHODS = {
  readUInt8(this: Uint8Array, offset = 0): number {
    return read8(this, offset);
  },
  writeUInt8(this: Uint8Array, value: unknown, offset = 0): number {
    return write8(this, inRange(value, 1, 0, 0xff), offset);
  },
  readUInt16LE(this: Uint8Array, offset = 0): number {
    return read16(this, offset, LITTLE);
  },
  writeUInt16LE(this: Uint8Array, value: unknown, offset = 0): number {
    return write16(this, inRange(value, 2, 0, 0xffff), offset, LITTLE);
  },
  readUInt16BE(this: Uint8Array, offset = 0): number {
    return read16(this, offset, BIG);
  },
  writeUInt16BE(this: Uint8Array, value: unknown, offset = 0): number {
    return write16(this, inRange(value, 2, 0, 0xffff), offset, BIG);
  },
  readUInt32LE(this: Uint8Array, offset = 0): number {
    return read32(this, offset, LITTLE) >>> 0;
  },
  writeUInt32LE(this: Uint8Array, value: unknown, offset = 0): number {
    return write32(this, inRange(value, 4, 0, 0xffffffff), offset, LITTLE);
  },
  readUInt32BE(this: Uint8Array, offset = 0): number {
    return read32(this, offset, BIG) >>> 0;
  },
  writeUInt32BE(this: Uint8Array, value: unknown, offset = 0): number {
    return write32(this, inRange(value, 4, 0, 0xffffffff), offset, BIG);
  },
  readUIntLE(this: Uint8Array, offset: number, size: number): number {
    return readSized(this, offset, size, false, LITTLE);
  },
  writeUIntLE(this: Uint8Array, value: unknown, offset: number, size: number): number {
    return writeSized(this, value, offset, size, false, LITTLE);
  },
  readBigUInt64LE(this: Uint8Array, offset = 0): bigint {
    return toScratch(this, offset, 8, LITTLE).getBigUint64(0, true);
  },
  writeBigUInt64LE(this: Uint8Array, value: bigint, offset = 0): number {
    return writeBigInt(this, value, offset, false, LITTLE);
  },
  readUIntBE(this: Uint8Array, offset: number, size: number): number {
    return readSized(this, offset, size, false, BIG);
  },
  writeUIntBE(this: Uint8Array, value: unknown, offset: number, size: number): number {
    return writeSized(this, value, offset, size, false, BIG);
  },
  readBigUInt64BE(this: Uint8Array, offset = 0): bigint {
    return toScratch(this, offset, 8, BIG).getBigUint64(0, true);
  },
  writeBigUInt64BE(this: Uint8Array, value: bigint, offset = 0): number {
    return writeBigInt(this, value, offset, false, BIG);
  },
  readInt8(this: Uint8Array, offset = 0): number {
    return (read8(this, offset) << 24) >> 24;
  },
  writeInt8(this: Uint8Array, value: unknown, offset = 0): number {
    return write8(this, inRange(value, 1, -0x80, 0x7f), offset);
  },
  readInt16LE(this: Uint8Array, offset = 0): number {
    return (read16(this, offset, LITTLE) << 16) >> 16;
  },
  writeInt16LE(this: Uint8Array, value: unknown, offset = 0): number {
    return write16(this, inRange(value, 2, -0x8000, 0x7fff), offset, LITTLE);
  },
  readInt16BE(this: Uint8Array, offset = 0): number {
    return (read16(this, offset, BIG) << 16) >> 16;
  },
  writeInt16BE(this: Uint8Array, value: unknown, offset = 0): number {
    return write16(this, inRange(value, 2, -0x8000, 0x7fff), offset, BIG);
  },
  readInt32LE(this: Uint8Array, offset = 0): number {
    return read32(this, offset, LITTLE);
  },
  writeInt32LE(this: Uint8Array, value: unknown, offset = 0): number {
    return write32(this, inRange(value, 4, -0x80000000, 0x7fffffff), offset, LITTLE);
  },
  readInt32BE(this: Uint8Array, offset = 0): number {
    return read32(this, offset, BIG);
  },
  writeInt32BE(this: Uint8Array, value: unknown, offset = 0): number {
    return write32(this, inRange(value, 4, -0x80000000, 0x7fffffff), offset, BIG);
  },
  readIntLE(this: Uint8Array, offset: number, size: number): number {
    return readSized(this, offset, size, true, LITTLE);
  },
  writeIntLE(this: Uint8Array, value: unknown, offset: number, size: number): number {
    return writeSized(this, value, offset, size, true, LITTLE);
  },
  readBigInt64LE(this: Uint8Array, offset = 0): bigint {
    return toScratch(this, offset, 8, LITTLE).getBigInt64(0, true);
  },
  writeBigInt64LE(this: Uint8Array, value: bigint, offset = 0): number {
    return writeBigInt(this, value, offset, true, LITTLE);
  },
  readIntBE(this: Uint8Array, offset: number, size: number): number {
    return readSized(this, offset, size, true, BIG);
  },
  writeIntBE(this: Uint8Array, value: unknown, offset: number, size: number): number {
    return writeSized(this, value, offset, size, true, BIG);
  },
  readBigInt64BE(this: Uint8Array, offset = 0): bigint {
    return toScratch(this, offset, 8, BIG).getBigInt64(0, true);
  },
  writeBigInt64BE(this: Uint8Array, value: bigint, offset = 0): number {
    return writeBigInt(this, value, offset, true, BIG);
  },
  readFloatLE(this: Uint8Array, offset = 0): number {
    return toScratch(this, offset, 4, LITTLE).getFloat32(0, true);
  },
  writeFloatLE(this: Uint8Array, value: number, offset = 0): number {
    return writeFloat(this, value, offset, LITTLE);
  },
  readFloatBE(this: Uint8Array, offset = 0): number {
    return toScratch(this, offset, 4, BIG).getFloat32(0, true);
  },
  writeFloatBE(this: Uint8Array, value: number, offset = 0): number {
    return writeFloat(this, value, offset, BIG);
  },
  readDoubleLE(this: Uint8Array, offset = 0): number {
    return toScratch(this, offset, 8, LITTLE).getFloat64(0, true);
  },
  writeDoubleLE(this: Uint8Array, value: number, offset = 0): number {
    return writeDouble(this, value, offset, LITTLE);
  },
  readDoubleBE(this: Uint8Array, offset = 0): number {
    return toScratch(this, offset, 8, BIG).getFloat64(0, true);
  },
  writeDoubleBE(this: Uint8Array, value: number, offset = 0): number {
    return writeDouble(this, value, offset, BIG);
  },
};

export function addNumberMethods(prototype: any): void {
  for (const [name, method] of Object.entries(METHODS))
    prototype[name] = prototype[name.replace("UInt", "Uint")] = method;
}
