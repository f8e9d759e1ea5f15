// `ChildProcess`: a child that runs while this program goes on.

import { EventEmitter } from "../events/emitter.ts";
import { checkArray, checkObject, checkOneOf, checkString } from "../internal/checks.ts";
import type { Coded } from "../internal/errors.ts";
import { signalName, signals } from "../internal/signals.ts";
import { DescriptorTransport, READABLE } from "../net/descriptor.ts";
import { socketError } from "../net/errors.ts";
import { Socket } from "../net/socket.ts";
import { attach } from "../net/transport.ts";
import { Channel, checkFormat, DESCRIPTOR_VARIABLE, FORMAT_VARIABLE } from "./channel.ts";
import { signalOf } from "./options.ts";
import { type Wiring, wiringsOf } from "./wiring.ts";

/** The failures to start that are emitted. Any other is a mistake of the program's, and is thrown. */
const MISHAPS = ["EACCES", "EAGAIN", "EMFILE", "ENFILE", "ENOENT"];

/** The streams that have been given to another child to read. This process must take nothing from them. */
const lent = new WeakSet<object>();

function lend(stream: unknown): void {
  if (!(stream instanceof Socket) || !stream.readable) return;
  lent.add(stream);
  stream.pause();
  stream._handle?.stopReading();
  stream._readableState.reading = false;
}

/** The stream of a child that has failed to start has no descriptor. It holds writes back until it is destroyed. */
function streamOn(descriptor: number | null | undefined, isInput: boolean): Socket {
  const stream = new Socket({ readable: !isInput });
  if (typeof descriptor === "number") stream[attach](new DescriptorTransport(descriptor));
  else if (isInput) stream.connecting = true;
  else stream.push(null);
  return stream;
}

export class ChildProcess extends EventEmitter {
  connected = false;
  signalCode: string | null = null;
  exitCode: number | null = null;
  killed = false;
  spawnfile: string | null = null;
  declare spawnargs: string[];
  declare pid: number | undefined;
  declare stdin: Socket | null;
  declare stdout: Socket | null;
  declare stderr: Socket | null;
  declare stdio: (Socket | null)[];
  /** The descriptor that becomes readable when the child ends. It is -1 unless the child is running. */
  #notice = -1;
  /** How many things must yet end before `close`: the child, each stream of its output, and its channel. */
  #open = 1;
  #frame: Map<object, unknown> | undefined;

  /** Its options have Node's names, since tools that trace children wrap this method. */
  spawn(options: object): void {
    const {
      file,
      args = [],
      envPairs = [],
      stdio,
      serialization,
      cwd,
      uid,
      gid,
      detached,
    } = checkObject(options, "options");
    const wirings = wiringsOf(stdio || "pipe");
    const channel = wirings.indexOf("ipc");
    checkOneOf(serialization, "options.serialization", [undefined, "json", "advanced"]);
    if (channel >= 0) checkFormat(serialization);
    const ofChannel = channel < 0 ? [] : [`${DESCRIPTOR_VARIABLE}=${channel}`, `${FORMAT_VARIABLE}=json`];
    const environment = [...(checkArray(envPairs, "options.envPairs") as string[]), ...ofChannel];
    this.spawnfile = checkString(file, "options.file");
    this.spawnargs = checkArray(args, "options.args") as string[];
    const streams = wirings.map((wiring) => (wiring === "ipc" ? "pipe" : wiring));
    const limits = { timeout: 0, maxBuffer: Infinity, killSignal: signals.SIGTERM };
    const pipes = this.#start({
      file,
      argv: args,
      environment,
      cwd: cwd || undefined,
      uid,
      gid,
      detached,
      streams,
      ...limits,
    });
    if (Array.isArray(stdio)) stdio.forEach(lend);
    this.#connect(wirings, pipes);
  }

  /** Gives this process's end of each pipe, or nothing if the child has failed to start. */
  #start(child: Child): (number | null)[] {
    try {
      const [pid, notice, ...pipes] = $System.spawn(child);
      this.pid = pid;
      this.#notice = notice;
      this.#frame = $Platform.frame();
      this.ref();
      process.nextTick(() => this.emit("spawn"));
      return pipes;
    } catch (cause) {
      if (!MISHAPS.includes((cause as Coded).code)) throw socketError(cause, "spawn");
      const error = Object.assign(socketError(cause, `spawn ${child.file}`), {
        path: child.file,
        spawnargs: child.argv.slice(1),
      });
      process.nextTick(() => this.#end(error.errno as number, null, error));
      return [];
    }
  }

  #connect(wirings: Wiring[], pipes: (number | null)[]): void {
    this.stdio = wirings.map((wiring, at) => (wiring === "pipe" ? streamOn(pipes[at], at === 0) : null));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    for (const stream of this.stdio.slice(1)) stream?.once("close", this.#awaitCall());
    const channel = pipes[wirings.indexOf("ipc")];
    if (typeof channel === "number") new Channel(this, channel, this.#awaitCall());
  }

  /** Holds `close` back until the function that it gives has been called. */
  #awaitCall(): () => void {
    this.#open++;
    return () => this.#noteClosed();
  }

  #noteClosed(): void {
    if (--this.#open === 0) this.emit("close", this.exitCode, this.signalCode);
  }

  #watch(keepsAlive: boolean): void {
    if (this.#notice < 0) return;
    const outer = $Platform.enterFrame(this.#frame);
    $Descriptors.watch(this.#notice, READABLE, () => this.#reap(), keepsAlive);
    $Platform.enterFrame(outer);
  }

  #reap(): void {
    $Descriptors.close(this.#notice);
    this.#notice = -1;
    const [status, signal] = $System.reap(this.pid!);
    // As on Node, the output that has come in the same round is emitted first.
    $Platform.later(() => this.#end(status, signal === null ? null : signalName(signal)));
  }

  #end(status: number | null, signal: string | null, failure?: Error): void {
    this.exitCode = status;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (failure) this.emit("error", failure);
    else this.emit("exit", status, signal);
    // Output that nothing reads must be drained, or its stream would never close.
    process.nextTick(() => {
      for (const stream of this.stdio) {
        if (stream?.readable && !lent.has(stream)) stream.resume();
      }
    });
    this.#noteClosed();
  }

  /** Says whether the signal has been sent. */
  kill(signal: string | number = "SIGTERM"): boolean {
    const number = signal === 0 ? 0 : signalOf(signal);
    if (this.#notice < 0) return false;
    try {
      $System.kill(this.pid!, number);
    } catch (error) {
      this.emit("error", socketError(error, "kill"));
      return false;
    }
    this.killed = true;
    return true;
  }

  ref(): void {
    this.#watch(true);
  }

  unref(): void {
    this.#watch(false);
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill();
  }
}
