// The messages that say how the values of a failed assertion differ.

import { edits } from "../util/difference.ts";

const SHOWING = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  showHidden: false,
  showProxy: false,
  sorted: true,
  getters: true,
};

/** Two values that are this short together are shown on one line. */
const SHORT = 12;
/** How many unchanged lines are shown after a change. */
const CONTEXT = 5;
const MOST_LINES = 50;
const LEGEND = "+ actual - expected\n";
const SKIPPED = "... Skipped lines\n";

const HEADINGS: Record<string, string | undefined> = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
};

export interface Comparison {
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  /** Unless it is `full`, long values are cut short. */
  diff?: string;
}

const show = (value: unknown): string => $Platform.inspect(value, SHOWING);
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

/** A copy of an error that is shown without its stack, which would differ from any other error's. */
function withoutStack(error: Error): Error {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  Object.defineProperty(copy, "message", { value: error.message });
  if (!Object.hasOwn(error, "cause")) return copy;
  const isPlain = !(error.cause instanceof Error) || error.cause === error;
  return Object.defineProperty(copy, "cause", { value: isPlain ? error.cause : withoutStack(error.cause as Error) });
}

/** The last entry of an object has no comma, which is no difference. */
function apartFromComma(left: string, right: string): string | undefined {
  if (left === right || left === `${right},`) return left;
  return `${left},` === right ? right : undefined;
}

function changedLines(actual: string, expected: string, hasEntries: boolean): string {
  const shown: string[] = [];
  const shared: string[] = [];
  let skips = false;
  for (const [side, line] of edits(actual.split("\n"), expected.split("\n"), hasEntries ? apartFromComma : undefined)) {
    if (side === 0) {
      shared.push(`  ${line}`);
      continue;
    }
    if (shared.length > CONTEXT + 2) {
      shared.splice(CONTEXT, shared.length - CONTEXT - 1, "...");
      skips = true;
    }
    shown.push(...shared.splice(0), `${side > 0 ? "+" : "-"} ${line}`);
  }
  return `${LEGEND}${skips ? SKIPPED : ""}\n${[...shown, ...shared.slice(0, CONTEXT)].join("\n")}`;
}

/** Two values of a line each: side by side, or one above the other with a caret where two strings part. */
function twoLines({ actual, expected }: Comparison, left: string, right: string): string {
  const strings = [actual, expected].filter((value) => typeof value === "string").length;
  const length = left.length + right.length;
  if (length - 2 * strings <= SHORT && (actual !== 0 || expected !== 0)) return `\n${left} !== ${right}`;
  const first = left.split("").findIndex((character, at) => character !== right[at]);
  const caret = strings === 2 && length <= 80 && first >= 3 ? `\n${" ".repeat(first + 2)}^` : "";
  return `${LEGEND}\n+ ${left}\n- ${right}${caret}`;
}

function inequality(comparison: Comparison, message: string | undefined): string {
  const { actual, expected, operator, diff } = comparison;
  const left = show(actual);
  const right = show(expected);
  const areObjects = isObject(actual) && isObject(expected);
  const areFunctions = typeof actual === "function" && typeof expected === "function";
  const isOfReferences = operator === "strictEqual" && (areObjects || areFunctions);
  const heading =
    message || (isOfReferences ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator!]);
  if (!areObjects && !left.includes("\n") && !right.includes("\n"))
    return `${heading}\n${twoLines(comparison, left, right)}\n`;
  if (left !== right) return `${heading}\n${changedLines(left, right, isObject(actual))}\n`;
  const lines = left.split("\n");
  const same = message || "Values have same structure but are not reference-equal:";
  if (lines.length <= MOST_LINES || diff === "full") return `${same}\n\n${left}\n`;
  return `${same}\n${SKIPPED}\n${lines.slice(0, MOST_LINES).join("\n")}\n...}\n`;
}

function unwantedEquality({ actual, operator, diff }: Comparison): string {
  const heading =
    operator === "notDeepStrictEqual"
      ? 'Expected "actual" not to be strictly deep-equal to:'
      : Object(actual) === actual
        ? 'Expected "actual" not to be reference-equal to "expected":'
        : 'Expected "actual" to be strictly unequal to:';
  const lines = show(actual).split("\n");
  if (lines.length === 1) return heading + (lines[0].length > 5 ? "\n\n" : " ") + lines[0];
  if (lines.length > MOST_LINES && diff !== "full") lines.splice(MOST_LINES - 4, Infinity, "...");
  return `${heading}\n\n${lines.join("\n")}\n`;
}

function looseFailure({ actual, expected, operator, diff }: Comparison): string {
  const cut = (text: string, most: number): string =>
    text.length > most && diff !== "full" ? `${text.slice(0, most - 3)}...` : text;
  const left = show(actual);
  const right = show(expected);
  if (operator === "notDeepEqual" && left === right) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(left, 1024)}`;
  }
  if (operator !== "deepEqual" && operator !== "notDeepEqual")
    return `${cut(left, 512)} ${operator} ${cut(right, 512)}`;
  const not = operator === "deepEqual" ? "" : "not ";
  const values = `${cut(left, 512)}\n\nshould ${not}loosely deep-equal\n\n${cut(right, 512)}`;
  return `Expected values ${not}to be loosely deep-equal:\n\n${values}`;
}

/** The program's own message takes the place of the heading of a difference, and of the whole of any other message. */
export function describe(comparison: Comparison, message?: string): string {
  const { actual, expected, operator } = comparison;
  const areErrors = message === undefined && actual instanceof Error && expected instanceof Error;
  if (areErrors) comparison = { ...comparison, actual: withoutStack(actual), expected: withoutStack(expected) };
  if (Object.hasOwn(HEADINGS, operator!)) return inequality(comparison, message);
  if (message !== undefined) return message;
  const isUnwanted = operator === "notStrictEqual" || operator === "notDeepStrictEqual";
  return isUnwanted ? unwantedEquality(comparison) : looseFailure(comparison);
}
