// What the arguments of `test` and `suite` say.

import { checkInteger } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { posix } from "../path/both.ts";
import { getCallSites } from "../util/call_sites.ts";
import { checkLimits, type Limits } from "./calling.ts";

export interface Options extends Limits {
  concurrency?: number | boolean | null;
  expectFailure?: unknown;
  only?: boolean;
  plan?: number;
  skip?: boolean | string;
  tags?: string[];
  todo?: boolean | string;
}

export interface Place {
  file?: string;
  line?: number;
  column?: number;
}

export interface Declaration {
  name: string;
  options: Options;
  body: Callback;
  place: Place;
}

/** Where the program has called the platform from. */
function placeOfCall(): Place {
  const [site] = getCallSites(1) as { scriptName: string; lineNumber: number; column: number }[];
  if (!site) return {};
  return { file: posix.resolve(site.scriptName.replace(/^file:\/\//, "")), line: site.lineNumber, column: site.column };
}

function checkConcurrency(concurrency: unknown): void {
  if (concurrency === undefined || concurrency === null || typeof concurrency === "boolean") return;
  if (typeof concurrency !== "number")
    throw wrongType("options.concurrency", "one of type boolean or number", concurrency);
  checkInteger(concurrency, "options.concurrency", 1, 2 ** 32 - 1);
}

/** Any of the name, the options and the function may be left out. */
export function declare(given: unknown[], overrides: Options = {}): Declaration {
  const body = given.find((value) => typeof value === "function") as Callback | undefined;
  const options: Options = { ...given.find((value) => typeof value === "object" && value !== null)!, ...overrides };
  checkConcurrency(checkLimits(options).concurrency);
  const name = (typeof given[0] === "string" && given[0]) || body?.name || "<anonymous>";
  return { name, options, body: body ?? (() => {}), place: placeOfCall() };
}
