// What the runtime offers to the platform alone. A name that starts with `$` is the built-in of the rest of that name.

type Callback = (...values: any[]) => unknown;
type Encoding = "utf8" | "utf16le" | "latin1" | "ascii" | "hex" | "base64" | "base64url";

declare const $Platform: {
  /** Gives the runtime what one of its own functions passes its calls on to. */
  provide(name: string, value: unknown): void;
  /** Makes a module of Node's from its named exports and what `require` gives. */
  module(name: string, named: object, whole: unknown): void;
  global(name: string, value: unknown): void;
  /** Gives an object members that throw when they are used. Each list has names with spaces between. */
  refuse(object: object, owner: string, functions: string, objects: string): void;
  /** In an executable: the variable that tells a child that it has been started in Node's place. */
  relaunchVariable(): string | undefined;
  /** The built-in class of an object, such as `Map` or `Proxy`, whatever its prototype says. */
  classOf(value: unknown): string | undefined;
  isConstructor(value: unknown): boolean;
  /** The own enumerable keys other than indexes. It does not take longer for the elements. */
  namedKeys(object: object): PropertyKey[];
  /** The variables that the text of a `.env` file assigns. */
  parseEnv(text: string): Record<string, string>;
  inspect(value: unknown, options: object): string;
  /** Colours the literal of a regular expression. The palette has each colour's starting code and then its ending one. */
  highlightPattern(literal: string, palette: (number | string)[]): string;
  /** The options that every inspection starts from, which the program may change. */
  inspectDefaults(): object;
  format(options: object, ...values: unknown[]): string;
  /** The methods of a console, which write to its `_stdout` and `_stderr`. */
  console(
    owner: object,
    settings: {
      /** Without it, each stream is asked. */
      hasColors: boolean | undefined;
      groupIndentation: number;
      stdoutOptions: object | undefined;
      stderrOptions: object | undefined;
      ignoresErrors: boolean;
    },
  ): Record<string, Callback>;
  /** Writes all of a chunk to standard output or standard error, or throws the system's error. */
  print(descriptor: number, chunk: string | Uint8Array): void;
  /** Has `process` emit a warning in the next tick, or prints it then if `process` is no emitter. */
  announceWarning(warning: Error): void;
  printWarning(warning: Error): void;
  /** How many timeouts and how many immediates keep the program alive. */
  awaitedTimers(): number[];
  /** The milliseconds that the event loop has spent waiting. */
  idleTime(): number;
  builtinModules(): string[];
  /** The `require` of a module that has this path. */
  requireOf(path: string): Callback;
  /** Runs a callback in the event loop's next round, as the end of input or output would. */
  later(callback: () => void): void;
  /** What each callback inherits from the code that schedules it. */
  frame(): Map<object, unknown> | undefined;
  /** Sets that, and gives what it was. */
  enterFrame(frame: Map<object, unknown> | undefined): Map<object, unknown> | undefined;
  /** Runs a callback once, when reading would not block. Until then the program stays alive, unless told not to. */
  whenReadable(descriptor: number, callback: (() => void) | undefined, keepsAlive?: boolean): void;
};

declare const $Bytes: {
  encode(text: string, encoding: Encoding): ArrayBuffer;
  decode(bytes: ArrayBufferView, encoding: Encoding, start?: number, end?: number): string;
  utf8Length(text: string): number;
  isUtf8(bytes: ArrayBufferView): boolean;
  compare(left: Uint8Array, right: Uint8Array): -1 | 0 | 1;
  find(bytes: Uint8Array, needle: Uint8Array, from: number, backwards: boolean): number;
};

/**
 * System calls. Each throws Node's error, and takes a descriptor where its name has an `f` form.
 * In a path, a byte that is not part of valid UTF-8 stands as the lone surrogate U+DC00 plus that byte.
 * With a callback as its receiver, a call runs on the pool, and gives that callback an error, or else `null` and its result.
 */
