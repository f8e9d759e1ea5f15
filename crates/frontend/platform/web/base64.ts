// https://html.spec.whatwg.org/multipage/webappapis.html#atob

import { missingArguments } from "../internal/errors.ts";
import { DOMException } from "./exception.ts";

function textOf(values: unknown[]): string {
  if (values.length === 0) throw missingArguments("input");
  return `${values[0]}`;
}

export function btoa(...values: unknown[]): string {
  const text = textOf(values);
  if (/[\u0100-\uffff]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
  return $Bytes.decode(new Uint8Array($Bytes.encode(text, "latin1")), "base64");
}

export function atob(...values: unknown[]): string {
  let text = textOf(values).replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0) text = text.replace(/==?$/, "");
  if (/[^A-Za-z0-9+/]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
  if (text.length % 4 === 1) {
    throw new DOMException("The string to be decoded is not correctly encoded.", "InvalidCharacterError");
  }
  return $Bytes.decode(new Uint8Array($Bytes.encode(text, "base64")), "latin1");
}
