// https://websockets.spec.whatwg.org/#concept-websocket-establish

import { HeaderList } from "../fetch/header_list.ts";
import { addUsualHeaders, isSecure, open } from "../fetch/outgoing.ts";
import type { StreamLike } from "../stream/base.ts";
import type { UrlRecord } from "../url/record.ts";

/** https://www.rfc-editor.org/rfc/rfc6455#section-1.3 */
const GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

/** The headers that a program may not choose. */
const FRAMING = ["content-length", "transfer-encoding", "upgrade"];

export interface Agreement {
  socket: StreamLike;
  protocol: string;
  extensions: string;
}

function newKey(): string {
  const bytes = new Uint8Array(16);
  $Hashes.fillRandomly(bytes);
  return $Bytes.decode(bytes, "base64");
}

function answerTo(key: string): string {
  const state = $Hashes.start("sha1")!;
  const digest = new Uint8Array($Hashes.size(state));
  $Hashes.update(state, new Uint8Array($Bytes.encode(key + GUID, "latin1")));
  $Hashes.digest(state, digest);
  return $Bytes.decode(digest, "base64");
}

/** Whether the server has answered this very request, and has chosen only what was offered. */
function isAcceptable(headers: Record<string, string | undefined>, key: string, protocols: string[]): boolean {
  const protocol = headers["sec-websocket-protocol"];
  return (
    headers.upgrade?.toLowerCase() === "websocket" &&
    headers["sec-websocket-accept"] === answerTo(key) &&
    (protocol === undefined ? protocols.length === 0 : protocols.includes(protocol)) &&
    /^permessage-deflate\s*(;[^,]*)?$/.test(headers["sec-websocket-extensions"] ?? "permessage-deflate")
  );
}

/** Calls back once: with nothing if there is to be no connection. The result calls the attempt off. */
export function shakeHands(
  url: UrlRecord,
  protocols: string[],
  given: HeaderList,
  done: (agreement?: Agreement) => void,
): () => void {
  const key = newKey();
  const headers = new HeaderList();
  headers.set("upgrade", "websocket");
  for (const [name, field] of given.fields) if (!FRAMING.includes(name)) headers.set(field.name, field.value);
  headers.set("connection", "upgrade");
  headers.set("sec-websocket-key", key);
  headers.set("sec-websocket-version", "13");
  if (protocols.length > 0) headers.set("sec-websocket-protocol", protocols.join(", "));
  headers.set("sec-websocket-extensions", "permessage-deflate; client_max_window_bits");
  addUsualHeaders(headers, "websocket");
  headers.offer("pragma", "no-cache");
  headers.offer("cache-control", "no-cache");
  headers.offer("accept-encoding", isSecure(url) ? "br, gzip, deflate" : "gzip, deflate");

  let request: StreamLike;
  let isOver = false;
  const giveUp = (): void => {
    if (isOver) return;
    isOver = true;
    request?.destroy();
    process.nextTick(done);
  };
  const onUpgrade = ({ headers }: StreamLike, socket: StreamLike, head: Uint8Array): void => {
    if (isOver || !isAcceptable(headers, key, protocols)) {
      socket.destroy();
      return giveUp();
    }
    isOver = true;
    if (head.length > 0) socket.unshift(head);
    done({
      socket,
      protocol: headers["sec-websocket-protocol"] ?? "",
      extensions: headers["sec-websocket-extensions"] ?? "",
    });
  };
  try {
    request = open("GET", url, headers).on("upgrade", onUpgrade).on("response", giveUp).on("error", giveUp).end();
  } catch {
    // The standard has every failure to connect look the same.
    giveUp();
  }
  return giveUp;
}
