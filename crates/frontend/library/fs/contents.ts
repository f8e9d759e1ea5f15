// Opening, reading and writing files.

import { present } from "../buffer/buffer.ts";
import { bytesOf, bytesOfView, encodingOf } from "../buffer/encodings.ts";
import { checkInteger } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { descriptorOf, flagsOf, modeOf, optionsOf, type Path, pathOf } from "./arguments.ts";

export function openSync(path: Path, flags?: string | number | null, mode?: unknown): number {
  return $Files.open(pathOf(path), flagsOf(flags ?? "r"), modeOf(mode ?? 0o666));
}

export function closeSync(descriptor: number): void {
  $Files.close(descriptorOf(descriptor));
}

/** The part of a view, and the position in the file, that a read or write names by position or in an object. */
function extentOf(view: unknown, [first, ...rest]: any[]): [Uint8Array, number] {
  if (!ArrayBuffer.isView(view)) throw wrongType("buffer", "an instance of Buffer, TypedArray, or DataView", view);
  const [offset, length, position] =
    typeof first === "object" && first !== null ? [first.offset, first.length, first.position] : [first, ...rest];
  const start = checkInteger(offset ?? 0, "offset", 0, view.byteLength);
  const count = checkInteger(length ?? view.byteLength - start, "length", 0, view.byteLength - start);
  return [bytesOfView(view).subarray(start, start + count), Number(position ?? -1)];
}

export function readSync(descriptor: number, into: ArrayBufferView, ...extent: unknown[]): number {
  return $Files.read(descriptorOf(descriptor), ...extentOf(into, extent));
}

export function writeSync(descriptor: number, data: string | ArrayBufferView, ...extent: any[]): number {
  const [bytes, position] =
    typeof data === "string" ? [bytesOf(data, extent[1], "buffer"), extent[0] ?? -1] : extentOf(data, extent);
  return $Files.write(descriptorOf(descriptor), bytes, position);
}

export function withFile<T>(
  file: Path | number,
  flags: string | number,
  mode: unknown,
  use: (descriptor: number) => T,
): T {
  if (typeof file === "number") return use(file);
  const descriptor = openSync(file, flags, mode);
  try {
    return use(descriptor);
  } finally {
    $Files.close(descriptor);
  }
}

export function readFileSync(file: Path | number, options?: unknown): string | Uint8Array {
  const { encoding, flag = "r" } = optionsOf(options);
  if (encoding && encoding !== "buffer") encodingOf(encoding);
  return present(withFile(file, flag, undefined, $Files.readAll), encoding);
}

export function writeAll(descriptor: number, bytes: Uint8Array, position = -1): void {
  for (let done = 0; done < bytes.length; ) {
    done += $Files.write(descriptor, bytes.subarray(done), position < 0 ? -1 : position + done);
  }
}

export function writeFileSync(file: Path | number, data: unknown, options?: unknown): void {
  const { encoding, flag = "w", mode } = optionsOf(options);
  const bytes = bytesOf(data, encoding, "data");
  withFile(file, flag, mode, (descriptor) => writeAll(descriptor, bytes));
}

export function appendFileSync(file: Path | number, data: unknown, options?: unknown): void {
  writeFileSync(file, data, { flag: "a", ...optionsOf(options) });
}

export function ftruncateSync(descriptor: number, length = 0): void {
  $Files.ftruncate(descriptorOf(descriptor), Math.max(checkInteger(length, "len", -Infinity), 0));
}

export function truncateSync(path: Path, length?: number): void {
  withFile(path, "r+", undefined, (descriptor) => ftruncateSync(descriptor, length));
}

export function fsyncSync(descriptor: number): void {
  $Files.fsync(descriptorOf(descriptor));
}

export { fsyncSync as fdatasyncSync };
