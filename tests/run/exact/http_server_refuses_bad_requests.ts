// What a server makes of each request, whole and byte by byte: its events, its answer, and the error's code.
import { createServer } from "node:http";
import { Duplex } from "node:stream";
import { setImmediate } from "node:timers/promises";

const GET = "GET / HTTP/1.1\r\nHost: a\r\n";
const POST = "POST / HTTP/1.1\r\nHost: a\r\n";
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;

const requests: Record<string, string> = {
  "empty lines first": `\r\n\r\n${GET}\r\n`,
  "no host": "GET / HTTP/1.1\r\n\r\n",
  "version 1.0": "GET / HTTP/1.0\r\n\r\n",
  "version 1.2": "GET / HTTP/1.2\r\n\r\n",
  "unknown method": "GEX / HTTP/1.1\r\n\r\n",
  "relative target": "GET a HTTP/1.1\r\n\r\n",
  "target beyond ASCII": "GET /\xe9 HTTP/1.1\r\n\r\n",
  "HTTP/2": "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
  "bare line feed": `${GET}a: b\nc: d\r\n\r\n`,
  "bare return": `${GET}a: b\rc: d\r\n\r\n`,
  "space before colon": `${GET}a : b\r\n\r\n`,
  "folded line": `${GET}a: b\r\n c\r\n\r\n`,
  "control character": `${GET}a: \x01\r\n\r\n`,
  "many fields": `${GET}${"a: b\r\n".repeat(100)}\r\n`,
  "too many fields": `${GET}${"a:\r\n".repeat(1000)}\r\n`,
  "largest head": `${GET}a: ${"x".repeat(16376)}\r\n\r\n`,
  "too large a head": `${GET}a: ${"x".repeat(16377)}\r\n\r\n`,
  sized: `${POST}Content-Length: 03 \r\n\r\nabc`,
  "signed length": `${POST}Content-Length: +3\r\n\r\nabc`,
  "huge length": `${POST}Content-Length: ${"9".repeat(20)}\r\n\r\n`,
  "two lengths": `${POST}Content-Length: 3\r\nContent-Length: 3\r\n\r\nabc`,
  "length and chunks": `${POST}Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`,
  "chunks and length": `${POST}Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n`,
  "chunked is not last": `${POST}Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n`,
  "unknown coding": `${POST}Transfer-Encoding: gzip\r\n\r\nabc`,
  chunks: `${CHUNKED}1;a=b;c="d\\"e"\r\na\r\n0A\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n`,
  "no size": `${CHUNKED}\r\n\r\n`,
  "space after size": `${CHUNKED}1 \r\na\r\n0\r\n\r\n`,
  "line feed in extension": `${CHUNKED}1;a\nb\r\na\r\n0\r\n\r\n`,
  "long extension": `${CHUNKED}1;${"x".repeat(17000)}\r\na\r\n0\r\n\r\n`,
  "chunk too long": `${CHUNKED}1\r\nab\r\n0\r\n\r\n`,
  "length in trailer": `${CHUNKED}0\r\nContent-Length: 1\r\n\r\n`,
  expectation: `${GET}Expect: much\r\n\r\n`,
};

async function outcome(text: string, step: number, options: object): Promise<string> {
  const seen: string[] = [];
  let answer = "";
  const server = createServer(options, (request, response) => {
    let body = "";
    request.on("data", (bytes) => (body += bytes));
    request.on("end", () => {
      seen.push(JSON.stringify([request.rawHeaders.length, body, request.trailers]));
      response.end();
    });
  });
  const socket = new Duplex({
    read() {},
    write(bytes, _encoding, done) {
      answer += bytes;
      done();
    },
  });
  socket.on("error", (error: any) => seen.push(error.code));
  server.emit("connection", socket);
  await setImmediate();
  for (let at = 0; at < text.length && !socket.destroyed; at += step) socket.push(text.slice(at, at + step), "latin1");
  await setImmediate();
  return `${answer.split("\r\n")[0]} ${seen.join(" ")}`;
}

for (const [name, text] of Object.entries(requests)) {
  const whole = await outcome(text, text.length, {});
  const inPieces = await outcome(text, text.length > 1000 ? 997 : 1, {});
  console.log(`${name}: ${whole}`, whole === inPieces ? "" : `BUT ${inPieces}`);
}
for (const name of ["bare line feed", "folded line", "control character", "chunks and length", "two lengths"]) {
  console.log(`${name}, relaxed: ${await outcome(requests[name], 7, { httpValidation: "relaxed" })}`);
  console.log(`${name}, insecure: ${await outcome(requests[name], 7, { insecureHTTPParser: true })}`);
}
