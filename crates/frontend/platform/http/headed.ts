// The members of an `OutgoingMessage` that collect its headers and its trailers.

import { checkString } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { Stream } from "../stream/base.ts";
import { headersSent, invalidCharacter } from "./errors.ts";
import { forEachField, type GivenFields } from "./head.ts";
import { checkName, checkValue, isFieldValue, keyOf } from "./syntax.ts";

export interface Field {
  /** As the program has spelt it. */
  name: string;
  value: unknown;
}

const keyFor = (name: string): string => keyOf(name) ?? checkString(name, "name").toLowerCase();

/** The values of an option `uniqueHeaders` are sent on one line each. */
export function uniqueFieldsOf(names: unknown): Set<string> | undefined {
  return Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : undefined;
}

/** No message inherits from this, since programs can see that `Stream` is the parent. Its members are copied. */
export class Headed extends Stream {
  /** By their names in lower case. Many messages get all their fields from `writeHead`, and never need it. */
  declare _fields: Map<string, Field> | undefined;
  declare _uniqueFields: Set<string> | undefined;
  declare _leniency: number;
  /** The whole head, once it is settled. */
  declare _header: string | null;
  declare _trailer: string;
  declare sendDate: boolean;
  declare _removedConnection: boolean;
  declare _removedContLen: boolean;
  declare _removedTE: boolean;

  get headersSent(): boolean {
    return Boolean(this._header);
  }

  setHeader(name: string, value: unknown): this {
    if (this._header) throw headersSent("set");
    const key = checkName(name);
    checkValue(name, value, this._leniency);
    (this._fields ??= new Map()).set(key, { name, value });
    return this;
  }

  setHeaders(headers: Map<string, unknown>): this {
    if (this._header) throw headersSent("set");
    if (Array.isArray(headers) || typeof headers?.keys !== "function" || typeof headers.get !== "function") {
      throw wrongType("headers", "an instance of Headers or Map", headers);
    }
    // A `Headers` gives each cookie as an entry of its own.
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === "set-cookie") cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader("set-cookie", cookies.flat()) : this;
  }

  appendHeader(name: string, value: unknown): this {
    if (this._header) throw headersSent("append");
    const field = this._fields?.get(checkName(name));
    if (!field) return this.setHeader(name, value);
    checkValue(name, value, this._leniency);
    field.value = [field.value, value].flat();
    return this;
  }

  getHeader(name: string): any {
    const key = keyFor(name);
    return this._fields?.get(key)?.value;
  }

  hasHeader(name: string): boolean {
    const key = keyFor(name);
    return this._fields?.has(key) ?? false;
  }

  getHeaderNames(): string[] {
    return [...(this._fields?.keys() ?? [])];
  }

  getRawHeaderNames(): string[] {
    return Array.from(this._fields?.values() ?? [], (field) => field.name);
  }

  getHeaders(): Record<string, unknown> {
    const headers = Object.create(null);
    for (const [key, field] of this._fields ?? []) headers[key] = field.value;
    return headers;
  }

  /** Removing a field that would be added by default also keeps it from being added. */
  removeHeader(name: string): void {
    const key = keyFor(name);
    if (this._header) throw headersSent("remove");
    if (key === "connection") this._removedConnection = true;
    else if (key === "content-length") this._removedContLen = true;
    else if (key === "transfer-encoding") this._removedTE = true;
    else if (key === "date") this.sendDate = false;
    this._fields?.delete(key);
  }

  _renderHeaders(): Record<string, unknown> {
    if (this._header) throw headersSent("render");
    return Object.fromEntries(Array.from(this._fields?.values() ?? [], (field) => [field.name, field.value]));
  }

  addTrailers(trailers: GivenFields): void {
    this._trailer = "";
    forEachField(trailers, (name, given) => {
      const key = checkName(name, "Trailer name");
      const values = !Array.isArray(given) ? [given] : this._uniqueFields?.has(key) ? [given.join("; ")] : given;
      for (const value of values.map(String)) {
        if (!isFieldValue(value, this._leniency)) throw invalidCharacter("trailer content", name);
        this._trailer += `${name}: ${value}\r\n`;
      }
    });
  }
}
