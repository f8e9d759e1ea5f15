// The arguments of the calls that start a child. All are checked before anything runs.

import { type Path, pathOf } from "../fs/arguments.ts";
import { checkBoolean, checkInt32, checkInteger, checkObject, checkString } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { signalName, signals, unknownSignal } from "../internal/signals.ts";
import { emitWarning } from "../internal/warnings.ts";
import type { AbortSignal } from "../web/abort.ts";

export interface Options {
  cwd?: Path;
  env?: Record<string, unknown>;
  input?: unknown;
  argv0?: string;
  stdio?: unknown;
  shell?: boolean | string;
  encoding?: string;
  uid?: number;
  gid?: number;
  detached?: boolean;
  timeout?: number;
  killSignal?: string | number;
  maxBuffer?: number;
  signal?: AbortSignal;
  serialization?: string;
  windowsHide?: boolean;
  windowsVerbatimArguments?: boolean;
}

const isGiven = <T>(value: T): value is NonNullable<T> => value !== undefined && value !== null;

/** A text that C can take. */
export function checkWord(value: unknown, name: string): string {
  const text = checkString(value, name);
  if (text.includes("\0")) throw wrongValue(name, text, "must be a string without null bytes");
  return text;
}

export function checkFile(file: unknown): string {
  if (file === "") throw wrongValue("file", file, "cannot be empty");
  return checkWord(file, "file");
}

/** The words and the options of a call, which may leave the words out. */
export function wordsAndOptions(given: unknown, options: unknown): [string[], Options] {
  const hasWords = Array.isArray(given) || !isGiven(given);
  if (!hasWords && typeof given !== "object") throw wrongType("args", "of type object", given);
  const words = hasWords
    ? Array.from((given ?? []) as unknown[], (word, at) => checkWord(`${word}`, `args[${at}]`))
    : [];
  const settings = hasWords ? options : given;
  return [words, settings === undefined ? {} : { ...checkObject(settings, "options") }];
}

let hasWarnedOfShell = false;

function commandLine(file: string, words: string[], { shell, argv0 }: Options): { file: string; argv: string[] } {
  if (isGiven(shell) && typeof shell !== "boolean" && typeof shell !== "string") {
    throw wrongType("options.shell", "one of type boolean or string", shell);
  }
  if (isGiven(argv0)) checkWord(argv0, "options.argv0");
  if (!shell) return { file, argv: [argv0 ?? file, ...words] };
  if (words.length > 0 && !hasWarnedOfShell) {
    hasWarnedOfShell = true;
    const risk = "can lead to security vulnerabilities, as the arguments are not escaped, only concatenated.";
    emitWarning(`Passing args to a child process with shell option true ${risk}`, "DeprecationWarning", "DEP0190");
  }
  const program = shell === true ? "/bin/sh" : checkWord(shell, "options.shell");
  return { file: program, argv: [argv0 ?? program, "-c", [file, ...words].join(" ")] };
}

/** The variables that the object inherits count too. */
function environmentOf(env: Record<string, unknown>): string[] {
  const variables: string[] = [];
  for (const name in env) {
    const path = `options.env['${name}']`;
    // A program that does not use the channel to its parent still has this variable, which must not mislead a child.
    if (name === "NODE_CHANNEL_FD" && env === process.env) continue;
    if (env[name] !== undefined) variables.push(`${checkWord(name, path)}=${checkWord(`${env[name]}`, path)}`);
  }
  return variables;
}

/** An executable that is started through `process.execPath` must know that it stands in for Node. */
function relaunchMark(words: string[]): string[] {
  const variable = $Platform.relaunchVariable();
  const isRelaunch = variable !== undefined && words.some((word) => `${word}`.includes(process.execPath));
  return isRelaunch ? [`${variable}=${process.execPath}`] : [];
}

export function signalOf(given: unknown): number {
  if (typeof given !== "string" && typeof given !== "number") {
    throw wrongType("options.killSignal", "one of type string or number", given);
  }
  const number = signals[typeof given === "string" ? given.toUpperCase() : signalName(given)];
  if (number === undefined) throw unknownSignal(given);
  return number;
}

/** What the synchronous and the asynchronous calls have in common. */
export function childOf(file: string, words: string[], options: Options): Omit<Child, "streams" | "maxBuffer"> {
  const { cwd, uid, gid } = options;
  checkBoolean(options.windowsHide ?? false, "options.windowsHide");
  checkBoolean(options.windowsVerbatimArguments ?? false, "options.windowsVerbatimArguments");
  return {
    cwd: isGiven(cwd) ? pathOf(cwd, "options.cwd") : undefined,
    detached: checkBoolean(options.detached ?? false, "options.detached"),
    uid: isGiven(uid) ? checkInt32(uid, "options.uid") : undefined,
    gid: isGiven(gid) ? checkInt32(gid, "options.gid") : undefined,
    ...commandLine(file, words, options),
    environment: [...environmentOf(options.env || process.env), ...relaunchMark([file, ...words])],
    timeout: checkInteger(options.timeout ?? 0, "timeout"),
    killSignal: signalOf(options.killSignal ?? "SIGTERM"),
  };
}
