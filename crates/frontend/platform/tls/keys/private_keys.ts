// Reads private keys.

import { unsupported } from "../../internal/errors.ts";
import { DECODER, libraryError } from "../errors.ts";
import { pemBlocks } from "../x509/der.ts";
import { openBlock } from "./opening.ts";

export function loadKey(encoded: Uint8Array): object {
  const key = $Tls.loadKey(encoded);
  if (!key) throw unsupported("A private key other than RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519");
  return key;
}

export function keyInPem(text: string, passphrase: string): object {
  const block = pemBlocks(text).find(({ label }) => label.endsWith("PRIVATE KEY"));
  if (!block) throw libraryError(DECODER, "unsupported", 0x8010c);
  return loadKey(openBlock(block, passphrase));
}
