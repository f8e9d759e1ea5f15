// `TLSSocket`: a socket whose transport is TLS, over a connection of its own or over a stream that it wraps.

import { Bytes } from "../buffer/buffer.ts";
import { bytesOf, checkView } from "../buffer/encodings.ts";
import { checkInt32, checkInteger, checkString } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { Socket } from "../net/socket.ts";
import { attach, connected, type Transport } from "../net/transport.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import { hideAccessors } from "../stream/core/setup.ts";
import { ClientHandshake } from "./client_handshake.ts";
import { contextOf, createSecureContext, SecureContext } from "./context.ts";
import type { Options } from "./credentials.ts";
import type { Handshake } from "./handshake.ts";
import { ServerHandshake } from "./server_handshake.ts";
import { StreamTransport } from "./stream_transport.ts";
import { GROUPS, SUITES, type Suite } from "./suites.ts";
import { SecureTransport } from "./transport.ts";
import { type Description, describe, describeChain } from "./x509/description.ts";

export const HANDSHAKE: unique symbol = Symbol("handshake");
const WRAPPED: unique symbol = Symbol("wrapped");

/** The options that are a plain socket's. */
const SOCKET_OPTIONS = "blockList highWaterMark keepAlive keepAliveInitialDelay noDelay pauseOnCreate signal".split(
  " ",
);

const REFUSED_METHODS =
  "enableTrace getFinished getPeerFinished getPeerX509Certificate getSharedSigalgs getTLSTicket getX509Certificate renegotiate";

/** Until a socket has been handed to the program, nobody could listen for its errors. */
function reportEarlyError(this: TLSSocket, error: unknown): void {
  this.emit("_tlsError", error);
}

/** A socket with nothing under way gives up its transport, and so emits no more data. */
function transportOf(stream: StreamLike): Transport {
  const isIdle = stream instanceof Socket && stream.writableLength === 0 && !stream._readableState.ended;
  return (isIdle && stream.pause()._handle) || new StreamTransport(stream);
}

function wrap(socket: TLSSocket, stream: StreamLike): void {
  stream.on("error", (error: unknown) => socket.destroy(error));
  // A stream that has ended both ways closes by itself, while its last bytes may still wait here to be read.
  stream.on("close", () => (stream.readableEnded && stream.writableFinished) || socket.destroy());
  if (stream instanceof Socket) socket._parent = stream;
  if (!socket._parent?.pending) {
    socket[attach](transportOf(stream));
    return process.nextTick(() => socket._start());
  }
  socket.connecting = true;
  stream.once("connect", () => {
    socket[attach](transportOf(stream));
    socket[connected]();
  });
}

function initializeTlsSocket(socket: TLSSocket, stream?: StreamLike, given?: Options): void {
  const options = given ?? {};
  if (stream && (typeof stream.pause !== "function" || typeof stream.write !== "function")) {
    throw wrongType("socket", "an instance of Duplex", stream);
  }
  socket[HANDSHAKE] = new (options.isServer ? ServerHandshake : ClientHandshake)(socket, options);
  socket[WRAPPED] = stream;
  socket._parent = null;
  socket._secureEstablished = false;
  socket.secureConnecting = true;
  socket.servername = null;
  socket.alpnProtocol = null;
  socket.authorized = false;
  socket.authorizationError = null;
  socket.encrypted = true;
  const plain: Options = { allowHalfOpen: (stream ?? options).allowHalfOpen, onread: !stream && options.onread };
  for (const name of SOCKET_OPTIONS) plain[name] = options[name];
  Reflect.apply(Socket, socket, [plain]);
  socket.server = options.server;
  socket.on("error", reportEarlyError);
  if (options.session && !options.isServer) socket.setSession(options.session);
  if (stream) wrap(socket, stream);
}

function suiteOf(socket: TLSSocket): Suite | undefined {
  return SUITES.find((suite) => suite.code === socket.ssl?.agreement?.suite);
}

export interface TLSSocket extends InstanceType<typeof BareSocket> {}

