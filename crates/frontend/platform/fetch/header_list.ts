// https://fetch.spec.whatwg.org/#concept-header-list

/** By character code, whether a token may have it. */
const IN_TOKEN = new Uint8Array(128);
for (const character of "!#$%&'*+-.^_`|~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") {
  IN_TOKEN[character.charCodeAt(0)] = 1;
}

/** https://httpwg.org/specs/rfc9110.html#tokens */
export function isToken(text: string): boolean {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 128 || IN_TOKEN[code] === 0) return false;
  }
  return text.length > 0;
}

/** The characters of a header stand for bytes. This gives the text that those are in UTF-8. */
export const fromUtf8 = (value: string): string =>
  $Bytes.decode(new Uint8Array($Bytes.encode(value, "latin1")), "utf8");

/** All the values of one name. It never changes, so lists share it. */
export interface Field {
  /** The name as it was written. */
  readonly name: string;
  readonly value: string;
}

/** Its methods take a name in lower case, but for those that add a field. Nothing is checked here. */
export class HeaderList {
  readonly fields = new Map<string, Field>();
  /** The values of `Set-Cookie`, which cannot be told apart once they are joined. */
  #cookies: string[] | undefined;
  #sorted: [string, string][] | undefined;
  isImmutable = false;

  get(key: string): string | null {
    return this.fields.get(key)?.value ?? null;
  }

  has(key: string): boolean {
    return this.fields.has(key);
  }

  append(name: string, value: string): void {
    const key = name.toLowerCase();
    const old = this.fields.get(key);
    const separator = key === "cookie" ? "; " : ", ";
    this.fields.set(key, old ? { name: old.name, value: old.value + separator + value } : { name, value });
    if (key === "set-cookie") (this.#cookies ??= []).push(value);
    this.#sorted = undefined;
  }

  set(name: string, value: string): void {
    const key = name.toLowerCase();
    this.fields.set(key, { name, value });
    if (key === "set-cookie") this.#cookies = [value];
    this.#sorted = undefined;
  }

  /** Adds a field unless there is one of its name. */
  offer(key: string, value: string): void {
    if (!this.has(key)) this.set(key, value);
  }

  delete(key: string): void {
    this.fields.delete(key);
    if (key === "set-cookie") this.#cookies = undefined;
    this.#sorted = undefined;
  }

  cookies(): string[] {
    return this.#cookies?.slice() ?? [];
  }

  /** A copy that can be changed. */
  copy(): HeaderList {
    const copy = new HeaderList();
    for (const [key, field] of this.fields) copy.fields.set(key, field);
    copy.#cookies = this.#cookies?.slice();
    return copy;
  }

  /** https://fetch.spec.whatwg.org/#concept-header-list-sort-and-combine */
  sorted(): [string, string][] {
    if (this.#sorted) return this.#sorted;
    const pairs: [string, string][] = [];
    for (const key of [...this.fields.keys()].sort()) {
      if (key !== "set-cookie") pairs.push([key, this.get(key)!]);
      else for (const cookie of this.#cookies!) pairs.push([key, cookie]);
    }
    return (this.#sorted = pairs);
  }
}
