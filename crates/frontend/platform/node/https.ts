import { globalAgentOptions } from "../http/agent.ts";
import { ClientRequest, type Request } from "../http/request.ts";
import { SecureAgent } from "../http/secure_agent.ts";
import { type HttpServer, serve, serverMethods, serverOptionsOf } from "../http/server.ts";
import { type AgentLike, argumentsOf } from "../http/target.ts";
import { callable } from "../internal/classes.ts";
import type { StreamLike } from "../stream/base.ts";
import { Server as TlsServer } from "./tls.ts";

export { SecureAgent as Agent };

export const globalAgent: AgentLike = new SecureAgent(globalAgentOptions());

function handshakeFailed(this: HttpServer, error: unknown, socket: StreamLike): void {
  if (!this.emit("clientError", error, socket)) socket.destroy(error);
}

export const Server = callable(class Server extends TlsServer {}, (server, given: unknown, listener?: unknown) => {
  const options = serverOptionsOf(given);
  const protocols = options.ALPNProtocols || options.ALPNCallback ? {} : { ALPNProtocols: ["http/1.1"] };
  Reflect.apply(TlsServer, server, [{ noDelay: true, ...options, ...protocols }]);
  serve(server as unknown as HttpServer, "secureConnection", options, typeof given === "function" ? given : listener);
  server.on("tlsClientError", handshakeFailed);
});
Object.assign(Server.prototype, serverMethods(TlsServer.prototype));

export function createServer(options?: unknown, listener?: unknown): InstanceType<typeof Server> {
  return new Server(options, listener);
}

export function request(...given: unknown[]): Request {
  const [options, listener] = argumentsOf(given);
  options._defaultAgent = https.globalAgent;
  return new ClientRequest(options, listener);
}

export function get(url: unknown, options?: unknown, listener?: unknown): Request {
  return request(url, options, listener).end();
}

/** A program may replace its `globalAgent`. */
const https = { Agent: SecureAgent, globalAgent, Server, createServer, get, request };

export default https;
