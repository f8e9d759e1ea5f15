// Packages inherit from the classes of `http` and patch them in old ways, and may use a request as a stream at any time.
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import http from "node:http";
import { finished, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";

const { IncomingMessage, ServerResponse } = http as any;

function Recorded(this: any, request: object) {
  ServerResponse.call(this, request);
}
Object.setPrototypeOf(Recorded.prototype, ServerResponse.prototype);
const recorded = new (Recorded as any)({ method: "GET", httpVersionMajor: 1, httpVersionMinor: 1 });
let written = "";
recorded.assignSocket(new Writable({ write: (bytes, _, done) => done(void (written += bytes)) }));
recorded.removeHeader("Date");
recorded.appendHeader("A", "1").appendHeader("a", ["2"]).setHeaders(new Map([["B", 3]]));
recorded._implicitHeader();
console.log(recorded.headersSent, recorded.getRawHeaderNames(), JSON.stringify(recorded._header));
await once(recorded.end("body"), "finish");
console.log(JSON.stringify(written));

const requestPrototype = Object.create(IncomingMessage.prototype);
requestPrototype.get = function (name: string) {
  return this.headers[name];
};
const seen: any[] = [];
const events: string[] = [];
subscribe("http.server.response.finish", ({ request }: any) => events.push(`published ${request.url}`));

const server = http.createServer((request: any, response: any) => {
  seen.push(Object.setPrototypeOf(request, requestPrototype));
  const { writeHead, end } = response;
  response.writeHead = function (...values: unknown[]) {
    return writeHead.apply(this.setHeader("X-Late", "1"), values);
  };
  response.end = (body: string) => end.call(response, body.toUpperCase());
  if (request.url === "/watched") {
    response.on("finish", () => events.push("finish"));
    response.on("close", () => {
      events.push("close");
      for (const name of ["end", "close"]) request.on(name, () => events.push(`request ${name}`));
    });
  }
  response.end(request.get("connection"));
});
await once(server.listen(0, "127.0.0.1"), "listening");
for (const path of ["/untouched", "/watched"]) {
  const [response] = await once(http.get({ host: "127.0.0.1", port: (server.address() as any).port, path }), "response");
  console.log(response.headers["x-late"], await text(response));
}
await setImmediate();
console.log(events);
for (const request of seen) {
  const { complete, readable, readableEnded, destroyed, closed, aborted } = request;
  console.log(complete, readable, readableEnded, destroyed, closed, aborted);
  console.log(await new Promise((resolve) => finished(request, resolve)));
}
server.close();
