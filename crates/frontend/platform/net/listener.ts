// A socket that listens, and accepts connections as they come.

import type { Coded } from "../internal/errors.ts";
import type { Options } from "./arguments.ts";
import { DescriptorTransport, READABLE } from "./descriptor.ts";
import { EINVAL, type Endpoint, listenError, socketError } from "./errors.ts";
import { isIP } from "./ip.ts";
import { addressOf, TcpTransport } from "./tcp.ts";
import type { Address, Transport } from "./transport.ts";

/** The most connections that one round of the event loop accepts, so that a crowd of them does not starve the others. */
const BATCH = 64;
/** How many milliseconds to leave connections in the system's queue when the process has no room for them. */
const REST = 50;
const SHORTAGES = ["EMFILE", "ENFILE", "ENOBUFS", "ENOMEM"];
/** The ways in which a connection may have failed before it is accepted, which are no fault of the server's. */
const LOSSES = ["ECONNABORTED", "EHOSTDOWN", "EHOSTUNREACH", "ENETDOWN", "ENETUNREACH", "ENONET", "EPERM", "EPROTO"];

const READABLE_BY_ALL = 0o444;
const WRITABLE_BY_ALL = 0o222;

export interface Acceptor {
  accepted(transport: Transport): void;
  failed(error: Error): void;
}

/** Opens a socket and sets it up. If that fails, it is closed again. */
function openWith(family: number, endpoint: Endpoint, setUp: (socket: number) => void): number {
  let socket = -1;
  try {
    socket = $Sockets.open(family);
    setUp(socket);
    return socket;
  } catch (error) {
    if (socket >= 0) $Descriptors.close(socket);
    throw listenError(error, endpoint);
  }
}

export class Listener {
  /** It is -1 once the socket is closed. */
  fd: number;
  readonly #isTcp: boolean;
  /** The path that it has made, if it has. */
  readonly #path: string | undefined;
  #acceptor!: Acceptor;
  #isReferenced = true;
  #rest: Timer | undefined;
  readonly #frame = $Platform.frame();

  private constructor(descriptor: number, isTcp: boolean, path?: string) {
    this.fd = descriptor;
    this.#isTcp = isTcp;
    this.#path = path;
  }

  /** With no address it listens on all, in IPv6 too if the machine has that. */
  static onPort(address: string | undefined, port: number, backlog: number, options: Options): Listener {
    if (address === undefined) {
      try {
        return Listener.onPort("::", port, backlog, options);
      } catch (error) {
        if ((error as Coded).code === "EADDRINUSE") throw error;
        return Listener.onPort("0.0.0.0", port, backlog, options);
      }
    }
    const family = isIP(address);
    const descriptor = openWith(family, { address, port }, (socket) => {
      $Sockets.setOption(socket, "reuseAddress", 1);
      if (options.reusePort === true) $Sockets.setOption(socket, "reusePort", 1);
      if (family === 6) $Sockets.setOption(socket, "ipv6Only", Number(options.ipv6Only === true));
      $Sockets.bind(socket, address, port);
      $Sockets.listen(socket, backlog);
    });
    return new Listener(descriptor, true);
  }

  static onPath(path: string, backlog: number, { readableAll, writableAll }: Options): Listener {
    const opened = (readableAll === true ? READABLE_BY_ALL : 0) | (writableAll === true ? WRITABLE_BY_ALL : 0);
    const descriptor = openWith(0, { address: path }, (socket) => {
      $Sockets.bind(socket, path, undefined);
      $Sockets.listen(socket, backlog);
      if (opened !== 0) $Files.chmod(path, $Files.stat(path, true, false)[1] | opened);
    });
    return new Listener(descriptor, false, path);
  }

  /** Takes over a socket that the process already has. */
  static onDescriptor(given: number, backlog: number): Listener {
    const kind = $Descriptors.kindOf(given);
    if (kind !== "TCP" && kind !== "PIPE") throw listenError(EINVAL);
    let descriptor = -1;
    try {
      descriptor = $Descriptors.adopt(given);
      $Sockets.listen(descriptor, backlog);
    } catch (error) {
      if (descriptor >= 0) $Descriptors.close(descriptor);
      throw listenError(error);
    }
    return new Listener(descriptor, kind === "TCP");
  }

  address(): Address | string | undefined {
    return this.#path ?? addressOf(this.fd, false);
  }

  start(acceptor: Acceptor): void {
    this.#acceptor = acceptor;
    this.#watch();
  }

  setReferenced(isReferenced: boolean): void {
    this.#isReferenced = isReferenced;
    this.#rest?.[isReferenced ? "ref" : "unref"]();
    this.#watch();
  }

  close(): void {
    $clearTimeout(this.#rest);
    try {
      // The path goes first, since once the socket is closed another server may take it.
      if (this.#path !== undefined && !this.#path.startsWith("\0")) $Files.unlink(this.#path);
    } catch {
      // The program has removed it already.
    }
    $Descriptors.close(this.fd);
    this.fd = -1;
  }

  #watch(): void {
    const outer = $Platform.enterFrame(this.#frame);
    $Descriptors.watch(this.fd, this.#rest ? 0 : READABLE, () => this.#acceptBatch(), this.#isReferenced);
    $Platform.enterFrame(outer);
  }

  /** Each connection after the first gets a task of its own, so that ticks and promises run between any two. */
  #acceptBatch(): void {
    const first = this.#accept();
    if (!first) return;
    for (let count = 1; count < BATCH; count++) {
      const next = this.#accept();
      if (!next) break;
      $Platform.later(() => (this.fd < 0 ? next.close(true) : this.#acceptor.accepted(next)));
    }
    this.#acceptor.accepted(first);
  }

  #accept(): Transport | undefined {
    try {
      const descriptor = $Sockets.accept(this.fd);
      return descriptor === undefined ? undefined : new (this.#isTcp ? TcpTransport : DescriptorTransport)(descriptor);
    } catch (error) {
      const { code } = error as Coded;
      if (LOSSES.includes(code)) return undefined;
      this.#takeRest();
      if (!SHORTAGES.includes(code)) process.nextTick(() => this.#acceptor.failed(socketError(error, "accept")));
      return undefined;
    }
  }

  /** The connection that cannot be accepted keeps the socket readable, so watching it meanwhile would spin. */
  #takeRest(): void {
    this.#rest = $setTimeout(() => {
      this.#rest = undefined;
      this.#watch();
    }, REST);
    this.setReferenced(this.#isReferenced);
  }
}
