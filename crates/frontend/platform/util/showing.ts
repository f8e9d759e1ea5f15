// Values as text.

import { checkObject } from "../internal/checks.ts";
import { inspectCustom } from "../internal/errors.ts";
import { colors, styles } from "./styles.ts";

const defaultOptions = $Platform.inspectDefaults();

/** The options may also be given one by one, as they were at first: `showHidden`, `depth` and `colors`. */
export function inspect(value: unknown, options?: object | boolean, ...rest: unknown[]): string {
  const [depth, hasColors] = rest;
  return $Platform.inspect(value, {
    ...(depth !== undefined && { depth }),
    ...(hasColors !== undefined && { colors: hasColors }),
    ...(typeof options === "boolean" ? { showHidden: options } : options),
  });
}
inspect.custom = inspectCustom;
inspect.colors = colors;
inspect.styles = styles;

Object.defineProperty(inspect, "defaultOptions", {
  get: () => defaultOptions,
  set: (changes: object) => Object.assign(defaultOptions, checkObject(changes, "options")),
});

$Platform.provide("inspect", inspect);
$Platform.provide("stylize", (text: string, kind: string): string => {
  const style = inspect.styles[kind];
  if (typeof style === "function") return style(text);
  const codes = style && inspect.colors[style];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
});

export const format = (...values: unknown[]): string => $Platform.format({}, ...values);

export function formatWithOptions(options: object, ...values: unknown[]): string {
  return $Platform.format(Array.isArray(options) ? options : checkObject(options, "inspectOptions"), ...values);
}
