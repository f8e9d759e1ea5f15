// An agent reuses a connection, or resumes its session, only for a request that trusts the same things.
import { once } from "node:events";
import https from "node:https";
import { text } from "node:stream/consumers";
import * as pem from "./tls_certificates/certificates.ts";

const server = https.createServer({ key: pem.key, cert: pem.server }, (request, response) => {
  const socket = request.socket as any;
  response.end(`${socket.alpnProtocol} ${socket.servername}, resumed ${socket.isSessionReused()}`);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address() as { port: number };
const trusting = { ca: pem.root, headers: { host: "localhost" } };

async function ask(title: string, options: object): Promise<void> {
  const request = https.get({ host: "127.0.0.1", port, ALPNProtocols: ["http/1.1"], ...options } as object);
  const outcome = await once(request, "response").then(([response]) => text(response), (error) => error.code);
  console.log(`${title}: ${outcome}, reused ${request.reusedSocket}`);
}

await ask("trusted", trusting);
await ask("again", { ...trusting, headers: { host: "localhost", connection: "close" } });
await ask("after closing", trusting);
await ask("tolerant", { headers: trusting.headers, rejectUnauthorized: false });
await ask("without the root", { headers: trusting.headers });
await ask("under another name", { ...trusting, headers: { host: "elsewhere" } });
await ask("with a check that passes", { ...trusting, checkServerIdentity() {} });
await ask("with one that fails", { ...trusting, checkServerIdentity: () => Object.assign(new Error(), { code: "PINNED" }) });
server.close();
