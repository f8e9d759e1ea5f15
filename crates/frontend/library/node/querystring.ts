import { percentDecode } from "../web/search_params.ts";

export const escape = (text: unknown): string => encodeURIComponent(String(text));
export const unescape = (text: string): string => percentDecode(text);

interface Options {
  maxKeys?: number;
  encodeURIComponent?: (text: string) => string;
  decodeURIComponent?: (text: string) => string;
}

export function stringify(fields: unknown, between?: string, equals?: string, options?: Options): string {
  const encode = options?.encodeURIComponent ?? escape;
  const spell = (value: unknown): string =>
    ["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? encode(String(value)) : "";
  const entries = typeof fields === "object" ? Object.entries(fields ?? {}) : [];
  const pairs = entries.flatMap(([name, values]) =>
    [values].flat().map((value) => encode(name) + (equals || "=") + spell(value)),
  );
  return pairs.join(between || "&");
}

export function parse(query: unknown, between?: string, equals?: string, options?: Options): object {
  const decode = (text: string): string => (options?.decodeURIComponent ?? unescape)(text.replaceAll("+", " "));
  const fields: Record<string, string | string[]> = Object.create(null);
  const all = typeof query === "string" ? query.split(between || "&", (options?.maxKeys ?? 1000) || undefined) : [];
  for (const field of all.filter(Boolean)) {
    const [first, ...rest] = field.split(equals || "=");
    const [name, value] = [decode(first), decode(rest.join(equals || "="))];
    fields[name] = name in fields ? [fields[name], value].flat() : value;
  }
  return fields;
}

export { parse as decode, stringify as encode };
