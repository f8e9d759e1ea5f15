// A client's requests: reuse of connections, large bodies both ways, failures, and the order of events.
import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { Agent, createServer, get, request } from "node:http";
import { createServer as createRawServer } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

const BLOCK = Buffer.alloc(1 << 16);
let connections = 0;
let produced = 0;

function* blocks(count: number) {
  for (produced = 0; produced < count; produced++) yield BLOCK;
}

const server = createServer((incoming, response) => {
  if (incoming.url === "/echo") incoming.pipe(response);
  else if (incoming.url === "/endless") pipeline(Readable.from(blocks(Infinity)), response).catch(() => {});
  else if (incoming.url !== "/never") response.end(JSON.stringify({ ...incoming.headers, host: undefined }));
});
server.on("connection", () => connections++);
await once(server.listen(0, "127.0.0.1"), "listening");
const base = `http://127.0.0.1:${(server.address() as any).port}`;
const agent = new Agent({ keepAlive: true, maxSockets: 1 });

const storage = new AsyncLocalStorage<number>();
const ask = (id: number) =>
  new Promise((resolve) => {
    const options = { agent, auth: "a:b", headers: { Cookie: ["a=1", "b=2"], "X-Id": [`${id}`, "0"] } };
    get(base, options, async (response) => resolve([storage.getStore(), await text(response)].join(" ")));
  });
console.log(await Promise.all([1, 2, 3].map((id) => storage.run(id, ask, id))), connections);

const upload = request(`${base}/echo`, { agent, method: "PUT" });
const uploaded = pipeline(Readable.from(blocks(200)), upload);
let echoed = 0;
for await (const bytes of (await once(upload, "response"))[0]) echoed += bytes.length;
await uploaded;
console.log("echoed", echoed / BLOCK.length, "reused", upload.reusedSocket, connections);

const endless = get(`${base}/endless`, { agent });
const [unread] = await once(endless, "response");
for (let before = -1; before !== produced; await new Promise((resolve) => setTimeout(resolve, 20))) before = produced;
console.log("an unread response holds its producer back:", produced < 1000);
unread.destroy();

async function trace(title: string, outgoing: any): Promise<void> {
  const events: string[] = [];
  const note = (name: string) => (value: any) => events.push(value?.code ? `${name} ${value.code}` : name);
  for (const name of ["socket", "information", "response", "timeout", "error"]) outgoing.on(name, note(name));
  outgoing.on("response", (response: any) => {
    for (const name of ["data", "aborted", "error", "end"]) response.on(name, note(`response ${name}`));
  });
  await new Promise((resolve) => outgoing.on("close", () => setImmediate(resolve)));
  console.log(`${title}: ${events.join(", ")}`);
}

const slow = get(`${base}/never`, { agent, timeout: 5 });
await trace("timed out", slow.on("timeout", () => setImmediate(() => slow.destroy())));
await trace("signalled", get(base, { agent, signal: AbortSignal.abort() }));
agent.destroy();
server.close();

const answers: Record<string, string> = {
  "until the end": "HTTP/1.0 200 OK\r\n\r\nabc",
  interim: "HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n",
  "cut short": "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc",
  "no answer": "",
  "two lengths": "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab",
  "too large a head": `HTTP/1.1 200 OK\r\nA: ${"x".repeat(20000)}\r\n\r\n`,
};
let answer = "";
const raw = createRawServer((socket) => socket.on("error", () => {}).once("data", () => socket.end(answer)));
await once(raw.listen(0, "127.0.0.1"), "listening");
for (const title in answers) {
  answer = answers[title];
  await trace(title, get({ host: "127.0.0.1", port: (raw.address() as any).port, agent: false }));
}
raw.close();

for (const options of [{ path: "/a\r\nB: 1" }, { method: "GET /" }, { headers: { A: "\n" } }, { protocol: "ftp:" }]) {
  try {
    request(base, options);
  } catch (error: any) {
    console.log(error.code);
  }
}
