import { present } from "../buffer/buffer.ts";
import { bytesOf } from "../buffer/encodings.ts";
import { type Path, pathOf } from "../fs/arguments.ts";
import { checkString } from "../internal/checks.ts";
import { systemError } from "../internal/errors.ts";
import { signalName, signalNumber } from "../internal/signals.ts";

type Stdio = string | number | { fd: number } | null | undefined;

interface Options {
  cwd?: Path;
  env?: Record<string, unknown>;
  input?: unknown;
  argv0?: string;
  stdio?: string | Stdio[];
  shell?: boolean | string;
  encoding?: string;
  timeout?: number;
  killSignal?: string | number;
  maxBuffer?: number;
}

interface Result {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: unknown[] | null;
  pid: number;
  stdout: any;
  stderr: any;
}

function streamOf(stdio: Stdio, descriptor: number): string | number {
  if (stdio === "inherit") return descriptor;
  return typeof stdio === "object" ? (stdio?.fd ?? "pipe") : (stdio ?? "pipe");
}

function argumentsOf(given: unknown, options: Options | undefined): [string[], Options] {
  return Array.isArray(given) ? [given.map(String), options ?? {}] : [[], given ?? options ?? {}];
}

export function spawnSync(file: string, given?: string[] | Options, settings?: Options): Result {
  let [list, options] = argumentsOf(given, settings);
  checkString(file, "file");
  if (options.shell) {
    list = ["-c", [file, ...list].join(" ")];
    file = options.shell === true ? "/bin/sh" : options.shell;
  }
  const { stdio, input, encoding, timeout = 0, maxBuffer = 1024 * 1024, killSignal = "SIGTERM" } = options;
  const streams = [0, 1, 2].map((at) => streamOf(Array.isArray(stdio) ? stdio[at] : stdio, at));
  const variables = Object.entries(options.env ?? process.env).filter(([, value]) => value !== undefined);
  const [pid, status, signal, errno, ...captured] = $System.run(
    file,
    [options.argv0 ?? file, ...list],
    variables.map(([name, value]) => `${name}=${value}`),
    options.cwd ? pathOf(options.cwd, "options.cwd") : undefined,
    input === undefined ? streams : streams.with(0, "pipe"),
    input === undefined ? undefined : bytesOf(input, encoding === "buffer" ? undefined : encoding, "options.input"),
    [timeout, maxBuffer, signalNumber(killSignal)],
  );
  const output = pid === 0 ? null : [null, ...captured.map((bytes) => bytes && present(bytes, encoding))];
  const result = {
    status,
    signal: signal === null ? null : signalName(signal),
    output,
    pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
  if (errno === 0) return result;
  const { code } = systemError(errno, "");
  const details = { errno, code, syscall: `spawnSync ${file}`, path: file, spawnargs: list };
  return { error: Object.assign(new Error(`spawnSync ${file} ${code}`), details), ...result };
}

function outputOf(command: string, options: Options, result: Result): unknown {
  if (options.stdio === undefined && result.stderr) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const message = `Command failed: ${command}${result.stderr?.length > 0 ? `\n${result.stderr}` : ""}`;
  throw Object.assign(result.error ?? new Error(message), result);
}

export function execFileSync(file: string, given?: string[] | Options, settings?: Options): unknown {
  const [list, options] = argumentsOf(given, settings);
  return outputOf([file, ...list].join(" "), options, spawnSync(file, list, options));
}

export function execSync(command: string, options?: Options): unknown {
  return execFileSync(checkString(command, "command"), [], { ...options, shell: options?.shell || true });
}