const BareSocket = class TLSSocket extends (Socket as new (options?: unknown) => Socket) {
  declare encrypted: true;
  declare secureConnecting: boolean;
  declare servername: string | false | null;
  declare alpnProtocol: string | false | null;
  declare authorized: boolean;
  declare authorizationError: string | null;
  // Packages use these, and the methods with underscores, so they have Node's names.
  declare _parent: Socket | null;
  declare _secureEstablished: boolean;
  declare [HANDSHAKE]: Handshake;
  declare [WRAPPED]: StreamLike;

  get ssl(): Handshake | null {
    return this.destroyed ? null : this[HANDSHAKE];
  }

  override [attach](transport: Transport): void {
    super[attach](new SecureTransport(transport, this[HANDSHAKE]));
  }

  override [connected](): void {
    super[connected]();
    this._start();
  }

  _start(): void {
    const transport = this._handle;
    if (this.connecting || !(transport instanceof SecureTransport)) return;
    // The wrapped socket may have read the first records already.
    const records = this._parent?.readableLength ? this._parent.read() : undefined;
    transport.start(records ? bytesOf(records, this._parent!.readableEncoding, "data") : undefined);
  }

  _releaseControl(): void {
    this.off("error", reportEarlyError);
  }

  override _destroy(error: unknown, done: Done): void {
    super._destroy(error, done);
    this[WRAPPED]?.destroy();
  }

  setServername(name: string): void {
    checkString(name, "name");
    if (this[HANDSHAKE].isServer) {
      throw coded(Error, "ERR_TLS_SNI_FROM_SERVER", "Cannot issue SNI from a TLS server-side socket");
    }
    this.servername = name;
  }

  setKeyCert(context: Options): void {
    this[HANDSHAKE].shown = contextOf(context instanceof SecureContext ? context : createSecureContext(context));
  }

  setMaxSendFragment(size: number): boolean {
    const transport = this._handle;
    const isValid = checkInt32(size, "size") >= 512 && size <= 16384 && transport instanceof SecureTransport;
    if (isValid) transport.sliceLength = size;
    return isValid;
  }

  /** Renegotiation is never allowed anyway. */
  disableRenegotiation(): void {}

  setSession(session: Uint8Array): void {
    const handshake = this[HANDSHAKE];
    if (handshake instanceof ClientHandshake && typeof session === "object") handshake.session = session;
  }

  getSession(): Uint8Array | undefined {
    return this.ssl instanceof ClientHandshake ? this.ssl.session : undefined;
  }

  isSessionReused(): boolean | null {
    return this.ssl && Boolean(this.ssl.agreement?.isResumed);
  }

  getCertificate(): Description | null {
    const identity = this[HANDSHAKE].shown.identities[0] ?? this[HANDSHAKE].context.identities[0];
    return this.ssl && (identity ? describe(identity.leaf) : {});
  }

  getPeerCertificate(detailed?: boolean): Description | null {
    if (!this.ssl) return null;
    const [leaf, ...others] = this.ssl.peerChain;
    if (!leaf) return {};
    return detailed ? describeChain(this.ssl.policy.trust.chainOf(leaf, others)) : describe(leaf);
  }

  getCipher(): object | null | undefined {
    const suite = suiteOf(this);
    return this.ssl && suite && { name: suite.name, standardName: suite.standardName, version: suite.version };
  }

  getProtocol(): string | null {
    return this.ssl && (suiteOf(this)?.version ?? "TLSv1.3");
  }

  getEphemeralKeyInfo(): object | null {
    if (!this.ssl || this.ssl.isServer) return null;
    const group = GROUPS.find(({ code }) => code === this.ssl?.agreement?.group);
    return group ? { type: "ECDH", name: group.name, size: group.size } : {};
  }

  exportKeyingMaterial(length: number, label: string, context?: Uint8Array): Bytes {
    checkInteger(length, "length", 1, 2 ** 32 - 1);
    const labelBytes = bytesOf(checkString(label, "label"), "utf8", "label");
    const contextBytes = context === undefined ? undefined : checkView(context, "context");
    if (!this.ssl?.agreement) {
      throw coded(Error, "ERR_TLS_INVALID_STATE", "TLS socket connection must be securely established");
    }
    const material = new Bytes(length);
    $Tls.exportKey(this.ssl.connection!, material, labelBytes, contextBytes);
    return material;
  }
};

export const TLSSocket = callable(BareSocket, initializeTlsSocket);
hideAccessors(TLSSocket.prototype);
$Platform.refuse(TLSSocket.prototype, "TLSSocket.prototype", REFUSED_METHODS, "");
