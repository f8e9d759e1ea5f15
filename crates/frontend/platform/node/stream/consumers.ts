import { Blob } from "../../blob/blob.ts";
import { Buffer, Bytes } from "../../buffer/buffer.ts";
import { bytesOfView, joinBytes } from "../../buffer/encodings.ts";
import { TextDecoder } from "../../web/encoding.ts";

type Source = AsyncIterable<unknown>;

/** A copy of a chunk's bytes, since the source may reuse it. What is not binary counts as its text. */
function bytesOfChunk(chunk: unknown): Uint8Array {
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(bytesOfView(chunk));
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk.slice(0)) : Buffer.from(`${chunk}`);
}

export async function arrayBuffer(source: Source): Promise<ArrayBuffer> {
  const parts = [];
  for await (const chunk of source) parts.push(bytesOfChunk(chunk));
  return joinBytes(parts);
}

export const blob = async (source: Source): Promise<Blob> => new Blob([await arrayBuffer(source)]);
export const buffer = async (source: Source): Promise<Bytes> => new Bytes(await arrayBuffer(source));
export const bytes = async (source: Source): Promise<Uint8Array> => new Uint8Array(await arrayBuffer(source));

export async function text(source: Source): Promise<string> {
  const decoder = new TextDecoder();
  let all = "";
  for await (const chunk of source) all += typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
  return all + decoder.decode();
}

export const json = async (source: Source): Promise<unknown> => JSON.parse(await text(source));
