// `net.Server`. Old code inherits from it with `Server.call(this)`, so its state is under a symbol.

import { dns } from "../dns/module.ts";
import { addAbortListener } from "../events/abort.ts";
import { captureRejectionSymbol, EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { checkNumber, checkSignal } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, unsupported, wrongType, wrongValue } from "../internal/errors.ts";
import { channel } from "../node/diagnostics_channel.ts";
import { hideAccessors } from "../stream/core/setup.ts";
import { getDefaultHighWaterMark } from "../stream/core/side.ts";
import type { AbortSignal } from "../web/abort.ts";
import { checkPort, isPath, normalizeArguments, type Options } from "./arguments.ts";
import { type BlockList, checkBlockList } from "./block_list.ts";
import { isIP } from "./ip.ts";
import { Listener } from "./listener.ts";
import { released, Socket } from "./socket.ts";
import { type Address, attach, type Transport } from "./transport.ts";

const DEFAULT_BACKLOG = 511;

/** It counts the calls of `listen` and `close`, so that a call which has had to wait knows if it has been overtaken. */
const TURN: unique symbol = Symbol("turn");

const newConnections = channel("net.server.socket");
const listenStarts = channel("tracing:net.server.listen:asyncStart");
const listenEnds = channel("tracing:net.server.listen:asyncEnd");
const listenFailures = channel("tracing:net.server.listen:error");

/** The options may be left out. */
function initializeServer(server: Server, given?: Options | Callback | null, onConnection?: Callback): void {
  const isListener = typeof given === "function";
  if (!isListener && given !== undefined && typeof given !== "object")
    throw wrongType("options", "of type object", given);
  const options = isListener ? {} : (given ?? {});
  const { keepAliveInitialDelay: delay = 0, highWaterMark = -1 } = options;
  initializeEmitter(server, options);
  server[TURN] = 0;
  server._connections = 0;
  server._handle = null;
  server._unref = false;
  server.allowHalfOpen = options.allowHalfOpen || false;
  server.pauseOnConnect = Boolean(options.pauseOnConnect);
  server.noDelay = Boolean(options.noDelay);
  server.keepAlive = Boolean(options.keepAlive);
  server.keepAliveInitialDelay = Math.max(Math.trunc(checkNumber(delay, "options.keepAliveInitialDelay") / 1000), 0);
  server.highWaterMark =
    checkNumber(highWaterMark, "options.highWaterMark") < 0 ? getDefaultHighWaterMark(false) : highWaterMark;
  if (options.blockList) server.blockList = checkBlockList(options.blockList);
  const listener = isListener ? given : onConnection;
  if (typeof listener === "function") server.on("connection", listener as Callback);
}

/** The server is told a tick later how it has gone, so that the caller can still add listeners. */
function startListening(server: Server, open: () => Listener): void {
  let listener: Listener;
  try {
    listener = open();
  } catch (error) {
    return process.nextTick(failToListen, server, error);
  }
  server._handle = listener;
  listener.start({ accepted: (transport) => admit(server, transport), failed: (error) => server.emit("error", error) });
  if (server._unref) listener.setReferenced(false);
  if (listenEnds.hasSubscribers) listenEnds.publish({ server });
  process.nextTick(() => server._handle === listener && server.emit("listening"));
}

function failToListen(server: Server, error: unknown): void {
  if (listenFailures.hasSubscribers) listenFailures.publish({ server, error });
  server.emit("error", error);
}

function listenOnPort(server: Server, options: Options, backlog: number): void {
  const port = checkPort(options.port ?? 0, "options.port");
  const listenAt = (address: string | undefined): void => {
    startListening(server, () => Listener.onPort(address, port, backlog, options));
    const bound = server.address() as Address | null;
    if (bound) server._connectionKey = `${isIP(bound.address)}:${bound.address}:${port}`;
  };
  if (!options.host) return listenAt(undefined);
  const turn = server[TURN];
  dns.lookup(options.host, { all: true }, (error: Error | null, found: { address: string }[]) => {
    if (server[TURN] !== turn) return;
    if (error) return failToListen(server, error);
    // A link-local address cannot be bound without its interface, which the resolver does not give.
    listenAt((found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0]).address);
  });
}

function closeOnAbort(server: Server, signal: AbortSignal | undefined): void {
  if (!checkSignal(signal, "options.signal")) return;
  if (signal!.aborted) process.nextTick(() => server.close());
  else server.once("close", addAbortListener(signal!, () => server.close())[Symbol.dispose]);
}

function isBlocked({ blockList }: Server, transport: Transport): boolean {
  if (!blockList) return false;
  const remote = transport.remoteAddress();
  // A peer that has already gone has no address any more, yet what it has sent could still be read.
  return remote ? blockList.check(remote.address, remote.family) : transport.localAddress() !== undefined;
}

