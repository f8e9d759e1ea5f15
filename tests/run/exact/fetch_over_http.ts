// `fetch` against servers of its own: what it sends, what it keeps from whom, and how it fails.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import zlib from "node:zlib";
import * as pem from "./tls_certificates/certificates.ts";

const PIECES = 2000;
let connections = 0;
let piecesSent = 0;

async function handle(request: any, response: any): Promise<unknown> {
  const [, route, detail] = request.url.split("/");
  if (route === "move") return response.writeHead(Number(detail), { location: request.headers["x-to"] ?? request.url }).end();
  if (route === "packed") return response.setHeader("content-encoding", "deflate, br").end(zlib.brotliCompressSync(zlib.deflateRawSync("unpacked")));
  if (route === "cut") return response.write("a", () => response.socket.end());
  if (route === "stall") return response.write("a");
  if (route === "large") {
    while (++piecesSent < PIECES && !response.destroyed) if (!response.write(Buffer.alloc(65536))) await once(response, "drain");
    return response.end();
  }
  const { host, ...headers } = request.headers;
  const shown = detail === "all" ? JSON.stringify(headers) : [headers.authorization, headers.cookie, headers["transfer-encoding"]];
  return response.end(`${request.method} ${shown} ${await text(request).catch(() => "")}`);
}

const servers = [http.createServer(handle), http.createServer(handle), https.createServer({ key: pem.key, cert: pem.server }, handle)];
servers[0].on("connection", () => connections++);
for (const server of servers) await once(server.listen(0, "127.0.0.1"), "listening");
const [own, other, secure] = servers.map((server: any) => `http://127.0.0.1:${server.address().port}`);

async function show(url: string, init?: any): Promise<void> {
  try {
    const response = await fetch(url, init);
    console.log(response.status, response.type, response.redirected, await response.text());
  } catch (error: any) {
    console.log(error.name, error.message, "|", error.cause?.code ?? error.cause?.message);
  }
}

const streamed = () => ({ method: "PUT", duplex: "half", body: new Blob(["a", "b"]).stream() });
const secrets = { authorization: "key", cookie: "id" };
await show(`${own}/echo/all`, { method: "POST", body: "é" });
await show(`${own}/echo`, streamed());
await show(`${own}/packed`);
console.log("reuses connections:", connections < 3);
await show(`${own}/move/307`, { method: "POST", body: "kept", headers: { ...secrets, "x-to": "/echo" } });
await show(`${own}/move/302`, { method: "POST", body: "dropped", headers: { ...secrets, "x-to": `${other}/echo` } });
await show(`${own}/move/302`, { headers: { "x-to": "data:,a" } });
await show(`${own}/move/302`, { redirect: "manual" });
await show(`${own}/move/302`);
await show(`${own}/echo`, { headers: { "transfer-encoding": "chunked" } });
await show(`${own}/echo`, { ...streamed(), headers: { "content-length": "5" } });
await show(`${own}/cut`);
await show(secure.replace("http", "https"));
(tls as any).setDefaultCACertificates([pem.root]);
await show(secure.replace("http", "https"));

const controller = new AbortController();
const stalled = await fetch(`${own}/stall`, { signal: controller.signal });
controller.abort(new Error("enough"));
await stalled.text().catch((error) => console.log(error.message));

const large = await fetch(`${own}/large`);
for (let round = 0; round < 200; round++) await new Promise((resolve) => setImmediate(resolve));
console.log("the server is held back:", piecesSent < PIECES);
await large.body!.cancel();

for (const server of servers) server.close().closeAllConnections();