declare const $Files: {
  pathOfBytes(bytes: Uint8Array): string;
  bytesOfPath(path: string): ArrayBuffer;
  open(path: string, flags: number, mode: number): number;
  close(descriptor: number): void;
  /** A negative position stands for the descriptor's own. */
  read(descriptor: number, into: Uint8Array, position: number | bigint): number;
  readAll(descriptor: number): ArrayBuffer;
  write(descriptor: number, bytes: Uint8Array, position: number): number;
  ftruncate(descriptor: number, length: number): void;
  fsync(descriptor: number): void;
  fdatasync(descriptor: number): void;
  /** The fields of `Stats` in order, each time as seconds and then nanoseconds. */
  stat(file: string | number, followsLinks: boolean, areBig: false): number[];
  stat(file: string | number, followsLinks: boolean, areBig: true): bigint[];
  /** The fields of `StatFs` in order. */
  statfs(path: string, areBig: boolean): (number | bigint)[];
  access(path: string, mode: number): void;
  chmod(file: string | number, mode: number): void;
  chown(file: string | number, user: number, group: number, followsLinks: boolean): void;
  /** The times are in seconds. NaN leaves one as it is. */
  utime(file: string | number, accessed: number, modified: number, followsLinks: boolean): void;
  /** Each entry's name and then its `UV_DIRENT` type, sorted by name. */
  scandir(path: string): (string | number)[];
  /** The same, in the system's own order. */
  opendir(path: string): (string | number)[];
  mkdir(path: string, mode: number): void;
  mkdtemp(template: string): string;
  mkstemp(template: string): [path: string, descriptor: number];
  rmdir(path: string): void;
  unlink(path: string): void;
  rename(from: string, to: string): void;
  link(from: string, to: string): void;
  symlink(target: string, path: string): void;
  /** It takes the `COPYFILE` flags. */
  copyfile(from: string, to: string, flags: number): void;
  readlink(path: string): string;
  realpath(path: string): string;
  /** Blocks for some milliseconds. */
  sleep(time: number): void;
  /** Makes one of the `$Descriptors`, from which the events of `inotify` can be read. */
  openNotifier(): number;
  /** Gives the number that the events of a file will have. It is the same for each path of one file. */
  watch(notifier: number, path: string): number;
  unwatch(notifier: number, watch: number): void;
};

declare const $Machine: {
  /** The addresses of the network interfaces that are up. */
  addresses(): [
    name: string,
    ip: string,
    mask: string,
    mac: string,
    prefix: number,
    scope: number,
    isLoopback: boolean,
  ][];
  priority(process: number): number;
  setPriority(process: number, priority: number): void;
};

interface Command {
  file: string;
  argv: string[];
  /** Each as `NAME=value`. */
  environment: string[];
}

interface Child extends Command {
  cwd?: string;
  uid?: number;
  gid?: number;
  detached: boolean;
  /** By the child's descriptor: what it is, or the descriptor of this process that it shares. */
  streams: ("pipe" | "ignore" | number)[];
  input?: Uint8Array;
  /** In milliseconds, with 0 for none. */
  timeout: number;
  maxBuffer: number;
  killSignal: number;
}

declare const $System: {
  /** Each error number, with its code and its message. */
  errors(): [number, string, string][];
  /** The system's name, the host's name, the release, the version and the machine. */
  uname(): string[];
  /** The name, the home folder and the shell. */
  user(): string[];
  /** The real and effective user, the real and effective group, and the parent process. */
  ids(): number[];
  groups(): number[];
  /** Makes the system call of a name: `setuid`, `seteuid`, `setgid` or `setegid`. */
  setId(call: string, id: number): void;
  setGroups(ids: number[]): void;
  setTitle(title: string): void;
  /** The fields of `getrusage` in order, with times in microseconds. */
  usage(ofThread: boolean): number[];
  abort(): never;
  execve(command: Command): never;
  parallelism(): number;
  chdir(path: string): void;
  umask(mask: number): number;
  kill(process: number, signal: number): void;
  /** Calls back at each signal of a number or, with no callback, lets it have its usual effect. */
  onSignal(signal: number, callback: (() => void) | undefined): void;
  /** The columns and rows of a terminal, if the descriptor is one. */
  terminalSize(descriptor: number): number[] | undefined;
  setRawMode(descriptor: number, isRaw: boolean): void;
  /** Runs a child to its end. The output has an entry for each of its streams. */
  run(
    child: Child,
  ): [pid: number, status: number | null, signal: number | null, errno: number, ...output: (ArrayBuffer | null)[]];
  /** Starts a child. The notice, which can be read once the child has ended, and each pipe are `$Descriptors`. */
  spawn(child: Child): [pid: number, notice: number, ...pipes: (number | null)[]];
  /** Finds out how a child has ended, after which its number may be another process's. */
  reap(pid: number): [status: number | null, signal: number | null];
};

