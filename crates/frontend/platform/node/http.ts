import { Agent, globalAgents } from "../http/agent.ts";
import { IncomingMessage } from "../http/incoming.ts";
import { websocketMask, websocketUnmask } from "../http/masking.ts";
import { OutgoingMessage } from "../http/outgoing.ts";
import { MAX_HEADER_SIZE } from "../http/parser.ts";
import { ClientRequest, type Request } from "../http/request.ts";
import { ServerResponse } from "../http/response.ts";
import { connectionListener, type HttpServer, serve, serverMethods, serverOptionsOf } from "../http/server.ts";
import { STATUS_CODES } from "../http/status.ts";
import { isValidHeaderName, isValidHeaderValue, validateHeaderName, validateHeaderValue } from "../http/syntax.ts";
import type { AgentLike } from "../http/target.ts";
import { checkInteger } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { unsupported } from "../internal/errors.ts";
import { linked } from "../internal/linked.ts";
import { Server as NetServer } from "../net/server.ts";

export { Agent, ClientRequest, IncomingMessage, OutgoingMessage, ServerResponse, STATUS_CODES };
export {
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
  websocketMask,
  websocketUnmask,
};
export { connectionListener as _connectionListener, MAX_HEADER_SIZE as maxHeaderSize };

export const METHODS: string[] = $Http.methods().sort();
export const globalAgent: AgentLike = globalAgents.http;

export const Server = callable(class Server extends NetServer {}, (server, given: unknown, listener?: unknown) => {
  const options = serverOptionsOf(given);
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  Reflect.apply(NetServer, server, [{ allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark }]);
  serve(server as unknown as HttpServer, "connection", options, typeof given === "function" ? given : listener);
});
Object.assign(Server.prototype, serverMethods(NetServer.prototype));

export function createServer(options?: unknown, listener?: unknown): InstanceType<typeof Server> {
  return new Server(options, listener);
}

export function request(url: unknown, options?: unknown, listener?: unknown): Request {
  return new ClientRequest(url, options, listener);
}

export function get(url: unknown, options?: unknown, listener?: unknown): Request {
  return request(url, options, listener).end();
}

/** Parsers are not pooled, so any limit is met. */
export function setMaxIdleHTTPParsers(most: unknown): void {
  checkInteger(most, "max", 1);
}

export function setGlobalProxyFromEnv(): never {
  throw unsupported("`http.setGlobalProxyFromEnv`");
}

export const WebSocket: unknown = linked("WebSocket");
export const CloseEvent: unknown = linked("CloseEvent");
export const MessageEvent: unknown = linked("MessageEvent");

export default {
  _connectionListener: connectionListener,
  METHODS,
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer,
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
  get,
  request,
  setMaxIdleHTTPParsers,
  setGlobalProxyFromEnv,
  websocketMask,
  websocketUnmask,
  maxHeaderSize: MAX_HEADER_SIZE,
  get globalAgent(): AgentLike {
    return globalAgents.http;
  },
  set globalAgent(agent: AgentLike) {
    globalAgents.http = agent;
  },
  get WebSocket(): unknown {
    return linked("WebSocket");
  },
  get CloseEvent(): unknown {
    return linked("CloseEvent");
  },
  get MessageEvent(): unknown {
    return linked("MessageEvent");
  },
};
