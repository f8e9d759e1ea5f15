// Reads a key and its certificates from an archive of PKCS #12: https://www.rfc-editor.org/rfc/rfc7292#section-4.

import { Signer } from "../../crypto/algorithms.ts";
import { plainError } from "../errors.ts";
import { Certificate } from "../x509/certificate.ts";
import { Element } from "../x509/der.ts";
import { derivePkcs12, FOR_MAC, hashOf, open } from "./passphrases.ts";
import { openKey } from "./opening.ts";
import { loadKey } from "./private_keys.ts";

const ENCRYPTED_DATA = "1.2.840.113549.1.7.6";
const KEY_BAG = "1.2.840.113549.1.12.10.1.1";
const SHROUDED_KEY_BAG = "1.2.840.113549.1.12.10.1.2";
const CERTIFICATE_BAG = "1.2.840.113549.1.12.10.1.3";

/** The identifier of a content's or a bag's type, and what it holds. */
function unwrap(typed: Element): [type: string, value: Element] {
  const [type, value] = typed.children(2);
  return [type.identifier, value.inner];
}

function checkIntegrity(mac: Element, contents: Uint8Array, passphrase: string): void {
  const [digestInfo, ...costs] = mac.children(2);
  const [algorithm, { content: expected }] = digestInfo.children(2);
  const hash = hashOf(algorithm);
  const key = derivePkcs12(hash, FOR_MAC, passphrase, costs, expected.length);
  if ($Bytes.compare(new Signer(hash, key).sign(contents), expected) !== 0) throw new Error("mac verify failure");
}

function bagsOf(section: Element, passphrase: string): Element[] {
  const [type, value] = unwrap(section);
  if (type !== ENCRYPTED_DATA) return value.inner.children();
  const [, algorithm, data] = value.children(2)[1].children(3);
  return new Element(open(algorithm, data.content, passphrase)).children();
}

export function readPfx(archive: Uint8Array, passphrase: string): { key: object; certificates: Certificate[] } {
  const [, body, mac] = new Element(archive).children(2);
  const [, contents] = unwrap(body);
  if (mac) checkIntegrity(mac, contents.content, passphrase);
  const certificates: Certificate[] = [];
  let key: object | undefined;
  for (const bag of contents.inner.children().flatMap((section) => bagsOf(section, passphrase))) {
    const [type, value] = unwrap(bag);
    if (type === KEY_BAG) key ??= loadKey(value.whole);
    else if (type === SHROUDED_KEY_BAG) key ??= loadKey(openKey(value, passphrase));
    else if (type === CERTIFICATE_BAG) certificates.push(new Certificate(unwrap(value)[1].content));
  }
  if (!key) throw plainError("Unable to load private key from PFX data", "ERR_CRYPTO_OPERATION_FAILED");
  return { key, certificates };
}
