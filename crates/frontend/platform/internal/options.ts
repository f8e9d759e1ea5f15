// Reads options as ECMA-402 and Temporal do.

export type Options = Record<string, any>;

export const isObject = (value: unknown): value is Options => Object(value) === value;

/** https://tc39.es/ecma402/#sec-getoptionsobject */
export function optionsObject(given: unknown): Options {
  if (given === undefined) return Object.create(null);
  if (isObject(given)) return given;
  throw new TypeError("invalid_argument: the options must be an object");
}

/** https://tc39.es/ecma402/#sec-coerceoptionstoobject */
export function coercedOptions(given: unknown): Options {
  if (given === null) throw new TypeError("Cannot convert undefined or null to object");
  return optionsObject(given === undefined ? given : Object(given));
}

export function textOption(options: Options, name: string): string | undefined {
  const value = options[name];
  return value === undefined ? value : `${value}`;
}

/** An option that must be one of some words, which have spaces between, or of a list of texts. */
export function choiceOption(options: Options, name: string, choices: string | string[]): string | undefined {
  const text = textOption(options, name);
  if (text === undefined || (typeof choices === "string" ? choices.split(" ") : choices).includes(text)) return text;
  throw new RangeError(`Value ${text} out of range for options property ${name}`);
}

export function flagOption(options: Options, name: string): boolean | undefined {
  const value = options[name];
  return value === undefined ? value : Boolean(value);
}

/** https://tc39.es/ecma402/#sec-defaultnumberoption */
export function boundedCount(value: any, name: string, least: number, most: number): number | undefined {
  if (value === undefined) return value;
  const number = +value;
  if (number >= least && number <= most) return Math.floor(number);
  throw new RangeError(`${name} value is out of range.`);
}

export const ROUNDING_MODES = "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven";
