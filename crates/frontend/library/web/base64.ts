// https://html.spec.whatwg.org/multipage/webappapis.html#atob

import { DOMException } from "./exception.ts";

export function btoa(data: unknown): string {
  const text = `${data}`;
  if (/[\u0100-\uffff]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
  return $Bytes.decode(new Uint8Array($Bytes.encode(text, "latin1")), "base64");
}

export function atob(data: unknown): string {
  let text = `${data}`.replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0) text = text.replace(/==?$/, "");
  if (/[^A-Za-z0-9+/]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
  if (text.length % 4 === 1) {
    throw new DOMException("The string to be decoded is not correctly encoded.", "InvalidCharacterError");
  }
  return $Bytes.decode(new Uint8Array($Bytes.encode(text, "base64")), "latin1");
}
