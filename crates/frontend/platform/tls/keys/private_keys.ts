// Reads private keys.

import { unsupported } from "../../internal/errors.ts";
import { DECODER, libraryError } from "../errors.ts";
import { Element, pemBlocks, SEQUENCE } from "../x509/der.ts";
import { badDecrypt, open, openTraditional } from "./passphrases.ts";

export function loadKey(encoded: Uint8Array): object {
  const key = $Tls.loadKey(encoded);
  if (!key) throw unsupported("A private key other than RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519");
  return key;
}

/** A wrong passphrase sometimes gives valid padding by chance, but hardly the start of a key as well. */
function checkOpened(plain: Uint8Array): Uint8Array {
  if (plain[0] !== SEQUENCE) throw badDecrypt();
  return plain;
}

/** https://www.rfc-editor.org/rfc/rfc5958#section-3 */
export function openKey(encrypted: Element, passphrase: string): Uint8Array {
  const [algorithm, data] = encrypted.children(2);
  return checkOpened(open(algorithm, data.content, passphrase));
}

export function keyInPem(text: string, passphrase: string): object {
  const block = pemBlocks(text).find(({ label }) => label.endsWith("PRIVATE KEY"));
  if (!block) throw libraryError(DECODER, "unsupported", 0x8010c);
  if (block.label === "ENCRYPTED PRIVATE KEY") return loadKey(openKey(new Element(block.bytes), passphrase));
  const [, cipher, digits] = /DEK-Info: ([\w-]+),(\w+)/.exec(block.headers) ?? [];
  if (!cipher) return loadKey(block.bytes);
  const vector = new Uint8Array($Bytes.encode(digits, "hex"));
  return loadKey(checkOpened(openTraditional(cipher, vector, block.bytes, passphrase)));
}
