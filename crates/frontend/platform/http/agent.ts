// `Agent`, which pools a client's connections.
//
// Packages subclass it and read its pools, so it has Node's fields: `sockets` are in use, `freeSockets` are kept for later,
// and `requests` wait for a socket. Each is by the name that `getName` gives the destination.

import { EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { checkNumber, checkOneOf } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { connect } from "../net/socket.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import { openWith } from "./dialling.ts";
import { addTo, enlist, optionsFor, type Pool, park, removeFrom, takeIdle, timeoutHintOf } from "./pool.ts";
import type { Request } from "./request.ts";
import type { AgentLike, RequestOptions } from "./target.ts";

/** The options that each waiting request was added with. */
const destinations = new WeakMap<Request, RequestOptions>();

export function initializeAgent(agent: HttpAgent, given?: RequestOptions): void {
  const options = Object.assign(Object.create(null), given);
  const { agentKeepAliveTimeoutBuffer: buffer, maxTotalSockets = Infinity } = options;
  initializeEmitter(agent);
  options.noDelay ??= true;
  // To a socket, a request's `path` would mean the file of a Unix socket.
  options.path = null;
  agent.options = options;
  agent.defaultPort = options.defaultPort || 80;
  agent.protocol = options.protocol || "http:";
  agent.requests = Object.create(null);
  agent.sockets = Object.create(null);
  agent.freeSockets = Object.create(null);
  agent.keepAliveMsecs = options.keepAliveMsecs || 1000;
  agent.keepAlive = options.keepAlive || false;
  agent.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  agent.maxFreeSockets = options.maxFreeSockets || 256;
  agent.scheduling = checkOneOf(options.scheduling || "lifo", "scheduling", ["fifo", "lifo"]);
  agent.maxTotalSockets = checkNumber(maxTotalSockets, "maxTotalSockets", 1);
  agent.totalSocketCount = 0;
  agent.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
  agent.on("free", (socket, destination) => reuse(agent, socket, destination));
}

function assign(agent: HttpAgent, request: Request, socket: StreamLike): void {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout(request.timeout);
}

function takeWaiting(agent: HttpAgent, name: string): Request | undefined {
  const request = agent.requests[name]?.shift();
  if (agent.requests[name]?.length === 0) delete agent.requests[name];
  return request;
}

/** Gives a socket that has become free to the next request, or else keeps or closes it. */
function reuse(agent: HttpAgent, socket: StreamLike, options: RequestOptions): void {
  if (!socket.writable) return void socket.destroy();
  const name = agent.getName(options);
  const next = takeWaiting(agent, name);
  if (next) {
    next.reusedSocket ||= Boolean(socket._httpMessage);
    return assign(agent, next, socket);
  }
  const idle = agent.freeSockets[name]?.length ?? 0;
  const hasRoom =
    idle < agent.maxFreeSockets &&
    idle + (agent.sockets[name]?.length ?? 0) <= agent.maxSockets &&
    agent.totalSocketCount <= agent.maxTotalSockets;
  // An idle socket must not take the place that a request for another destination waits for.
  const isInTheWay = agent.totalSocketCount >= agent.maxTotalSockets && Object.keys(agent.requests).length > 0;
  const isWanted = agent.keepAlive && socket._httpMessage?.shouldKeepAlive && hasRoom && !isInTheWay;
  if (!isWanted || !agent.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  agent.removeSocket(socket, options);
  park(agent, name, socket);
}

/** Opens a socket for the request that has waited longest, now that there is room. */
function serveWaiting(agent: HttpAgent, freedName: string): void {
  const hasRoom = (name: string): boolean => (agent.sockets[name]?.length ?? 0) < agent.maxSockets;
  const name = [freedName, ...Object.keys(agent.requests)].find(
    (each) => agent.requests[each]?.length && hasRoom(each),
  );
  if (name === undefined || agent.totalSocketCount >= agent.maxTotalSockets) return;
  const request = takeWaiting(agent, name)!;
  open(agent, request, destinations.get(request)!);
}

function open(agent: HttpAgent, request: Request, options: RequestOptions): void {
  agent.createSocket(request, options, (error, socket) => {
    if (!error) return assign(agent, request, socket);
    request.onSocket(socket, error);
    serveWaiting(agent, agent.getName(options));
  });
}

const Bare = class Agent extends EventEmitter {
  declare options: RequestOptions;
  declare defaultPort: number;
  declare protocol: string;
  declare requests: Pool<Request>;
  declare sockets: Pool<StreamLike>;
  declare freeSockets: Pool<StreamLike>;
  declare keepAlive: boolean;
  declare keepAliveMsecs: number;
  declare maxSockets: number;
  declare maxFreeSockets: number;
  declare maxTotalSockets: number;
  declare totalSocketCount: number;
  declare scheduling: string;
  declare agentKeepAliveTimeoutBuffer: number;

  getName({ host, port, localAddress, family, socketPath }: RequestOptions = {}): string {
    const name = `${host || "localhost"}:${port || ""}:${localAddress || ""}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ""}${socketPath ? `:${socketPath}` : ""}`;
  }

  addRequest(request: Request, given: RequestOptions | string, port?: number, localAddress?: string): void {
    const options = optionsFor(this, request, typeof given === "string" ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const socket = takeIdle(this, name);
    const busy = this.sockets[name]?.length ?? 0;
    if (socket) {
      this.reuseSocket(socket, request);
      assign(this, request, socket);
      addTo(this.sockets, name, socket);
    } else if (busy < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      open(this, request, options);
    } else {
      destinations.set(request, options);
      addTo(this.requests, name, request);
      if (busy < this.maxSockets) Object.values(this.freeSockets)[0]?.[0]?.destroy();
    }
  }

  createSocket(request: Request, given: RequestOptions, done: Done): void {
    const options = optionsFor(this, request, given);
    const name = this.getName(options);
    options._agentKey = name;
    options.encoding = null;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    openWith(
      (answer) => this.createConnection(options, answer),
      (error, socket) => {
        if (error) return done(error);
        enlist(this, name, socket, options);
        done(null, socket);
      },
    );
  }

  createConnection(...values: any[]): StreamLike {
    return connect(...values);
  }

  removeSocket(socket: StreamLike, options: RequestOptions): void {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    serveWaiting(this, name);
  }

  /** Prepares a socket for lying idle, and says whether it should. */
  keepSocketAlive(socket: StreamLike): boolean {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    const own = this.options.timeout || 0;
    const hinted = timeoutHintOf(socket._httpMessage?.res) - this.agentKeepAliveTimeoutBuffer;
    const timeout = Math.min(own, Math.max(hinted, 0));
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return hinted > 0;
  }

  reuseSocket(socket: StreamLike, request: Request): void {
    request.reusedSocket = true;
    socket.ref();
  }

  destroy(): void {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  }
};

export const Agent = Object.assign(callable(Bare, initializeAgent), { defaultMaxSockets: Infinity });

export type HttpAgent = InstanceType<typeof Bare>;

export function globalAgentOptions(): RequestOptions {
  const proxyEnv = process.env.NODE_USE_ENV_PROXY === "1" ? process.env : undefined;
  return { keepAlive: true, scheduling: "lifo", timeout: 5000, proxyEnv };
}

/** A program may replace it, by assigning to the module's `globalAgent`. */
export const globalAgents: { http: AgentLike } = { http: new Agent(globalAgentOptions()) };
