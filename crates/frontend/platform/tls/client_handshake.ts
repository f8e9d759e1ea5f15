// The client's side of a handshake.

import { Bytes } from "../buffer/buffer.ts";
import { plainError } from "./errors.ts";
import { Handshake } from "./handshake.ts";
import { type Description, describeChain } from "./x509/description.ts";

/** What `connect` asks of the server. */
export interface Expectation {
  host: string;
  checkServerIdentity(host: string, certificate: Description): Error | undefined;
}

/** The runtime's sessions cannot be written out, so the bytes that a program holds only stand for one. */
const sessions = new WeakMap<object, object>();

function newToken(): Bytes {
  const token = new Bytes(32);
  $Hashes.fillRandomly(token);
  return token;
}

export class ClientHandshake extends Handshake {
  readonly isServer = false;
  /** A socket that the program has made by itself has none, and leaves checking the server to the program. */
  expectation: Expectation | undefined = undefined;
  /** The token of the session to resume, and later that of the latest one. */
  session: Uint8Array | undefined = undefined;
  #unannounced: Bytes[] = [];

  open(): object {
    const { servername } = this.socket;
    const session = this.session && sessions.get(this.session);
    return (this.connection = $Tls.connect(this.context.settings(), servername || undefined, this.protocols, session));
  }

  #errorOfIdentity({ host, checkServerIdentity }: Expectation): Error | undefined {
    const [leaf, ...others] = this.peerChain;
    return checkServerIdentity(host, describeChain(this.policy.trust.chainOf(leaf, others)));
  }

  /** A resumed session has the certificates of the first handshake, and they are checked again. */
  judgePeer(): boolean {
    const { expectation, socket } = this;
    const { rejectUnauthorized } = this.options;
    if (!expectation && !rejectUnauthorized) return true;
    const error = this.verifyError() ?? (expectation && this.#errorOfIdentity(expectation));
    if (expectation || error) this.record(error);
    if (!error || !rejectUnauthorized) return true;
    socket.destroy(error);
    return false;
  }

  announce(): void {
    this.#collectSessions();
    this.session ??= newToken();
    this.socket.secureConnecting = false;
    if (this.expectation) this.socket.emit("secureConnect");
    this.socket.emit("secure");
  }

  #collectSessions(): void {
    for (let session = $Tls.takeSession(this.connection!); session; session = $Tls.takeSession(this.connection!)) {
      const token = newToken();
      sessions.set(token, session);
      this.#unannounced.push(token);
      this.session = token;
    }
  }

  override announceSessions(): void {
    this.#collectSessions();
    for (const token of this.#unannounced.splice(0)) this.socket.emit("session", token);
  }

  interrupted(): void {
    const { path, host, port, localAddress } = this.options;
    const message = "Client network socket disconnected before secure TLS connection was established";
    this.socket._hadError = true;
    this.socket.destroy(plainError(message, "ECONNRESET", { path, host, port, localAddress }));
  }
}
