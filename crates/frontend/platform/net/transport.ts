// What a `Socket` sits on: a connection that carries bytes both ways.
//
// The socket is the stream that programs see. Its transport is a descriptor of the system's, or a layer such as TLS over
// another stream. A subclass of `Socket` hands its own to `attach`. Neither side may call the other after `close`.

/** A string is in the encoding that comes with it. */
export type Chunk = string | Uint8Array;

/** The encodings that a transport is given strings in. The socket makes bytes of a string in any other. */
export type TextEncoding = "utf8" | "latin1";

export interface Address {
  address: string;
  family: "IPv4" | "IPv6";
  port: number;
}

/** What a transport reports to. It never does so from within one of its own methods, except `startReading`. */
export interface Receiver {
  /** The bytes are a `Buffer`, and are the receiver's to keep. */
  received(bytes: Uint8Array): void;
  /** The other end will send no more. */
  ended(): void;
  /** A write that had to wait has been passed on in full. */
  written(): void;
  /** Reading, or a write that had to wait, has failed. This destroys the socket. */
  failed(error: Error): void;
}

export interface Transport {
  /** How many bytes it has given to its receiver. */
  readonly bytesRead: number;
  /** How many bytes it has been given to write, whether or not they have left yet. */
  readonly bytesWritten: number;
  /** How many of those are still waiting. A socket whose backlog shrinks is not idle. */
  readonly backlog: number;

  /** It is called once, before any other method. */
  open(receiver: Receiver): void;
  /** Each of these two may be called when it would change nothing. */
  startReading(): void;
  stopReading(): void;
  /**
   * Says whether all of the chunk has been passed on. If not, the receiver's `written` or `failed` follows, and there is
   * no other write until then. It throws if it fails at once.
   */
  write(chunk: Chunk, encoding: TextEncoding): boolean;
  /** The same for several chunks, each of which is followed in the list by its encoding. */
  writeMany(chunks: Chunk[]): boolean;
  /** Tells the other end that no more will be written. No write is waiting when it is called. */
  shutDown(done: (error?: Error) => void): void;
  /** Lets go of the connection at once. With `resets`, TCP tells the other end that it has been cut. */
  close(resets: boolean): void;

  /** Only a connection of TCP has addresses. */
  localAddress(): Address | undefined;
  remoteAddress(): Address | undefined;
  /** Whether waiting for it keeps the program running, as it does at first. */
  setReferenced(isReferenced: boolean): void;
  setNoDelay(isOn: boolean): void;
  /** The delay is in seconds, with 0 for the system's own. */
  setKeepAlive(isOn: boolean, delay: number): void;
}

/** The key of the method by which a `Socket` is given its transport: `socket[attach](transport)`. */
export const attach: unique symbol = Symbol("attach");

/**
 * The key of the method that tells a `Socket` whose `connecting` is true that its transport is ready. The socket then emits
 * `connect` and `ready`, passes on the writes that have waited, and starts to read.
 */
export const connected: unique symbol = Symbol("connected");