function drop(server: Server, transport: Transport): void {
  const local = transport.localAddress();
  const remote = transport.remoteAddress();
  transport.close(false);
  if (!local) return void server.emit("drop");
  server.emit("drop", {
    __proto__: null,
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: remote?.address,
    remotePort: remote?.port,
    remoteFamily: remote?.family,
  });
}

function admit(server: Server, transport: Transport): void {
  if (server._connections >= (server.maxConnections ?? Infinity)) return drop(server, transport);
  if (isBlocked(server, transport)) return transport.close(false);
  const socket = new Socket({
    allowHalfOpen: server.allowHalfOpen,
    pauseOnCreate: server.pauseOnConnect,
    highWaterMark: server.highWaterMark,
    noDelay: server.noDelay,
    keepAlive: server.keepAlive,
    keepAliveInitialDelay: server.keepAliveInitialDelay * 1000,
  });
  socket[attach](transport);
  socket.server = socket._server = server;
  server._connections++;
  server.emit("connection", socket);
  if (newConnections.hasSubscribers) newConnections.publish({ socket });
}

export interface Server extends InstanceType<typeof BareServer> {}

const BareServer = class Server extends EventEmitter {
  declare allowHalfOpen: boolean;
  declare pauseOnConnect: boolean;
  declare noDelay: boolean;
  declare keepAlive: boolean;
  /** In seconds. */
  declare keepAliveInitialDelay: number;
  declare highWaterMark: number;
  declare maxConnections?: number;
  declare blockList?: BlockList;
  // Packages read these, so they have Node's names.
  declare _connections: number;
  declare _connectionKey?: string;
  declare _handle: Listener | null;
  declare _unref: boolean;
  declare [TURN]: number;

  listen(...values: unknown[]): this {
    const [options, callback] = normalizeArguments(values);
    if (this._handle) {
      throw coded(Error, "ERR_SERVER_ALREADY_LISTEN", "Listen method has been called more than once without closing.");
    }
    if (listenStarts.hasSubscribers) listenStarts.publish({ server: this, options });
    if (callback) this.once("listening", callback);
    this[TURN]++;
    if (options._handle || options.handle) throw unsupported("Listening on the handle of another server or socket");
    closeOnAbort(this, options.signal);
    const { fd, port, path } = options;
    const backlog =
      options.backlog ||
      values
        .slice(1, 3)
        .map((it) => typeof it !== "function" && Number(it))
        .find(Boolean) ||
      DEFAULT_BACKLOG;
    const wantsAnyPort =
      values.length === 0 || typeof values[0] === "function" || ("port" in options && (port ?? null) === null);
    if (typeof fd === "number" && fd >= 0) startListening(this, () => Listener.onDescriptor(fd, backlog));
    else if (wantsAnyPort) listenOnPort(this, { ...options, port: 0 }, backlog);
    else if (typeof port === "number" || typeof port === "string") listenOnPort(this, options, backlog);
    else if (path && isPath(path)) startListening(this, () => Listener.onPath(path, backlog, options));
    else if ("port" in options || "path" in options) throw wrongValue("options", options);
    else throw wrongValue("options", options, 'must have the property "port" or "path"');
    return this;
  }

  get listening(): boolean {
    return Boolean(this._handle);
  }

  address(): Address | string | null {
    return this._handle?.address() ?? null;
  }

  getConnections(callback: Callback): this {
    process.nextTick(callback, null, this._connections);
    return this;
  }

  /** It stops listening at once, and emits `close` when its last connection has ended. */
  close(callback?: Callback): this {
    this[TURN]++;
    if (typeof callback === "function") {
      const refuse = (): unknown => callback(coded(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
      this.once("close", this._handle ? callback : refuse);
    }
    this._handle?.close();
    this._handle = null;
    this._emitCloseIfDrained();
    return this;
  }

  [released](): void {
    this._connections--;
    this._emitCloseIfDrained();
  }

  _emitCloseIfDrained(): void {
    if (!this._handle && this._connections === 0) process.nextTick(() => this.emit("close"));
  }

  ref(): this {
    this._unref = false;
    this._handle?.setReferenced(true);
    return this;
  }

  unref(): this {
    this._unref = true;
    this._handle?.setReferenced(false);
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  }

  override [captureRejectionSymbol](error: unknown, name: string | symbol, ...values: any[]): void {
    if (name === "connection") values[0].destroy(error);
    else this.emit("error", error);
  }
};

export const Server = callable(BareServer, initializeServer);
hideAccessors(Server.prototype);

export const createServer = (options?: Options | Callback, onConnection?: Callback): Server =>
  new Server(options, onConnection);
