// `net.Socket`. Old code inherits from it with `Socket.call(this)`, so its state is under symbols and not in private fields.

import { checkFunction, checkInt32, checkInteger, checkNumber } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, outOfRange, unsupported, wrongType, wrongValue } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { channel } from "../node/diagnostics_channel.ts";
import type { Done } from "../stream/base.ts";
import { type Duplexer, initializeDuplex } from "../stream/core/duplex.ts";
import { hideAccessors } from "../stream/core/setup.ts";
import type { Write } from "../stream/core/writing.ts";
import { Duplex } from "../stream/duplex.ts";
import { normalizeArguments, type Options } from "./arguments.ts";
import { type BlockList, checkBlockList } from "./block_list.ts";
import { Connection } from "./connection.ts";
import { Dialling } from "./dialling.ts";
import { socketClosed } from "./errors.ts";
import { OwnBuffer } from "./own_buffer.ts";
import { adoptTransport, TcpTransport } from "./tcp.ts";
import { type Address, attach, type Chunk, connected, type Transport } from "./transport.ts";

const CONNECTION: unique symbol = Symbol("connection");
const SETTINGS: unique symbol = Symbol("settings");
const DIALLING: unique symbol = Symbol("dialling");

/** The key of the method by which a socket tells its server that it has been destroyed. */
export const released: unique symbol = Symbol("released");

const LONGEST_TIMEOUT = 2 ** 31 - 1;

const newClients = channel("net.client.socket");

/** What the program has asked of the connection, which it may do before there is one. */
class Settings {
  isReferenced = true;
  noDelay = false;
  keepAlive = false;
  /** In seconds. */
  keepAliveDelay = 0;
  typeOfService: number | undefined;
  resetsOnClose = false;

  applyTo(transport: Transport): void {
    if (!this.isReferenced) transport.setReferenced(false);
    if (this.noDelay) transport.setNoDelay(true);
    if (this.keepAlive) transport.setKeepAlive(true, this.keepAliveDelay);
    if (this.typeOfService !== undefined && transport instanceof TcpTransport)
      transport.typeOfService = this.typeOfService;
  }
}

export function checkTimeout(time: unknown, name: string = "msecs"): number {
  if (typeof time !== "number") throw wrongType(name, "of type number", time);
  if (!(time >= 0 && time < Infinity)) throw outOfRange(name, "a non-negative finite number", time);
  if (time <= LONGEST_TIMEOUT) return time;
  const warning = `${time} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_TIMEOUT}.`;
  emitWarning(warning, "TimeoutOverflowWarning");
  return LONGEST_TIMEOUT;
}

function checkOptions(options: Options): void {
  for (const name of ["objectMode", "readableObjectMode", "writableObjectMode"]) {
    if (options[name]) throw wrongValue(`options.${name}`, options[name], "is not supported");
  }
  if (options.keepAliveInitialDelay !== undefined)
    checkNumber(options.keepAliveInitialDelay, "options.keepAliveInitialDelay");
  if (options.handle) throw unsupported("The option `handle` of a socket");
}

