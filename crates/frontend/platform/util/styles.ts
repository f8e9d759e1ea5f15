// Text with a terminal's styles.

import { checkBoolean, checkObject, checkOneOf, checkString } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { colorDepth } from "../process/terminal.ts";

/** The codes that start and end a style. */
type Codes = [start: number | string, end: number];

const HUES = "black red green yellow blue magenta cyan white".split(" ");
const background = (name: string): string => `bg${name[0].toUpperCase()}${name.slice(1)}`;
const bright = (hue: string): string => (hue === "black" ? "gray" : `${hue}Bright`);

function row(nameOf: (hue: string) => string, first: number, end: number): Record<string, Codes> {
  return Object.fromEntries(HUES.map((hue, at) => [nameOf(hue), [first + at, end]]));
}

export const colors: Record<string, Codes | undefined> = Object.assign(
  Object.create(null),
  { reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27] },
  { hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24] },
  row((hue) => hue, 30, 39),
  row(background, 40, 49),
  { framed: [51, 54], overlined: [53, 55] },
  row(bright, 90, 39),
  row((hue) => background(bright(hue)), 100, 49),
);

const ALIASES = {
  gray: ["grey", "blackBright"],
  bgGray: ["bgGrey", "bgBlackBright"],
  dim: ["faint"],
  strikethrough: ["crossedout", "strikeThrough", "crossedOut"],
  hidden: ["conceal"],
  inverse: ["swapColors", "swapcolors"],
  doubleunderline: ["doubleUnderline"],
};

for (const [name, aliases] of Object.entries(ALIASES)) {
  const accessor = { get: () => colors[name], set: (codes: Codes) => (colors[name] = codes), configurable: true };
  for (const alias of aliases) Object.defineProperty(colors, alias, accessor);
}

function highlightRegExp(literal: string): string {
  const palette = (highlightRegExp.colors ?? []).flatMap((name) => colors[name] ?? []);
  return $Platform.highlightPattern(literal, palette);
}
highlightRegExp.colors = ["green", "red", "yellow", "cyan", "magenta"] as string[] | undefined;

/** The style that `inspect` gives each kind of value. */
export const styles: Record<string, string | ((text: string) => string) | undefined> = Object.assign(
  Object.create(null),
  { special: "cyan", number: "yellow", bigint: "yellow", boolean: "yellow", undefined: "grey", null: "bold" },
  { string: "green", symbol: "green", date: "magenta", regexp: highlightRegExp, module: "underline" },
);

export function stripVTControlCharacters(text: string): string {
  return checkString(text, "str").replace(
    /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[()#;?]*[\d;:]*[A-PR-TZcf-nq-uy=><~]/g,
    "",
  );
}

interface Target {
  isTTY?: boolean;
  getColorDepth?(): number;
}

function hasColors(stream: Target & Record<string, unknown>): boolean {
  if (stream !== (process.stdout as object) && typeof (stream?.pipe ?? stream?.write) !== "function") {
    throw wrongType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  }
  if (process.env.FORCE_COLOR !== undefined) return colorDepth() > 2;
  return Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? colorDepth()) > 2;
}

function codesOf(style: unknown): Codes {
  if (typeof style !== "string" || !style.startsWith("#")) {
    return colors[checkOneOf(style, "format", Object.getOwnPropertyNames(colors))]!;
  }
  if (!/^#([\da-f]{3}){1,2}$/i.test(style))
    throw wrongValue("format", style, "must be a valid hex color (#RGB or #RRGGBB)");
  const digits = style.length === 4 ? style.replace(/\w/g, "$&$&") : style;
  return [`38;2;${[1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16)).join(";")}`, 39];
}

/** Where a style inside the text ends, this one starts again. Bold and dim share their end, so that must stay. */
function enclose(text: string, codes: Codes): string {
  const [start, end] = codes.map((code) => `\x1b[${code}m`);
  const restart = (_: string, at: number): string =>
    at + end.length === text.length ? end : codes[1] === 22 ? end + start : start;
  return start + text.replaceAll(end, restart) + end;
}

export function styleText(format: unknown, text: string, options: object = {}): string {
  checkString(text, "text");
  const { validateStream = true, stream = process.stdout } = checkObject(options, "options");
  const isStyled = !checkBoolean(validateStream, "options.validateStream") || hasColors(stream);
  const all = [format]
    .flat()
    .filter((style) => style !== "none")
    .map(codesOf);
  return isStyled ? all.reduceRight(enclose, text) : text;
}
