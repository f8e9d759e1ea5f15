// `WebSocket` against a server that is written out frame by frame.
import { createHash } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import zlib from "node:zlib";

const frame = (first: number, payload: any = []) => Buffer.from([first, Buffer.from(payload).length, ...Buffer.from(payload)]);
const squeezed = zlib.deflateRawSync("squeezed", { finishFlush: zlib.constants.Z_SYNC_FLUSH }).subarray(0, -4);

interface Script {
  headers?: string;
  frames?: Buffer[];
  isWrongKey?: boolean;
  onOpen?(socket: WebSocket): void;
}
let script: Script;
let received: string[];

const server = http.createServer().on("upgrade", (request, socket) => {
  const key = script.isWrongKey ? "" : request.headers["sec-websocket-key"];
  const accept = createHash("sha1").update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64");
  socket.write(`HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n${script.headers ?? ""}\r\n`);
  for (const bytes of script.frames ?? []) socket.write(bytes);
  if (script.isWrongKey) socket.end();
  let rest = Buffer.alloc(0);
  const log = received;
  socket.on("error", () => {}).on("data", (bytes: Buffer) => {
    for (rest = Buffer.concat([rest, bytes]); rest.length >= 6 + (rest[1] & 127); rest = rest.subarray(6 + (rest[1] & 127))) {
      const payload = Buffer.from(rest.subarray(6, 6 + (rest[1] & 127)).map((byte, at) => byte ^ rest[2 + (at % 4)]));
      if (rest[0] === 0x88) socket.end(frame(0x88, payload));
      else log.push(`${rest[0].toString(16)}:${payload}`);
      if (`${payload}` === "a") socket.write(frame(0x81, "got all"));
    }
  });
});
await once(server.listen(0, "127.0.0.1"), "listening");

function sendAndClose(socket: WebSocket): void {
  for (const data of ["é", new Blob(["blob"]), new Uint8Array([97])]) socket.send(data);
  socket.onmessage = () => socket.close(3000, "done");
}

for (script of [
  { frames: [frame(0x01, "a"), frame(0x89, "ping"), frame(0x80, "b"), frame(0x82, [1]), frame(0x88, [3, 232])] },
  { headers: "Sec-WebSocket-Extensions: permessage-deflate\r\n", frames: [frame(0xc1, squeezed), frame(0x88)] },
  { onOpen: sendAndClose },
  { isWrongKey: true },
  { frames: [frame(0x81, [255])] },
  { frames: [Buffer.from([0x82, 127, 0, 0, 0, 0, 127, 0, 0, 0])] },
]) {
  received = [];
  const events: unknown[] = [];
  const socket = new WebSocket(`ws://127.0.0.1:${(server.address() as any).port}`);
  socket.addEventListener("open", () => script.onOpen?.(socket));
  socket.addEventListener("message", (event) => events.push(event.data));
  socket.onerror = (event) => events.push(event.constructor.name);
  const { code, reason, wasClean } = await new Promise<any>((resolve) => (socket.onclose = resolve));
  console.log(events, code, reason, wasClean, received);
}
server.close();