declare const $Hashes: {
  /** The state of a hash, if there is one of that name. */
  start(name: string): object | undefined;
  copy(state: object): object;
  update(state: object, bytes: ArrayBufferView): void;
  /** It leaves the state as it was. */
  digest(state: object, into: Uint8Array): void;
  size(state: object): number;
  blockSize(state: object): number;
  /** Adds further rounds of PBKDF2 to a block that has its first. The states are the two halves of the HMAC. */
  stretch(inner: object, outer: object, block: Uint8Array, rounds: number): void;
  /** Says whether the costs are valid. */
  scrypt(password: Uint8Array, salt: Uint8Array, into: Uint8Array, log2N: number, r: number, p: number): boolean;
  fillRandomly(bytes: ArrayBufferView): void;
};

declare const $Urls: {
  /** The host of a special URL in its normal form, if it is a valid domain or IP address. */
  host(text: string): string | undefined;
  /** A domain in ASCII or in Unicode. It is empty if the name is no valid domain. */
  domain(name: string, inUnicode: boolean): string;
};

declare const $Collation: {
  /** A function that compares two strings, and what the locale has made of the options. */
  comparison(
    tag: string,
    options: { sensitivity: string; ignorePunctuation: boolean | undefined },
  ): [
    compare: (left: unknown, right: unknown) => number,
    numeric: boolean,
    caseFirst: string,
    ignorePunctuation: boolean,
  ];
};

declare const $Zones: {
  /** How many seconds a zone, or the local one, is ahead at a time. */
  offset(zone: string | undefined, time: number): number | undefined;
  local(): string;
};

/** `internal/annex.ts` has the way to use it. */
declare const $Annex: {
  call(service: string, operation: PropertyKey, values: unknown[]): any;
  callSlowly(service: string, operation: PropertyKey, values: unknown[]): any;
  submit(service: string, operation: PropertyKey, values: unknown[], callback: Callback): void;
  /** How many bytes the program may have alive. */
  room(): number;
};

// The globals that the runtime has of its own.

interface Timer {
  ref(): this;
  unref(): this;
  [Symbol.dispose](): void;
}

declare function setTimeout(callback: Callback, delay?: number, ...values: unknown[]): Timer;
declare function setInterval(callback: Callback, delay?: number, ...values: unknown[]): Timer;
declare function setImmediate(callback: Callback, ...values: unknown[]): Timer;
declare function clearTimeout(timer: Timer | undefined): void;
declare function queueMicrotask(callback: () => void): void;
declare function structuredClone<T>(value: T): T;

// The same as the runtime made them, whatever the program has done to the globals since.
declare const $setTimeout: typeof setTimeout;
declare const $setInterval: typeof setInterval;
declare const $setImmediate: typeof setImmediate;
declare const $clearTimeout: typeof clearTimeout;
declare const $clearInterval: typeof clearTimeout;
declare const $clearImmediate: typeof clearTimeout;

declare const console: { error(...values: unknown[]): void };
declare const performance: { now(): number; timeOrigin: number };
declare const $performance: typeof performance;
declare const process: {
  argv: string[];
  execArgv: string[];
  execPath: string;
  env: Record<string, string | undefined>;
  pid: number;
  arch: string;
  platform: string;
  stdout: { write(chunk: string | Uint8Array): boolean };
  stderr: { write(chunk: string | Uint8Array): boolean };
  versions: { node: string };
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  emitWarning?: Callback;
  emit?(name: string, ...values: unknown[]): boolean;
  cwd(): string;
  nextTick(callback: Callback, ...values: unknown[]): void;
};

interface ErrorConstructor {
  captureStackTrace(error: object, above?: unknown): void;
}

declare const $TextCompiler: {
  /** Throws if a script is malformed. */
  check(text: string, file: string): void;
  run(text: string, file: string): any;
};
