// The runtime's channels between threads, and its workers.

/** A packed value with what has been transferred along with it, or else what a worker has written to one of its outputs. */
type Letter = [packed: object, moved: unknown[][]] | ArrayBuffer;

/** A port is gone once it has been released, or packed, which moves it into the message. */
declare const $Ports: {
  pair(): [object, object];
  /** A port whose letters go to all the others of the same name. */
  join(name: string): object;
  pack(value: unknown): object;
  unpack(packed: object): unknown;
  post(port: object, packed: object, moved: unknown[][]): void;
  receive(port: object): Letter | undefined;
  /** Whether it has no letters, and will get no more. */
  isSpent(port: object): boolean;
  arePeers(one: object, other: object): boolean;
  /** Calls back whenever a letter has come or the channel has closed, and after each `receive` that leaves more to find. */
  watch(port: object, callback: () => void, keepsAlive: boolean): void;
  /** Lets no more letters pass either way. */
  close(port: object): void;
  release(port: object): void;
};

declare const $Threads: {
  /** The variables are names and values in turn. The last port is closed when the worker has ended. */
  start(
    port: object,
    stdout: object | undefined,
    stderr: object | undefined,
    variables: string[],
    heapLimit: number,
  ): [worker: object, id: number, ending: object];
  stop(worker: object): void;
  /** Gives the exit status, which is negative if the heap has reached its limit. */
  join(worker: object): number;
  /** In a worker: its number, and the port that it was started with. */
  workplace(): [id: number, port: object] | undefined;
};
