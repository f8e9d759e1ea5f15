// `util.parseArgs`.

import { checkArray, checkBoolean, checkObject, checkString } from "../internal/checks.ts";
import { coded, wrongType, wrongValue } from "../internal/errors.ts";

interface Option {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  default?: unknown;
}

interface Settings {
  args?: string[];
  options?: Record<string, Option>;
  strict?: boolean;
  allowPositionals?: boolean;
  allowNegative?: boolean;
  tokens?: boolean;
}

interface OptionToken {
  kind: "option";
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

type Token =
  OptionToken | { kind: "positional"; index: number; value: string } | { kind: "option-terminator"; index: number };

function tokensOf(words: string[], options: Map<string, Option>): Token[] {
  const tokens: Token[] = [];
  const takesValue = (name: string): boolean => options.get(name)?.type === "string";
  const longName = (letter: string): string =>
    [...options].find(([, option]) => option.short === letter)?.[0] ?? letter;
  let hasEnded = false;
  for (let next = 0; next < words.length; ) {
    const index = next++;
    const word = words[index];
    const add = (name: string, rawName: string, inline?: string): void => {
      const value = inline ?? (takesValue(name) ? words[next++] : undefined);
      const inlineValue = value === undefined ? undefined : inline !== undefined;
      tokens.push({ kind: "option", name, rawName, index, value, inlineValue });
    };
    if (hasEnded || word === "-" || word[0] !== "-") {
      tokens.push({ kind: "positional", index, value: word });
    } else if (word === "--") {
      hasEnded = true;
      tokens.push({ kind: "option-terminator", index });
    } else if (word.startsWith("--")) {
      const [, name, value] = /^--(.[^=]*)(?:=(.*))?$/s.exec(word)!;
      add(name, `--${name}`, value);
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = longName(word[at]);
        add(name, `-${word[at]}`, (takesValue(name) && word.slice(at + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

function check(
  { name, rawName, value, inlineValue }: OptionToken,
  option: Option | undefined,
  allowsPositionals: boolean,
): void {
  if (!option) {
    const advice = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw coded(
      TypeError,
      "ERR_PARSE_ARGS_UNKNOWN_OPTION",
      `Unknown option '${rawName}'${allowsPositionals ? advice : ""}`,
    );
  }
  const invalid = (...lines: string[]): Error =>
    coded(TypeError, "ERR_PARSE_ARGS_INVALID_OPTION_VALUE", lines.join("\n"));
  const names = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "string" && value === undefined) throw invalid(`Option '${names} <value>' argument missing`);
  if (option.type === "boolean" && value !== undefined) throw invalid(`Option '${names}' does not take an argument`);
  if (!inlineValue && /^-./.test(value ?? "")) {
    throw invalid(
      `Option '${rawName}' argument is ambiguous.`,
      `Did you forget to specify the option argument for '${rawName}'?`,
      `To specify an option argument starting with a dash use '--${name}=-XYZ'${rawName[1] === "-" ? "" : ` or '${rawName}-XYZ'`}.`,
    );
  }
}

function checkOption(given: unknown, path: string): Option {
  const { type, short, multiple, default: usual } = { ...checkObject(given, path) };
  if (type !== "string" && type !== "boolean") throw wrongType(`${path}.type`, "('string|boolean')", type);
  if (short !== undefined && checkString(short, `${path}.short`).length !== 1) {
    throw wrongValue(`${path}.short`, short, "must be a single character");
  }
  if (multiple !== undefined) checkBoolean(multiple, `${path}.multiple`);
  const checkValue = type === "string" ? checkString : checkBoolean;
  if (usual !== undefined && !multiple) checkValue(usual, `${path}.default`);
  if (usual !== undefined && multiple) {
    for (const [at, value] of checkArray(usual, `${path}.default`).entries())
      checkValue(value, `${path}.default[${at}]`);
  }
  return { type, short, multiple, default: usual };
}

export function parseArgs(given: Settings = {}): object {
  const settings: Settings = Object.assign(Object.create(null), given);
  const words = checkArray(settings.args ?? process.argv.slice(2), "args") as string[];
  const strict = checkBoolean(settings.strict ?? true, "strict");
  const allowPositionals = checkBoolean(settings.allowPositionals ?? !strict, "allowPositionals");
  const allowNegative = checkBoolean(settings.allowNegative ?? false, "allowNegative");
  const wantsTokens = checkBoolean(settings.tokens ?? false, "tokens");
  const declared = Object.entries(checkObject(settings.options ?? {}, "options"));
  const options = new Map(declared.map(([name, option]) => [name, checkOption(option, `options.${name}`)]));
  const tokens = tokensOf(words, options);
  const values: Record<string, any> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw coded(TypeError, "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated =
        allowNegative &&
        token.name.startsWith("no-") &&
        token.value === undefined &&
        options.get(token.name.slice(3))?.type !== "string";
      if (isNegated) token.name = token.name.slice(3);
      if (strict) check(token, options.get(token.name), allowPositionals);
      const value = token.value ?? !isNegated;
      if (options.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  // A program that copies the values to an object of its own must not have that object's prototype replaced.
  Reflect.deleteProperty(values, "__proto__");
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
}
