// `spawn` and `fork`.

import { addAbortListener } from "../events/abort.ts";
import { type Path, pathOf } from "../fs/arguments.ts";
import { checkArray, checkSignal } from "../internal/checks.ts";
import { abortError, coded } from "../internal/errors.ts";
import { ChildProcess } from "./child.ts";
import { checkFile, checkWord, childOf, type Options, wordsAndOptions } from "./options.ts";

interface ForkOptions extends Options {
  execPath?: string;
  execArgv?: string[];
  silent?: boolean;
}

function killAfter(child: ChildProcess, time: number, signal: number): void {
  const timer = setTimeout(() => child.kill(signal), time);
  child.once("exit", () => clearTimeout(timer)).once("close", () => clearTimeout(timer));
}

export function spawn(file: string, givenWords?: string[] | Options, givenOptions?: Options): ChildProcess {
  checkFile(file);
  const [words, options] = wordsAndOptions(givenWords, givenOptions);
  const { argv, environment, timeout, killSignal, ...rest } = childOf(file, words, options);
  const signal = checkSignal(options.signal, "options.signal");
  const child = new ChildProcess();
  child.spawn({ ...options, ...rest, args: argv, envPairs: environment });
  if (timeout > 0) killAfter(child, timeout, killSignal);
  const abort = (): unknown => child.kill(killSignal) && child.emit("error", abortError(signal));
  if (signal?.aborted) process.nextTick(abort);
  else if (signal) child.once("exit", addAbortListener(signal, abort)[Symbol.dispose]);
  return child;
}

function streamsOfFork({ stdio, silent }: ForkOptions): unknown[] {
  const each = typeof stdio === "string" ? stdio : silent ? "pipe" : "inherit";
  if (!Array.isArray(stdio)) return [each, each, each, "ipc"];
  if (stdio.includes("ipc")) return stdio;
  const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
  throw coded(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
}

export function fork(
  modulePath: Path,
  givenWords?: string[] | ForkOptions,
  givenOptions?: ForkOptions | null,
): ChildProcess {
  const path = pathOf(modulePath, "modulePath");
  const [words, options]: [string[], ForkOptions] = wordsAndOptions(givenWords, givenOptions ?? undefined);
  const program = checkWord(options.execPath || process.execPath, "options.execPath");
  const flags = checkArray(options.execArgv || process.execArgv, "options.execArgv") as string[];
  return spawn(program, [...flags, path, ...words], { ...options, shell: false, stdio: streamsOfFork(options) });
}
