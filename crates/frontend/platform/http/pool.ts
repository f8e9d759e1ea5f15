// The lists of an agent's sockets, and the watch that it keeps on each.

import { checkString } from "../internal/checks.ts";
import { unsupported } from "../internal/errors.ts";
import { isIP } from "../net/ip.ts";
import type { StreamLike } from "../stream/base.ts";
import type { HttpAgent } from "./agent.ts";
import type { Incoming } from "./incoming.ts";
import type { Request } from "./request.ts";
import type { RequestOptions } from "./target.ts";

/** A name whose list would be empty is left out. */
export type Pool<Item> = Record<string, Item[] | undefined>;

export function addTo<Item>(pool: Pool<Item>, name: string, item: Item): void {
  (pool[name] ??= []).push(item);
}

export function removeFrom<Item>(pool: Pool<Item>, name: string, item: Item): void {
  const items = pool[name] ?? [];
  const at = items.indexOf(item);
  if (at >= 0) items.splice(at, 1);
  if (items.length === 0) delete pool[name];
}

/** The name that the server is asked for in TLS. It is empty for an address, which may not be asked for. */
function serverNameOf(request: Request, host: string): string {
  const authority = request.getHeader("host");
  const [, bracketed, plain] = authority
    ? /^\[(.*?)\]|^([^:]*)/.exec(checkString(authority, "options.headers.host"))!
    : [];
  const name = bracketed ?? plain ?? host;
  return isIP(name) ? "" : name;
}

/** The options for a request's socket. The agent's own win over the request's. */
export function optionsFor(agent: HttpAgent, request: Request, given: RequestOptions): RequestOptions {
  const options = Object.assign(Object.create(null), given, agent.options);
  const scheme = agent.protocol === "https:" ? "https" : "http";
  if (options.proxyEnv?.[`${scheme}_proxy`] || options.proxyEnv?.[`${scheme.toUpperCase()}_PROXY`]) {
    throw unsupported("A proxy that is named in `proxyEnv` or by `NODE_USE_ENV_PROXY`");
  }
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== "") options.servername = serverNameOf(request, options.host);
  return options;
}

/** Counts a new socket as the agent's, until it closes or an upgrade takes it away. */
export function enlist(agent: HttpAgent, name: string, socket: StreamLike, options: RequestOptions): void {
  const freed = (): unknown => agent.emit("free", socket, options);
  const timedOut = (): unknown => agent.freeSockets[name]?.includes(socket) && socket.destroy();
  const left = (): void => {
    for (const [event, listener] of listeners) socket.removeListener(event, listener);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({ free: freed, close: left, timeout: timedOut, agentRemove: left });
  for (const [event, listener] of listeners) socket.on(event, listener);
  addTo(agent.sockets, name, socket);
  agent.totalSocketCount++;
}

/** Anything that happens to an idle socket spoils it. Bytes would be taken for the response to the next request. */
function discard(this: StreamLike): void {
  this.destroy();
  this.emit("agentRemove");
}

export function park(agent: HttpAgent, name: string, socket: StreamLike): void {
  socket.on("error", discard).on("data", discard);
  addTo(agent.freeSockets, name, socket);
}

export function takeIdle(agent: HttpAgent, name: string): StreamLike {
  const usable = agent.freeSockets[name]?.filter((socket) => !socket.destroyed && socket.writable);
  const socket = usable?.at(agent.scheduling === "fifo" ? 0 : -1);
  if (!socket) return undefined;
  removeFrom(agent.freeSockets, name, socket);
  return socket.removeListener("error", discard).removeListener("data", discard);
}

/** How many milliseconds the server has said that it keeps an idle connection. */
export function timeoutHintOf(response: Incoming | null | undefined): number {
  const seconds = /^timeout=(\d+)/.exec(`${response?.headers["keep-alive"]}`)?.[1];
  return seconds === undefined ? Infinity : 1000 * Number(seconds);
}
