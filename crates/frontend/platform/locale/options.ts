// Refuses the locales and options that would need data which is not here.

export type Options = Record<string, any>;

export function refuse(what: string): never {
  throw new RangeError(`${what} is not supported yet`);
}

export function checkLocale(locales: unknown): void {
  const [first = "en"] = [locales ?? []].flat();
  if (!/^(en(-US)?|default)$/i.test(String(first))) refuse(`formatting for the locale "${first}"`);
}

/** The value of an option, which must be one of those that are supported. */
export function choice<T extends string | undefined>(options: Options, name: string, ...supported: T[]): T {
  const value = options[name] ?? supported[0];
  return supported.includes(value) ? value : refuse(`the option ${name}: "${value}"`);
}
