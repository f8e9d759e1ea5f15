// Lists of application protocols: https://www.rfc-editor.org/rfc/rfc7301.

import { Bytes } from "../buffer/buffer.ts";
import { bytesOf, bytesOfView, joinBytes } from "../buffer/encodings.ts";
import { coded } from "../internal/errors.ts";

function nameOf(protocol: unknown, index: number): Uint8Array {
  const name = bytesOf(protocol, "utf8", "protocol");
  if (name.length <= 0xff) return name;
  const subject = `The byte length of the protocol at index ${index}`;
  const message = `${subject} exceeds the maximum length. It must be <= 255. Received ${name.length}`;
  throw coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** A program gives an array of names, or bytes in which each name follows its length. */
export function protocolsOf(given: unknown): Uint8Array[] {
  if (Array.isArray(given)) return given.map(nameOf);
  const bytes = ArrayBuffer.isView(given) ? bytesOfView(given) : new Uint8Array();
  const names: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += 1 + bytes[at]) names.push(bytes.subarray(at + 1, at + 1 + bytes[at]));
  return names;
}

export function convertALPNProtocols(protocols: unknown, out: { ALPNProtocols?: unknown }): void {
  if (!Array.isArray(protocols) && !ArrayBuffer.isView(protocols)) return;
  out.ALPNProtocols = new Bytes(
    joinBytes(protocolsOf(protocols).flatMap((name) => [Uint8Array.of(name.length), name])),
  );
}

export const protocolName = (name: ArrayBuffer): string => $Bytes.decode(new Uint8Array(name), "latin1");
