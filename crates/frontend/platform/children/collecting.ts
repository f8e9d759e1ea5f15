// `exec` and `execFile`, which collect a child's output and hand it over when the child has ended.

import { Buffer } from "../buffer/buffer.ts";
import { checkFunction, checkInteger, checkNumber, checkObject } from "../internal/checks.ts";
import { coded, systemError } from "../internal/errors.ts";
import type { Socket } from "../net/socket.ts";
import type { ChildProcess } from "./child.ts";
import { checkWord, type Options, signalOf } from "./options.ts";
import { spawn } from "./spawning.ts";

const DEFAULTS = { encoding: "utf8", timeout: 0, maxBuffer: 1024 * 1024, killSignal: "SIGTERM" };

/** What one of a child's streams has given, up to a limit in bytes. */
class Output {
  readonly #stream: Socket;
  readonly #chunks: any[] = [];
  #size = 0;

  constructor(stream: Socket, encoding: unknown, limit: number, onOverflow: () => void) {
    this.#stream = stream;
    if (Buffer.isEncoding(encoding)) stream.setEncoding(encoding as string);
    stream.on("data", (chunk: string | Uint8Array) => {
      const room = limit - this.#size;
      this.#size += Buffer.byteLength(chunk, stream.readableEncoding ?? undefined);
      this.#chunks.push(this.#size > limit ? chunk.slice(0, Math.max(room, 0)) : chunk);
      if (this.#size > limit) onOverflow();
    });
  }

  get whole(): string | Uint8Array {
    return this.#stream.readableEncoding ? this.#chunks.join("") : Buffer.concat(this.#chunks);
  }
}

function collect(child: ChildProcess, command: string, options: Options, callback: Callback | undefined): void {
  let failure: Error | undefined;
  let isOver = false;
  const closeOutput = (): void => {
    child.stdout!.destroy();
    child.stderr!.destroy();
  };
  const stop = (): void => {
    closeOutput();
    child.kill(options.killSignal ?? undefined);
  };
  const outputs = (["stdout", "stderr"] as const).map((name) => {
    const overflow = (): void => {
      failure = coded(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", `${name} maxBuffer length exceeded`);
      stop();
    };
    return new Output(child[name]!, options.encoding, options.maxBuffer ?? Infinity, overflow);
  });
  const timer = options.timeout ? setTimeout(stop, options.timeout) : undefined;
  const conclude = (status?: number | null, signal?: string | null): void => {
    if (isOver) return;
    isOver = true;
    clearTimeout(timer);
    const [stdout, stderr] = outputs.map((output) => output.whole);
    if (!failure && status !== 0) {
      const code = status && status < 0 ? systemError(status, "").code : status;
      failure = Object.assign(new Error(`Command failed: ${command}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    }
    callback?.(failure ? Object.assign(failure, { cmd: command }) : null, stdout, stderr);
  };
  child.on("close", conclude).on("error", (error: Error) => {
    failure = error;
    closeOutput();
    conclude();
  });
}

/** After the file come its words, options and a callback, any of which may be left out. */
export function execFile(file: string, ...values: any[]): ChildProcess {
  const isLeftOut = (value: unknown): boolean => value === undefined || value === null;
  const words: string[] = (Array.isArray(values[0]) || isLeftOut(values[0]) ? values.shift() : undefined) ?? [];
  const given = typeof values[0] === "function" ? {} : checkObject(values.shift() ?? {}, "options");
  const callback = isLeftOut(values[0]) ? undefined : checkFunction(values[0], "callback");
  const options: Options = { ...DEFAULTS, ...given };
  checkInteger(options.timeout ?? 0, "timeout");
  checkNumber(options.maxBuffer ?? 0, "options.maxBuffer", 0);
  signalOf(options.killSignal ?? DEFAULTS.killSignal);
  const { cwd, env, gid, uid, shell, signal, argv0 } = options;
  const child = spawn(file, words, { cwd, env, gid, uid, shell, signal, argv0 });
  collect(child, [file, ...words].join(" "), options, callback);
  return child;
}

export function exec(command: string, options?: Options | Callback, callback?: Callback): ChildProcess {
  if (typeof options === "function") return exec(command, {}, options);
  const shell = typeof options?.shell === "string" ? options.shell : true;
  return execFile(checkWord(command, "command"), { ...options, shell }, callback);
}

// With `promisify`, each gives both outputs, also on its error, and its promise has the child.
for (const start of [exec, execFile] as ((...values: any[]) => ChildProcess)[]) {
  const promised = (...values: unknown[]): Promise<unknown> => {
    const { promise, resolve, reject } = Promise.withResolvers();
    const settle: Callback = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: start(...values, settle) });
  };
  Object.defineProperty(promised, "name", { value: start.name });
  Object.defineProperty(start, Symbol.for("nodejs.util.promisify.custom"), { value: promised });
}
