// The methods of `Buffer` that read and write numbers.

import { outOfRange, wrongType } from "../internal/errors.ts";
import { outOfBounds } from "./encodings.ts";

function checkOffset(bytes: Uint8Array, offset: unknown, size: number): number {
  if (typeof offset !== "number") throw wrongType("offset", "of type number", offset);
  if (bytes[offset] !== undefined && offset + size <= bytes.length) return offset;
  if (Math.floor(offset) !== offset) throw outOfRange("offset", "an integer", offset);
  if (size <= bytes.length) throw outOfRange("offset", `>= 0 and <= ${bytes.length - size}`, offset);
  throw outOfBounds();
}

/** The methods that take a size have no default for their offset. */
function checkSize(offset: unknown, size: unknown): number {
  if (offset === undefined) throw wrongType("offset", "of type number", offset);
  if (typeof size !== "number") throw wrongType("byteLength", "of type number", size);
  if (Math.floor(size) !== size) throw outOfRange("byteLength", "an integer", size);
  if (size < 1 || size > 6) throw outOfRange("byteLength", ">= 1 and <= 6", size);
  return size;
}

function rangeOf(size: number, least: number, most: number): string {
  if (size <= 4) return `>= ${least} and <= ${most}`;
  return least === 0 ? `>= 0 and < 2 ** ${8 * size}` : `>= -(2 ** ${8 * size - 1}) and < 2 ** ${8 * size - 1}`;
}

function readInteger(bytes: Uint8Array, offset: number, size: number, isSigned: boolean, isLittle: boolean): number {
  checkOffset(bytes, offset, size);
  const step = isLittle ? -1 : 1;
  let at = isLittle ? offset + size - 1 : offset;
  let value = isSigned ? (bytes[at] << 24) >> 24 : bytes[at];
  for (let left = size - 1; left > 0; left--) value = value * 256 + bytes[(at += step)];
  return value;
}

function writeInteger(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  isSigned: boolean,
  isLittle: boolean,
): number {
  const count = 2 ** (8 * size);
  const least = isSigned ? -count / 2 : 0;
  if (value < least || value > least + count - 1) {
    throw outOfRange("value", rangeOf(size, least, least + count - 1), value);
  }
  checkOffset(bytes, offset, size);
  value = Math.trunc(value);
  for (let index = 0; index < size; index++) {
    bytes[isLittle ? offset + index : offset + size - 1 - index] = value;
    value = Math.floor(value / 256);
  }
  return offset + size;
}

const viewAt = (bytes: Uint8Array, offset: number, size: number): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset + checkOffset(bytes, offset, size), size);

type Method = (this: Uint8Array, ...values: any[]) => unknown;

export function addNumberMethods(prototype: object): void {
  const add = (name: string, read: Method, write: Method): void => {
    for (const spelling of [name, name.replace("UInt", "Uint")]) {
      Object.assign(prototype, { [`read${spelling}`]: read, [`write${spelling}`]: write });
    }
  };
  for (const isLittle of [true, false]) {
    const order = isLittle ? "LE" : "BE";
    for (const isSigned of [false, true]) {
      const kind = isSigned ? "Int" : "UInt";
      for (const size of [1, 2, 4]) {
        add(
          `${kind}${8 * size}${size > 1 ? order : ""}`,
          function (offset = 0) {
            return readInteger(this, offset, size, isSigned, isLittle);
          },
          function (value, offset = 0) {
            return writeInteger(this, +value, offset, size, isSigned, isLittle);
          },
        );
      }
      add(
        kind + order,
        function (offset, size) {
          return readInteger(this, offset, checkSize(offset, size), isSigned, isLittle);
        },
        function (value, offset, size) {
          return writeInteger(this, +value, offset, checkSize(offset, size), isSigned, isLittle);
        },
      );
      add(
        `Big${kind}64${order}`,
        function (offset = 0) {
          return viewAt(this, offset, 8)[isSigned ? "getBigInt64" : "getBigUint64"](0, isLittle);
        },
        function (value, offset = 0) {
          if (isSigned ? value < -(2n ** 63n) || value >= 2n ** 63n : value < 0n || value >= 2n ** 64n) {
            throw outOfRange("value", isSigned ? ">= -(2n ** 63n) and < 2n ** 63n" : ">= 0n and < 2n ** 64n", value);
          }
          // The mask throws for anything but a bigint, where the view would convert it.
          viewAt(this, offset, 8).setBigInt64(0, value & 0xffff_ffff_ffff_ffffn, isLittle);
          return offset + 8;
        },
      );
    }
    for (const size of [4, 8]) {
      add(
        (size === 4 ? "Float" : "Double") + order,
        function (offset = 0) {
          return viewAt(this, offset, size)[size === 4 ? "getFloat32" : "getFloat64"](0, isLittle);
        },
        function (value, offset = 0) {
          viewAt(this, offset, size)[size === 4 ? "setFloat32" : "setFloat64"](0, value, isLittle);
          return offset + size;
        },
      );
    }
  }
}
