import { Buffer, type Bytes } from "../../buffer/buffer.ts";

type Source = AsyncIterable<string | Uint8Array>;

export async function buffer(source: Source): Promise<Bytes> {
  const parts = [];
  for await (const chunk of source) parts.push(Buffer.from(chunk));
  return Buffer.concat(parts);
}

export const arrayBuffer = async (source: Source): Promise<ArrayBuffer> => (await buffer(source)).buffer;
export const text = async (source: Source): Promise<string> => (await buffer(source)).toString();
export const json = async (source: Source): Promise<unknown> => JSON.parse(await text(source));
