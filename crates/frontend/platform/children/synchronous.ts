// Running a child to its end before going on.

import { present } from "../buffer/buffer.ts";
import { bytesOf } from "../buffer/encodings.ts";
import { checkNumber } from "../internal/checks.ts";
import { coded, systemError } from "../internal/errors.ts";
import { signalName } from "../internal/signals.ts";
import { checkFile, checkWord, childOf, type Options, wordsAndOptions } from "./options.ts";
import { wiringsOf } from "./wiring.ts";

interface Result {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: unknown[] | null;
  pid: number;
  stdout: any;
  stderr: any;
}

function run(file: string, words: string[], options: Options): Result {
  const { input, encoding, maxBuffer = 1024 * 1024 } = options;
  const isBytes = typeof input !== "string" || encoding === "buffer";
  const child = {
    ...childOf(file, words, options),
    // As on Node, 0 is no limit.
    maxBuffer: checkNumber(maxBuffer ?? 0, "options.maxBuffer", 0) || Infinity,
    input: input ? bytesOf(input, isBytes ? undefined : encoding, "options.stdio[0]") : undefined,
  };
  const wirings = wiringsOf(options.stdio || "pipe");
  if (wirings.includes("ipc")) throw coded(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  const [pid, status, signal, errno, ...captured] = $System.run({ ...child, streams: wirings as Child["streams"] });
  const output = pid === 0 ? null : captured.map((bytes) => bytes && present(bytes, options.encoding));
  const name = signal === null ? null : signalName(signal);
  const result = { status, signal: name, output, pid, stdout: output?.[1], stderr: output?.[2] };
  if (errno === 0) return result;
  const { code } = systemError(errno, "");
  const syscall = `spawnSync ${child.file}`;
  const details = { errno, code, syscall, path: child.file, spawnargs: child.argv.slice(1) };
  return { error: Object.assign(new Error(`${syscall} ${code}`), details), ...result };
}

/** Runs a command for its output, and throws unless it succeeds. */
function outputOf(file: string, words: string[], options: Options): unknown {
  const result = run(file, words, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const command = [options.argv0 || file, ...words].join(" ");
  const message = `Command failed: ${command}${result.stderr?.length > 0 ? `\n${result.stderr}` : ""}`;
  throw Object.assign(result.error ?? new Error(message), result);
}

export function spawnSync(file: string, words?: string[] | Options, options?: Options): Result {
  return run(checkFile(file), ...wordsAndOptions(words, options));
}

export function execFileSync(file: string, words?: string[] | Options, options?: Options | null): unknown {
  return outputOf(checkFile(file), ...wordsAndOptions(words, options ?? undefined));
}

export function execSync(command: string, options?: Options): unknown {
  const shell = typeof options?.shell === "string" ? options.shell : true;
  return outputOf(checkFile(checkWord(command, "command")), [], { ...options, shell });
}
