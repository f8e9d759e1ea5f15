// Values as text, and text with a terminal's styles.

import { checkString } from "../internal/checks.ts";
import { inspectCustom, wrongValue } from "../internal/errors.ts";

const COLORS = "black red green yellow blue magenta cyan white".split(" ");
const capital = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** The codes that start and end each style. */
const colors: Record<string, number[]> = Object.assign(
  Object.create(null),
  { reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25], inverse: [7, 27] },
  { hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], framed: [51, 54], overlined: [53, 55] },
  { gray: [90, 39], grey: [90, 39], bgGray: [100, 49], bgGrey: [100, 49] },
  ...COLORS.map((color, at) => ({
    [color]: [30 + at, 39],
    [`bg${capital(color)}`]: [40 + at, 49],
    [`${color}Bright`]: [90 + at, 39],
    [`bg${capital(color)}Bright`]: [100 + at, 49],
  })),
);

const defaultOptions = $Library.inspectDefaults();

export const inspect = Object.defineProperty(
  Object.assign(
    function inspect(value: unknown, options?: object | boolean, depth?: number | null, colors?: boolean): string {
      return $Library.inspect(value, typeof options === "object" ? options : { showHidden: options, depth, colors });
    },
    { custom: inspectCustom, colors },
  ),
  "defaultOptions",
  { get: () => defaultOptions, set: (changes: object) => Object.assign(defaultOptions, changes) },
);

export const format = (...values: unknown[]): string => $Library.format({}, ...values);
export const formatWithOptions = (options: object, ...values: unknown[]): string => $Library.format(options, ...values);

export function stripVTControlCharacters(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return checkString(text, "str").replace(
    /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|[\x1b\x9b][[()#;?]*[\d;:]*[A-PR-TZcf-nq-uy=><~]/g,
    "",
  );
}

interface StyleOptions {
  validateStream?: boolean;
  stream?: { isTTY?: boolean };
}

function isColored(stream: { isTTY?: boolean }): boolean {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM } = process.env;
  if (FORCE_COLOR !== undefined) return ["", "1", "2", "3", "true"].includes(FORCE_COLOR);
  return Boolean(stream.isTTY) && !NO_COLOR && !NODE_DISABLE_COLORS && TERM !== "dumb";
}

export function styleText(styles: string | string[], text: string, options: StyleOptions = {}): string {
  const styled = [styles]
    .flat()
    .filter((style) => style !== "none")
    .reduceRight(
      (inner, style) => {
        if (!colors[style]) throw wrongValue("format", style, `must be one of: '${Object.keys(colors).join("', '")}'`);
        const [start, end] = colors[style].map((code) => `\x1b[${code}m`);
        const restart = (_: string, at: number): string =>
          at + end.length === inner.length ? end : colors[style][1] === 22 ? end + start : start;
        return start + inner.replaceAll(end, restart) + end;
      },
      checkString(text, "text"),
    );
  return options.validateStream === false || isColored(options.stream ?? (process.stdout as object)) ? styled : text;
}