function initializeSocket(socket: SocketStream, given?: Options | number | null): void {
  const options = typeof given === "number" ? { fd: given } : (given ?? {});
  checkOptions(options);
  socket.connecting = false;
  socket._hadError = false;
  socket._host = null;
  socket.server = socket._server = null;
  socket.timeout = undefined;
  socket[CONNECTION] = new Connection(socket);
  socket[SETTINGS] = new Settings();
  socket[DIALLING] = undefined;
  const allowHalfOpen = Boolean(options.allowHalfOpen);
  initializeDuplex(socket, { ...options, allowHalfOpen, emitClose: false, autoDestroy: true, decodeStrings: false });
  if (options.noDelay) socket.setNoDelay(true);
  if (options.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
  if (options.typeOfService !== undefined) socket.setTypeOfService(options.typeOfService);
  if (options.blockList) socket.blockList = checkBlockList(options.blockList);
  if (options.onread) socket[CONNECTION].ownBuffer = OwnBuffer.of(socket, options.onread);
  if (options.pauseOnCreate) socket.readableFlowing = false;
  if (options.fd !== undefined) socket[attach](adoptTransport(checkInt32(options.fd, "fd", 0)));
}

export interface SocketStream extends InstanceType<typeof BareSocket> {}

const BareSocket = class Socket extends (Duplex as new (options?: unknown) => Duplexer) {
  declare connecting: boolean;
  declare timeout: number | undefined;
  declare blockList?: BlockList;
  declare autoSelectFamilyAttemptedAddresses?: string[];
  declare server: object | null;
  /** The server that counts it among its connections. */
  declare _server: { [released](): void } | null;
  declare _host: string | null;
  declare _hadError: boolean;
  declare [CONNECTION]: Connection;
  declare [SETTINGS]: Settings;
  declare [DIALLING]: Dialling | undefined;

  // Connecting and closing.

  connect(...values: unknown[]): this {
    const [options, callback] = normalizeArguments(values);
    if (newClients.hasSubscribers) newClients.publish({ socket: this });
    if (callback) this.once("connect", callback);
    if (options.port === undefined && (options.path ?? null) === null) {
      throw coded(TypeError, "ERR_MISSING_ARGS", 'The "options" or "port" or "path" argument must be specified');
    }
    if (this.destroyed) this._undestroy();
    this[DIALLING]?.cancel();
    this[CONNECTION].transport?.close(false);
    this[CONNECTION].transport = undefined;
    this.connecting = true;
    this[CONNECTION].noteUse();
    (this[DIALLING] = new Dialling(this, options)).start();
    return this;
  }

  [attach](transport: Transport): void {
    if (this.destroyed) return transport.close(false);
    this[CONNECTION].attach(transport);
    this[SETTINGS].applyTo(transport);
    if (!this.connecting) this[CONNECTION].begin();
  }

  [connected](): void {
    if (this.destroyed) return;
    this.connecting = false;
    this[DIALLING] = undefined;
    this[CONNECTION].noteUse();
    this.emit("connect");
    this.emit("ready");
    this[CONNECTION].begin();
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", () => this.destroy());
  }

  resetAndDestroy(): this {
    const { transport } = this[CONNECTION];
    if (this.connecting) return this.once("connect", () => this.resetAndDestroy());
    if (!transport) return this.destroy(socketClosed());
    if (!transport.localAddress()) throw coded(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
    this[SETTINGS].resetsOnClose = true;
    return this.destroy();
  }

  override _destroy(error: unknown, done: Done): void {
    const wasOpen = this.connecting || !this.pending;
    this.connecting = false;
    this[DIALLING]?.cancel();
    this[DIALLING] = undefined;
    this[CONNECTION].close(this[SETTINGS].resetsOnClose);
    this[SETTINGS].resetsOnClose = false;
    done(error);
    if (wasOpen) $Platform.later(() => this.emit("close", Boolean(error)));
    else process.nextTick(() => this.emit("close"));
    this._server?.[released]();
    this._server = null;
  }

  // The stream.

  override _read(): void {
    this[CONNECTION].startReading();
  }

  override pause(): this {
    if (this[CONNECTION].ownBuffer) this[CONNECTION].stopReading();
    return super.pause();
  }

  override resume(): this {
    if (this[CONNECTION].ownBuffer) process.nextTick(() => this.isPaused() || this._read());
    return super.resume();
  }

  override write(chunk: any, encoding?: string | Done | null, callback?: Done): boolean {
    const wasEndedByPeer = this._writableState.ending && this._readableState.endEmitted && !this.allowHalfOpen;
    if (!wasEndedByPeer) return super.write(chunk, encoding, callback);
    const error = Object.assign(new Error("This socket has been ended by the other party"), { code: "EPIPE" });
    const done = typeof encoding === "function" ? encoding : callback;
    if (typeof done === "function") process.nextTick(done, error);
    this.destroy(error);
    return false;
  }

  override _write(chunk: Chunk, encoding: string, done: Done): void {
    this[CONNECTION].write(chunk, encoding, done);
  }

  override _writev(writes: Write[], done: Done): void {
    this[CONNECTION].writeMany(writes, done);
  }

  override _final(done: Done): void {
    const { transport } = this[CONNECTION];
    if (this.connecting) this.once("connect", () => this._final(done));
    else if (transport) transport.shutDown(done);
    else done();
  }

  // Settings.

  setTimeout(time: number, callback?: Callback): this {
    if (this.destroyed) return this;
    this.timeout = time;
    const limit = checkTimeout(time);
    if (callback !== undefined) checkFunction(callback, "callback");
    this[CONNECTION].setIdleLimit(limit);
    if (callback === undefined) return this;
    return limit === 0 ? this.removeListener("timeout", callback) : this.once("timeout", callback);
  }

  _onTimeout(): void {
    this.emit("timeout");
  }

  /** Packages that wrap a socket call this to say that it is in use. */
  _unrefTimer(): void {
    this[CONNECTION].noteUse();
  }

  setNoDelay(noDelay: unknown = true): this {
    if (Boolean(noDelay) !== this[SETTINGS].noDelay) this[CONNECTION].transport?.setNoDelay(Boolean(noDelay));
    this[SETTINGS].noDelay = Boolean(noDelay);
    return this;
  }

  setKeepAlive(enable?: unknown, initialDelay = 0): this {
    const settings = this[SETTINGS];
    const delay = Math.max(Math.trunc(initialDelay / 1000) || 0, 0);
    if (Boolean(enable) === settings.keepAlive && delay === settings.keepAliveDelay) return this;
    settings.keepAlive = Boolean(enable);
    settings.keepAliveDelay = delay;
    this[CONNECTION].transport?.setKeepAlive(settings.keepAlive, delay);
    return this;
  }

  setTypeOfService(type: number): this {
    if (Number.isNaN(type)) throw wrongType("tos", "of type number", type);
    const { transport } = this[CONNECTION];
    this[SETTINGS].typeOfService = checkInteger(type, "tos", 0, 255);
    if (transport instanceof TcpTransport) transport.typeOfService = type;
    return this;
  }

  getTypeOfService(): number {
    const { transport } = this[CONNECTION];
    return transport instanceof TcpTransport ? transport.typeOfService : (this[SETTINGS].typeOfService ?? 0);
  }

  ref(): this {
    this[SETTINGS].isReferenced = true;
    this[CONNECTION].transport?.setReferenced(true);
    return this;
  }

  unref(): this {
    this[SETTINGS].isReferenced = false;
    this[CONNECTION].transport?.setReferenced(false);
    return this;
  }

  // What is known of it. Inspecting the prototype reads these too, and that has no connection.

  /** Packages ask whether there is one, and for its `fd`. */
  get _handle(): Transport | null {
    return this[CONNECTION]?.transport ?? null;
  }

  get _connecting(): boolean {
    return this.connecting;
  }

  get pending(): boolean {
    return this.connecting || !this._handle;
  }

  get readyState(): string {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  }

  get bufferSize(): number | undefined {
    return this.connecting || this._handle ? this.writableLength : undefined;
  }

  get bytesRead(): number {
    return this[CONNECTION]?.bytesRead;
  }

  get bytesWritten(): number {
    return this[CONNECTION]?.bytesWritten;
  }

  address(): Partial<Address> {
    return this._handle?.localAddress() ?? {};
  }

  get localAddress(): string | undefined {
    return this._handle?.localAddress()?.address;
  }

  get localFamily(): string | undefined {
    return this._handle?.localAddress()?.family;
  }

  get localPort(): number | undefined {
    return this._handle?.localAddress()?.port;
  }

  get remoteAddress(): string | undefined {
    return this[CONNECTION]?.remoteAddress?.address;
  }

  get remoteFamily(): string | undefined {
    return this[CONNECTION]?.remoteAddress?.family;
  }

  get remotePort(): number | undefined {
    return this[CONNECTION]?.remoteAddress?.port;
  }
};

export const Socket = callable(BareSocket, initializeSocket);
export type Socket = SocketStream;
hideAccessors(Socket.prototype);

export function connect(...values: unknown[]): Socket {
  const normal = normalizeArguments(values);
  const socket = new Socket(normal[0]);
  if (normal[0].timeout) socket.setTimeout(normal[0].timeout);
  return socket.connect(normal);
}
