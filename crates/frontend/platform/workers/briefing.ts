// What a worker is told when it starts, from the arguments of its constructor.

import { checkArray, checkString } from "../internal/checks.ts";
import { coded, unsupported, wrongType, wrongValue } from "../internal/errors.ts";
import type { Options } from "../internal/options.ts";
import type { MessagePort } from "../messaging/port.ts";
import { environmentData, type Inheritance } from "../messaging/thread.ts";
import { resolve } from "../path/posix.ts";
import { fileURLToPath, pathToFileURL } from "../url/files.ts";

/** What a worker runs: a module, or a script. */
interface Entry {
  url?: string;
  text?: string;
  /** The second word of its `process.argv`. */
  shown: string;
}

export interface Briefing extends Entry, Inheritance {
  argv: string[];
  execArgv: string[];
  port: MessagePort;
  /** What its standard input comes from, if it has any. */
  input: MessagePort | undefined;
}

/** What a worker tells its parent, apart from the program's own messages. */
export type Report = ["online"] | ["failure", error: unknown, properties: object];

function entryOf(given: any, isText: boolean): Entry {
  if (isText && typeof given !== "string")
    throw wrongValue("options.eval", isText, "must be false when 'filename' is not a string");
  if (isText) return { text: given, shown: "[worker eval]" };
  if (given?.protocol === "data:") return { url: `${given}`, shown: `${given}` };
  if (given?.href && given.protocol) return { url: given.href, shown: fileURLToPath(given) };
  if (typeof given !== "string") throw wrongType("filename", "of type string or an instance of URL", given);
  if (/^\.{0,2}\//.test(given)) return { url: pathToFileURL(given).href, shown: resolve(given) };
  const hint = /^(file|data):/.test(given)
    ? ` Wrap ${given.startsWith("file") ? "file://" : "data:"} URLs with \`new URL\`.`
    : "";
  const rule =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
  throw coded(TypeError, "ERR_WORKER_PATH", `${rule}${hint} Received "${given}"`);
}

const USUAL_LIMITS = {
  maxYoungGenerationSizeMb: 192,
  maxOldGenerationSizeMb: 4096,
  codeRangeSizeMb: 0,
  stackSizeMb: 4,
};

/** The options of Node's that change nothing here. */
const HARMLESS = /^--(enable-source-maps|no-deprecation|no-warnings|experimental-(strip|transform)-types)$/;

export function briefingOf(file: unknown, options: Options): Omit<Briefing, "port" | "input"> {
  const execArgv = checkArray(options.execArgv ?? [], "options.execArgv").map(String);
  const refused = execArgv.find((word) => !HARMLESS.test(word));
  if (refused !== undefined) throw unsupported(`Node's option \`${refused}\` for a worker`);
  return {
    argv: checkArray(options.argv ?? [], "options.argv").map(String),
    execArgv,
    ...entryOf(file, Boolean(options.eval)),
    name: checkString(options.name ?? "", "options.name").trim(),
    workerData: options.workerData,
    resourceLimits: { ...USUAL_LIMITS, ...options.resourceLimits },
    environmentData,
  };
}

/** A worker's variables, as names and values in turn. */
export function variablesOf({ env }: Options): string[] {
  if (env === Symbol.for("nodejs.worker_threads.SHARE_ENV")) throw unsupported("`SHARE_ENV`");
  if (env !== undefined && typeof env !== "object") {
    throw wrongType("options.env", "of type object or one of undefined, null, or worker_threads.SHARE_ENV", env);
  }
  return Object.entries(env ?? process.env).flatMap(([name, value]) => [name, `${value}`]);
}
