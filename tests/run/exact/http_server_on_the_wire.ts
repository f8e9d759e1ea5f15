// The bytes that a server sends: framing, pipelining, interim responses, upgrades and time limits.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";

const routes: Record<string, (request: any, response: any) => unknown> = {
  "/sized": (_, response) => response.setHeader("Set-Cookie", ["a=1", "b=2"]).end("é"),
  "/bytes": (_, response) => response.writeHead(201, "Made", ["A", "1", "A", "2"]).end(Buffer.from("abc")),
  "/none": (_, response) => response.writeHead(204).end("dropped"),
  "/late": (_, response) => setImmediate(() => response.end("late")),
  "/echo": (request, response) => request.pipe(response),
  "/chunks": (_, response) => {
    response.writeEarlyHints({ link: "</a.css>; rel=preload" });
    response.write("a");
    response.write("62", "hex");
    response.addTrailers({ Sum: 3 });
    setImmediate(() => response.end("c"));
  },
  "/split": (_, response) => {
    const attempts = [
      () => response.setHeader("A", "1\r\nB: 2"),
      () => response.setHeader("A: 1\r\nB", "2"),
      () => response.writeHead(200, { A: ["1", "2\n"] }),
      () => response.addTrailers({ A: "\r" }),
      () => response.writeHead(200, "OK\r\nB: 2"),
    ];
    for (const attempt of attempts) {
      try {
        attempt();
      } catch (error: any) {
        console.log(error.code, error.message);
      }
    }
    response.writeHead(200, "OK").end();
  },
};

const server = createServer({ connectionsCheckingInterval: 10 }, (request, response) => {
  response.sendDate = false;
  routes[request.url!](request, response);
});
server.on("upgrade", (request, socket, head) => socket.end(`${request.headers.upgrade} ${head}`));
await once(server.listen(0, "127.0.0.1"), "listening");

async function show(title: string, ...parts: string[]): Promise<void> {
  const socket = connect((server.address() as any).port, "127.0.0.1").setEncoding("utf8");
  let answer = "";
  socket.write(parts.shift()!);
  for await (const text of socket) {
    answer += text;
    if (parts.length > 0) socket.write(parts.shift()!);
  }
  console.log(`--- ${title}\n${answer.replace(/Date: .*GMT/, "Date").replaceAll("\r\n", "|")}`);
}

const head = (line: string, ...fields: string[]) => [`${line} HTTP/1.1`, "Host: a", ...fields, "", ""].join("\r\n");
const CLOSE = "Connection: close";

await show("in order", head("GET /late") + head("GET /sized") + head("HEAD /sized") + head("GET /none", CLOSE));
await show("a list of fields", head("GET /bytes", CLOSE));
await show("chunks", head("GET /chunks", CLOSE));
await show("version 1.0", "GET /bytes HTTP/1.0\r\n\r\n");
await show("continue", head("PUT /echo", "Expect: 100-continue", "Content-Length: 2", CLOSE), "hi");
await show("upgrade", `${head("GET /", "Connection: Upgrade", "Upgrade: chat")}first`);
await show("splitting", head("GET /split", CLOSE));

server.maxRequestsPerSocket = 1;
await show("limited", head("GET /sized") + head("GET /sized", CLOSE));
server.maxRequestsPerSocket = 0;

Object.assign(server, { keepAliveTimeout: 10, keepAliveTimeoutBuffer: 0 });
await show("idle", head("GET /sized"));
server.headersTimeout = 10;
await show("a slow head", "GET / HTTP/1.1\r\nHo");
Object.assign(server, { headersTimeout: 0, requestTimeout: 10 });
await show("a slow body", head("PUT /echo", "Content-Length: 2"));
server.close();
