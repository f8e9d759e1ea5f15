// What a socket decides during a handshake, and what it knows afterwards. Each side adds its own decisions.

import { Buffer } from "../buffer/buffer.ts";
import { type Context, contextOf, createSecureContext } from "./context.ts";
import type { Options } from "./credentials.ts";
import { protocolName, protocolsOf } from "./protocols.ts";
import type { TLSSocket } from "./socket.ts";
import type { SecureTransport } from "./transport.ts";
import { Certificate } from "./x509/certificate.ts";
import { checkReadable } from "./x509/description.ts";
import { type Policy, verifyChain } from "./x509/verification.ts";

export abstract class Handshake {
  abstract readonly isServer: boolean;
  readonly socket: TLSSocket;
  readonly options: Options;
  readonly context: Context;
  readonly protocols: Uint8Array[];
  /** The context whose certificate this end shows. */
  shown: Context;
  connection: object | undefined = undefined;
  agreement: Agreement | undefined = undefined;
  /** The certificates that the peer has sent. */
  peerChain: Certificate[] = [];

  constructor(socket: TLSSocket, options: Options) {
    this.socket = socket;
    this.options = options;
    this.context = this.shown = contextOf(options.secureContext || createSecureContext(options));
    this.protocols = protocolsOf(options.ALPNProtocols);
  }

  /** Makes the runtime's connection. */
  abstract open(): object;

  /** A server answers the client's hello, and then has the transport resume. */
  answerHello?(transport: SecureTransport): void;

  /** Says whether the peer is accepted. If it is not, the socket has been destroyed. */
  abstract judgePeer(): boolean;

  /** Tells the program that data can pass. */
  abstract announce(): void;

  /** The peer has hung up before the handshake's end. */
  abstract interrupted(): void;

  /** Only a client is given sessions. */
  announceSessions(): void {}

  /** The protocol's own part is over. It says whether data may pass. */
  conclude(): boolean {
    this.agreement = $Tls.agreement(this.connection!);
    const { protocol, chain } = this.agreement;
    try {
      this.peerChain = chain.map((raw) => checkReadable(new Certificate(new Uint8Array(raw))));
    } catch (malformed) {
      this.socket.destroy(malformed);
      return false;
    }
    this.socket.alpnProtocol = protocol ? protocolName(protocol) : false;
    this.socket.servername ||= false;
    this.socket._secureEstablished = true;
    return this.judgePeer();
  }

  announceSecrets(): void {
    const { socket } = this;
    const server = socket.server as TLSSocket | null;
    for (const line of $Tls.takeSecrets(this.connection!)) {
      if (socket.listenerCount("keylog") > 0) socket.emit("keylog", Buffer.from(line));
      if (server?.listenerCount("keylog")) server.emit("keylog", Buffer.from(line), socket);
    }
  }

  /** A socket that has been wrapped sees none of the traffic, and must not think itself idle. */
  noteTraffic(): void {
    this.socket._parent?._unrefTimer();
  }

  get policy(): Policy {
    return (this.shown.ownTrust ? this.shown : this.context).policy;
  }

  /** Why the peer's certificate is not trusted, unless it is. Packages call this as `socket.ssl.verifyError()`. */
  verifyError(): Error | null {
    try {
      return verifyChain(this.peerChain, this.policy, !this.isServer) ?? null;
    } catch (malformed) {
      // Verifying reads extensions that describing does not.
      return malformed as Error;
    }
  }

  /** Notes on the socket how the verification has gone. */
  record(error: Error | null | undefined): void {
    this.socket.authorized = !error;
    if (error) this.socket.authorizationError = (error as { code?: string }).code || error.message;
  }
}
