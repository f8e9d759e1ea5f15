// `tls.Server`, which shakes hands on each connection before the program sees it.

import { captureRejectionSymbol } from "../events/emitter.ts";
import { checkNumber, checkObject } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, unsupported, wrongType } from "../internal/errors.ts";
import { Server as NetServer } from "../net/server.ts";
import type { StreamLike } from "../stream/base.ts";
import { type Context, createSecureContext, SecureContext } from "./context.ts";
import type { Options } from "./credentials.ts";
import { plainError } from "./errors.ts";
import { convertALPNProtocols } from "./protocols.ts";
import { checkCallbacks } from "./server_handshake.ts";
import { TLSSocket } from "./socket.ts";

const HANDSHAKE_TIMEOUT = 120_000;

/** A server keeps no sessions, and staples no responses. */
const REFUSED_EVENTS = ["newSession", "resumeSession", "OCSPRequest"];

const CALLBACKS: unique symbol = Symbol("callbacks");
const PATIENCE: unique symbol = Symbol("patience");

function refuseListener(name: string): void {
  if (REFUSED_EVENTS.includes(name)) throw unsupported(`A TLS server's \`${name}\` event`);
}

function secure(this: Server, stream: StreamLike): void {
  const socket = new TLSSocket(stream, {
    ...this[CALLBACKS],
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    pauseOnCreate: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
  });
  const giveUp = (): void => void socket.destroy(coded(Error, "ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout"));
  const timer = this[PATIENCE] > 0 ? $setTimeout(giveUp, this[PATIENCE]).unref() : undefined;
  const stopWatching = (): void => {
    $clearTimeout(timer);
    socket.off("_tlsError", failed).off("close", hungUp);
  };
  const failed = (error: unknown): void => {
    stopWatching();
    this.emit("tlsClientError", error, socket);
  };
  const hungUp = (): void => failed(plainError("socket hang up", "ECONNRESET"));
  socket.on("_tlsError", failed).on("close", hungUp);
  socket.once("secure", () => {
    stopWatching();
    socket._releaseControl();
    this.emit("secureConnection", socket);
  });
}

function initializeServer(server: Server, given?: unknown, onSecureConnection?: unknown): void {
  const isListener = typeof given === "function";
  const options = isListener ? {} : checkObject(given ?? {}, "options");
  checkCallbacks(options);
  const byName = (name: string, answer: Callback): unknown =>
    answer(null, server._contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
  server[CALLBACKS] = { SNICallback: options.SNICallback || byName, ALPNCallback: options.ALPNCallback };
  server[PATIENCE] = checkNumber(options.handshakeTimeout || HANDSHAKE_TIMEOUT, "options.handshakeTimeout");
  server._contexts = [];
  server.requestCert = options.requestCert === true;
  server.rejectUnauthorized = options.rejectUnauthorized !== false;
  convertALPNProtocols(options.ALPNProtocols, server);
  server.setSecureContext(options);
  Reflect.apply(NetServer, server, [options, secure]);
  server.on("newListener", refuseListener);
  const listener = isListener ? given : onSecureConnection;
  if (listener) server.on("secureConnection", listener as Callback);
}

export interface Server extends InstanceType<typeof BareServer> {}

const BareServer = class Server extends (NetServer as new (options?: unknown) => NetServer) {
  declare requestCert: boolean;
  declare rejectUnauthorized: boolean;
  declare ALPNProtocols?: Uint8Array;
  // Packages read these, so they have Node's names.
  declare _sharedCreds: { context: Context };
  declare _contexts: [RegExp, Context][];
  declare [CALLBACKS]: Options;
  declare [PATIENCE]: number;

  setSecureContext(options: Options): void {
    const { honorCipherOrder = true } = checkObject(options, "options");
    const created = createSecureContext({ ...options, honorCipherOrder });
    // This refuses versions and ciphers that are not supported, before any client comes.
    created.context.settings();
    this._sharedCreds = created;
  }

  /** A star in the name stands for any part of one label. */
  addContext(servername: string, context: Options): void {
    if (!servername) {
      throw coded(Error, "ERR_TLS_REQUIRED_SERVER_NAME", '"servername" is required parameter for Server.addContext');
    }
    const pattern = new RegExp(`^${servername.split("*").map(RegExp.escape).join("[^.]*")}$`, "i");
    this._contexts.push([pattern, (context instanceof SecureContext ? context : createSecureContext(context)).context]);
  }

  getTicketKeys(): never {
    throw unsupported("Reading a TLS server's ticket keys");
  }

  setTicketKeys(keys: unknown): never {
    if (!ArrayBuffer.isView(keys)) throw wrongType("buffer", "an instance of Buffer, TypedArray, or DataView", keys);
    if (keys.byteLength === 48) throw unsupported("Setting a TLS server's ticket keys");
    throw coded(Error, "ERR_INTERNAL_ASSERTION", "Session ticket keys must be a 48-byte buffer");
  }

  override [captureRejectionSymbol](error: unknown, name: string | symbol, ...values: any[]): void {
    if (name === "secureConnection") values[0].destroy(error);
    else super[captureRejectionSymbol](error, name, ...values);
  }
};

export const Server = callable(BareServer, initializeServer);

export const createServer = (options?: unknown, listener?: unknown): Server => new Server(options, listener);
