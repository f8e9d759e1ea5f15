// Loads a server with good, idle, slow, broken and malformed clients at once, and prints once a minute what that holds.
//
//   tsirc build bench/soak/service.ts -o service
//   node bench/soak/service.ts ./service [SECONDS]
//
// With no arguments it is the server.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { connect, type Socket } from "node:net";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

const HOST = "127.0.0.1";
const IDLE_CONNECTIONS = 5000;

function* endless(): Generator<Uint8Array> {
  for (;;) yield new Uint8Array(16384);
}

function serve(): void {
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    const ignore = (): void => {};
    if (incoming.url === "/endless") pipeline(Readable.from(endless()), response).catch(ignore);
    else text(incoming).then((body) => response.end(JSON.stringify({ body })), ignore);
  });
  server.listen({ port: 0, host: HOST, backlog: 4096 }, () => console.log((server.address() as { port: number }).port));
}

async function load(command: string, seconds: number): Promise<void> {
  const server = spawn(command, [], { stdio: ["ignore", "pipe", "inherit"] });
  const port = Number(await once(server.stdout!, "data"));
  const counts = { good: 0, failed: 0, slow: 0, reset: 0, malformed: 0 };
  const agent = new Agent({ keepAlive: true });

  const send = async (bytes: string): Promise<Socket> => {
    const socket = connect(port, HOST).on("error", () => {});
    await once(socket, "connect");
    socket.write(bytes);
    return socket;
  };
  const clients = {
    async good(): Promise<void> {
      const body = `${counts.good}`.repeat(counts.good % 300);
      const [response] = await once(request({ host: HOST, port, agent, method: "POST" }).end(body), "response");
      if (JSON.parse(await text(response)).body !== body) throw new Error("a wrong answer");
    },
    async slow(): Promise<void> {
      const socket = await send("GET /endless HTTP/1.1\r\nHost: a\r\n\r\n");
      for (let round = 0; round < 20; round++) await sleep(100, socket.read(1000));
      socket.destroy();
    },
    async reset(): Promise<void> {
      const socket = await send("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\nonly a part");
      await sleep(20);
      socket.resetAndDestroy();
    },
    async malformed(): Promise<void> {
      const answer = await text(await send("POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"));
      if (!answer.startsWith("HTTP/1.1 400")) throw new Error("a malformed request is not refused");
      await sleep(20);
    },
  };
  const repeat = async (kind: keyof typeof clients): Promise<void> => {
    for (;;) await clients[kind]().then(() => sleep(10, counts[kind]++), () => counts.failed++);
  };

  for (let count = 0; count < IDLE_CONNECTIONS; count++) (await send("GET / HTTP/1.1\r\nHost: a\r\n\r\n")).resume();
  for (const [kind, count] of [["good", 16], ["slow", 20], ["reset", 2], ["malformed", 2]] as const) {
    for (let started = 0; started < count; started++) repeat(kind);
  }
  for (let elapsed = 0; elapsed < seconds; elapsed += 60) {
    await sleep(1000 * Math.min(60, seconds - elapsed));
    const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))![1]);
    const descriptors = readdirSync(`/proc/${server.pid}/fd`).length;
    console.log(`${Math.round(kilobytes / 1024)} MiB, ${descriptors} descriptors, ${JSON.stringify(counts)}`);
  }
  server.kill();
  process.exit(counts.failed === 0 ? 0 : 1);
}

const [command, seconds = 600] = process.argv.slice(2);
if (command) await load(command, Number(seconds));
else serve();
