// Adds to the runtime's `process` what most programs do without: events, streams and the rest of the system.

import { type Emitter, EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { checkString } from "../internal/checks.ts";
import { signalNumber, signals } from "../internal/signals.ts";
import { emitWarning } from "../internal/warnings.ts";
import { parseEnv } from "../util/environment.ts";
import { readFileSync } from "../fs/contents.ts";
import { becomeStream, ReadStream } from "./streams.ts";

const self: Emitter = Object.setPrototypeOf(process, Object.create(EventEmitter.prototype));
initializeEmitter(self);

self.on("newListener", (name) => {
  if (signals[name] && self.listenerCount(name) === 0)
    $System.onSignal(signals[name], () => self.emit(name, name, signals[name]));
});
self.on("removeListener", (name) => {
  if (signals[name] && self.listenerCount(name) === 0) $System.onSignal(signals[name], undefined);
});

becomeStream(process.stdout, 1);
becomeStream(process.stderr, 2);

let stdin: ReadStream | undefined;
Object.defineProperty(process, "stdin", {
  get: () => (stdin ??= new ReadStream(0)),
  enumerable: true,
  configurable: true,
});

Object.assign(process, {
  title: "node",
  ppid: $System.ids()[4],
  release: { name: "node" },
  features: {},
  config: { variables: {} },
  emitWarning,
  getuid: () => $System.ids()[0],
  geteuid: () => $System.ids()[1],
  getgid: () => $System.ids()[2],
  getegid: () => $System.ids()[3],
  chdir: (folder: string) => $System.chdir(checkString(folder, "directory")),
  cpuUsage(before = { user: 0, system: 0 }) {
    const [user, system] = $System.cpuTime();
    return { user: user - before.user, system: system - before.system };
  },
  umask(mask?: number | string): number {
    const old = $System.umask(typeof mask === "string" ? parseInt(mask, 8) : (mask ?? 0));
    if (mask === undefined) $System.umask(old);
    return old;
  },
  kill(pid: number, signal: string | number = "SIGTERM"): boolean {
    $System.kill(pid, signalNumber(signal));
    return true;
  },
  loadEnvFile(path = ".env"): void {
    for (const [name, value] of Object.entries(parseEnv(String(readFileSync(path))))) process.env[name] ??= value;
  },
});
