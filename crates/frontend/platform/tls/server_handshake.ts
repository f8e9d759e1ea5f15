// The server's side of a handshake.

import { checkFunction } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import { contextOf } from "./context.ts";
import type { Options } from "./credentials.ts";
import { Handshake } from "./handshake.ts";
import { protocolName, protocolsOf } from "./protocols.ts";
import type { TLSSocket } from "./socket.ts";
import type { SecureTransport } from "./transport.ts";

/** No client can offer an empty name, so a server with only this one refuses them all with the proper alert. */
const NO_PROTOCOL = [new Uint8Array()];

export function checkCallbacks({ SNICallback, ALPNCallback, ALPNProtocols }: Options): void {
  if (SNICallback) checkFunction(SNICallback, "options.SNICallback");
  if (ALPNCallback) checkFunction(ALPNCallback, "options.ALPNCallback");
  if (!ALPNCallback || !ALPNProtocols) return;
  const message = "The ALPNCallback and ALPNProtocols TLS options are mutually exclusive";
  throw coded(TypeError, "ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS", message);
}

export class ServerHandshake extends Handshake {
  readonly isServer = true;

  constructor(socket: TLSSocket, options: Options) {
    checkCallbacks(options);
    super(socket, options);
  }

  open(): object {
    return (this.connection = $Tls.listen());
  }

  override answerHello(transport: SecureTransport): void {
    const { socket } = this;
    const { name, protocols } = $Tls.hello(this.connection!);
    socket.servername = name ?? false;
    let isAnswered = false;
    const answer = (error?: unknown, context?: unknown): void => {
      if (isAnswered) error = coded(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
      isAnswered = true;
      if (error || socket.destroyed) return void socket.destroy(error);
      try {
        if (context) this.shown = contextOf(context);
        this.#accept(this.#protocolsFor(protocols));
      } catch (failure) {
        return void socket.destroy(failure);
      }
      transport.resume();
    };
    if (name && this.options.SNICallback) this.options.SNICallback.call(socket, name, answer);
    else answer();
  }

  #protocolsFor(offered: ArrayBuffer[]): Uint8Array[] {
    const { ALPNCallback } = this.options;
    if (!ALPNCallback || offered.length === 0) return this.protocols;
    const protocols = offered.map(protocolName);
    const chosen = ALPNCallback.call(this.socket, { servername: this.socket.servername, protocols });
    if (chosen === undefined) return NO_PROTOCOL;
    if (protocols.includes(chosen)) return protocolsOf([chosen]);
    const message = `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols (${protocols.join(", ")})`;
    throw coded(TypeError, "ERR_TLS_ALPN_CALLBACK_INVALID_RESULT", message);
  }

  #accept(protocols: Uint8Array[]): void {
    const { context, shown } = this;
    const { requestCert, rejectUnauthorized } = this.options;
    const authorities = (shown.ownTrust ?? context.ownTrust)?.certificates ?? [];
    const issuers = requestCert ? authorities.map((authority) => authority.subject.whole) : undefined;
    $Tls.accept(this.connection!, context.settings(shown), protocols, issuers, Boolean(rejectUnauthorized));
  }

  judgePeer(): boolean {
    if (!this.options.requestCert) return true;
    this.record(this.verifyError());
    if (this.socket.authorized || !this.options.rejectUnauthorized) return true;
    this.socket.destroy();
    return false;
  }

  announce(): void {
    this.socket.secureConnecting = false;
    this.socket.emit("secure");
  }

  interrupted(): void {
    this.socket.destroy();
  }
}
