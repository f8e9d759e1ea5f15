// Opens private keys that may be encrypted.

import { badDecrypt } from "../../crypto/cipher.ts";
import { Element, type PemBlock, SEQUENCE } from "../x509/der.ts";
import { open, openTraditional, type Passphrase } from "./passphrases.ts";

/** A wrong passphrase sometimes gives valid padding by chance, but hardly the start of a key as well. */
function checkOpened(plain: Uint8Array): Uint8Array {
  if (plain[0] !== SEQUENCE) throw badDecrypt();
  return plain;
}

/** https://www.rfc-editor.org/rfc/rfc5958#section-3 */
export function openKey(encrypted: Element, passphrase: Passphrase): Uint8Array {
  const [algorithm, data] = encrypted.children(2);
  return checkOpened(open(algorithm, data.content, passphrase));
}

export const isEncrypted = ({ label, headers }: PemBlock): boolean =>
  label.startsWith("ENCRYPTED") || headers.includes("DEK-Info");

export function openBlock(block: PemBlock, passphrase: Passphrase): Uint8Array {
  if (block.label === "ENCRYPTED PRIVATE KEY") return openKey(new Element(block.bytes), passphrase);
  const [, cipher, digits] = /DEK-Info: ([\w-]+),(\w+)/.exec(block.headers) ?? [];
  if (!cipher) return block.bytes;
  return checkOpened(openTraditional(cipher, new Uint8Array($Bytes.encode(digits, "hex")), block.bytes, passphrase));
}
