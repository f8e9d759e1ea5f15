// What the runtime offers for sockets and pipes. Each call throws Node's error if the system refuses it.

/** Descriptors that never block. The runtime owns them, and closes those that are left when the program is dropped. */
declare const $Descriptors: {
  /** What any descriptor of the process is. */
  kindOf(descriptor: number): "TCP" | "PIPE" | "UDP" | "TTY" | "FILE" | "UNKNOWN";
  /** Takes over a descriptor of the process, and gives the number to use for it. */
  adopt(descriptor: number): number;
  /** Calls back in each round in which the descriptor is ready. The events are 1 to read and 4 to write, or 0 to stop. */
  watch(descriptor: number, events: number, callback: (events: number) => void, keepsAlive: boolean): void;
  /** Gives `null` at the end, and `undefined` if there is nothing yet. */
  read(descriptor: number): ArrayBuffer | null | undefined;
  /** Gives the chunk's size in bytes if all of it has left, and else -1 minus the number of bytes that have. */
  write(descriptor: number, chunk: string | Uint8Array, encoding: "utf8" | "latin1"): number;
  /** The same in one call of the system. Each chunk is followed in the list by its encoding. */
  writeMany(descriptor: number, chunks: (string | Uint8Array)[]): number;
  shutDown(descriptor: number): void;
  /** Makes it fit to be one of a child's streams. */
  prepareToShare(descriptor: number): void;
  close(descriptor: number): void;
};

/** The options of a socket. A time is in seconds. */
type SocketOption =
  | "ipv6Only"
  | "keepAlive"
  | "keepAliveCount"
  | "keepAliveDelay"
  | "keepAliveInterval"
  | "linger"
  | "noDelay"
  | "reuseAddress"
  | "reusePort"
  | "typeOfService";

/** An address is an IP address with a port, or a path with none. */
declare const $Sockets: {
  /** Makes one of the `$Descriptors`, for a version of IP or, with 0, for a path. */
  open(family: number): number;
  bind(socket: number, address: string, port: number | undefined): void;
  listen(socket: number, backlog: number): void;
  accept(socket: number): number | undefined;
  /** It only starts to connect. Once the socket can be written, `checkConnected` throws if that has failed. */
  connect(socket: number, address: string, port: number | undefined): void;
  checkConnected(socket: number): void;
  address(socket: number, isRemote: boolean): [address: string, family: "IPv4" | "IPv6", port: number] | undefined;
  setOption(socket: number, option: SocketOption, value: number): void;
  typeOfService(socket: number): number;
  /** These two ask the system's resolver, on the pool. */
  lookup(name: string, family: number, hints: number, callback: (error: any, addresses: string[]) => void): void;
  lookupService(ip: string, port: number, callback: (error: any, names: [host: string, service: string]) => void): void;
};
