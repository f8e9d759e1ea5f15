// What the profile of Node's modules is recorded from: a server that answers the usual kinds of request, in the usual ways. Its
// clients are bare sockets, so that `http`'s own client stays out of the profile.

import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";

const CONNECTIONS = 64;
const ROUNDS = 40;

const HEADERS =
  "Host: localhost\r\nUser-Agent: training\r\nAccept: */*\r\nAccept-Encoding: gzip, br\r\nCookie: a=1\r\n";
const BODY = JSON.stringify({ name: "Zoë", tags: ["a", "b"], count: 3 });
const JSON_TYPE = "application/json; charset=utf-8";

const get = (path: string): string => `GET ${path} HTTP/1.1\r\n${HEADERS}\r\n`;
const post = (path: string): string =>
  `POST ${path} HTTP/1.1\r\n${HEADERS}Content-Type: ${JSON_TYPE}\r\nContent-Length: ${Buffer.byteLength(BODY)}\r\n\r\n${BODY}`;

const REQUESTS = [
  get("/text"),
  get("/json"),
  get("/bytes"),
  get("/pieces"),
  get("/search?term=one+two&page=2"),
  post("/events"),
  post("/decoded"),
  post("/iterated"),
];

function reply(response: ServerResponse, text: string): void {
  response.statusCode = 200;
  if (!response.hasHeader("Content-Type")) response.setHeader("Content-Type", JSON_TYPE);
  if (response.getHeader("Content-Length") === undefined) response.setHeader("Content-Length", Buffer.byteLength(text));
  response.end(text);
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = new URL(request.url ?? "/", `http://${request.headers.host}`);
  const chunks: Buffer[] = [];
  let text = "";
  switch (url.pathname) {
    case "/text":
      response.writeHead(200, { "content-type": "text/plain" }).end("Hello.");
      break;
    case "/json":
      response.once("finish", () => {});
      response.writeHead(200, { "content-type": JSON_TYPE, "content-length": String(Buffer.byteLength(BODY)) });
      response.end(BODY, "utf8");
      break;
    case "/bytes":
      response.setHeader("Set-Cookie", ["a=1", "b=2"]);
      response.end(Buffer.from(BODY));
      break;
    case "/pieces":
      response.write(BODY);
      response.end(".");
      break;
    case "/search":
      reply(response, JSON.stringify({ term: url.searchParams.get("term") }));
      break;
    case "/events":
      request.on("data", (chunk: Buffer) => chunks.push(chunk));
      request.on("end", () => reply(response, Buffer.concat(chunks).toString()));
      break;
    case "/decoded":
      request.setEncoding("utf8");
      request.on("data", (chunk: string) => (text += chunk));
      request.on("end", () => reply(response, text));
      break;
    default:
      for await (const chunk of request) text += chunk;
      reply(response, text);
  }
}

/** Sends each request when the one before has been answered. */
function converse(port: number): Promise<void> {
  const socket = connect(port, "127.0.0.1");
  let sent = 0;
  const send = (): unknown =>
    sent < ROUNDS * REQUESTS.length ? socket.write(REQUESTS[sent++ % REQUESTS.length]) : socket.end();
  socket.on("connect", send);
  socket.on("data", (chunk: Buffer) => chunk.includes("HTTP/1.1 200") && send());
  return new Promise((resolve) => socket.on("close", () => resolve()));
}

const server = createServer(answer);
server.listen(0, "127.0.0.1", async () => {
  const { port } = server.address() as { port: number };
  await Promise.all(Array.from({ length: CONNECTIONS }, () => converse(port)));
  server.close();
});
