// Reads and writes keys in the forms that `node:crypto` takes: PEM, DER and JWK, with or without a passphrase.

import { Buffer, type Bytes } from "../../buffer/buffer.ts";
import { checkObject } from "../../internal/checks.ts";
import { coded, wrongType, wrongValue } from "../../internal/errors.ts";
import { isObject, type Options } from "../../internal/options.ts";
import { DECODER, libraryError } from "../../tls/errors.ts";
import { isEncrypted, openBlock, openKey } from "../../tls/keys/opening.ts";
import { seal, sealTraditionally } from "../../tls/keys/passphrases.ts";
import { Certificate } from "../../tls/x509/certificate.ts";
import { Element, pemBlocks, pemOf, SEQUENCE } from "../../tls/x509/der.ts";
import { findBytes, secretOf } from "../arguments.ts";
import * as der from "./der.ts";
import { readJwk, writeJwk } from "./jwk.ts";
import { type Asymmetric, materialOf, publicPart, wrongKeyType } from "./material.ts";

const READERS = new Map<string, (key: Element) => Asymmetric>([
  ["PUBLIC KEY", der.readSpki],
  ["RSA PUBLIC KEY", der.readPkcs1],
  ["CERTIFICATE", (certificate) => der.readSpki(new Certificate(certificate.whole).publicKey)],
  ["PRIVATE KEY", der.readPkcs8],
  ["ENCRYPTED PRIVATE KEY", der.readPkcs8],
  ["RSA PRIVATE KEY", der.readPkcs1],
  ["EC PRIVATE KEY", der.readSec1],
]);

function passphraseOf({ passphrase, encoding }: Options): Uint8Array {
  if (passphrase === undefined)
    throw coded(TypeError, "ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
  return secretOf(passphrase, "key.passphrase", undefined, encoding);
}

function readPem(bytes: Uint8Array, options: Options, wanted: Asymmetric["type"]): Asymmetric {
  const suits = (label: string): boolean => READERS.has(label) && (wanted === "public" || label.includes("PRIVATE"));
  const block = pemBlocks($Bytes.decode(bytes, "latin1")).find(({ label }) => suits(label));
  if (!block) throw libraryError(DECODER, "unsupported", 0x8010c);
  return READERS.get(block.label)!(
    new Element(isEncrypted(block) ? openBlock(block, passphraseOf(options)) : block.bytes),
  );
}

function readDer(bytes: Uint8Array, options: Options, wanted: Asymmetric["type"]): Asymmetric {
  const { type } = options;
  if (!(wanted === "public" ? ["spki", "pkcs1", "pkcs8", "sec1"] : ["pkcs1", "pkcs8", "sec1"]).includes(type))
    throw wrongValue("options.type", type);
  const key = new Element(bytes);
  if (type === "pkcs8")
    return der.readPkcs8(key.inner.tag === SEQUENCE ? new Element(openKey(key, passphraseOf(options))) : key);
  return type === "spki" ? der.readSpki(key) : type === "sec1" ? der.readSec1(key) : der.readPkcs1(key);
}

const FORMS = "of type string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey";

/** The key in an argument, which may be an object with that as its `key` beside some options. A private one does for a public. */
export function readKey(given: unknown, wanted: Asymmetric["type"]): Asymmetric {
  const options: Options = isObject(given) && !materialOf(given) && !findBytes(given) ? given : { key: given };
  const { key: data, format = "pem" } = options;
  let key = materialOf(data);
  if (!key && format === "jwk") key = readJwk(checkObject(data, "key.key"), wanted);
  if (!key && typeof data !== "string" && !findBytes(data))
    throw wrongType(options === given ? "key.key" : "key", FORMS, data);
  if (!key && format !== "pem" && format !== "der") throw wrongValue("options.format", format);
  key ??= (format === "pem" ? readPem : readDer)(secretOf(data, "key", undefined, options.encoding), options, wanted);
  if (key.type === "secret" || (key.type === "public" && wanted === "private")) {
    throw wrongKeyType(key, wanted === "private" ? wanted : "private or public");
  }
  return wanted === "public" ? publicPart(key) : key;
}

const incompatible = (what: string, rule: string): Error =>
  coded(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS", `The selected key encoding ${what} ${rule}.`);

/** Checks how a key is to be written. `name` is what errors call the options. */
export function checkEncoding(given: unknown, algorithm: string, side: Asymmetric["type"], name: string): Options {
  const options = checkObject(given, name);
  const { format, type, cipher, passphrase } = options;
  if (!["pem", "der", "jwk"].includes(format)) throw wrongValue(`${name}.format`, format);
  if (format !== "jwk" && !(side === "public" ? ["spki", "pkcs1"] : ["pkcs8", "pkcs1", "sec1"]).includes(type))
    throw wrongValue(`${name}.type`, type);
  if (format !== "jwk" && type === "pkcs1" && algorithm !== "rsa")
    throw incompatible(type, "can only be used for RSA keys");
  if (format !== "jwk" && type === "sec1" && algorithm !== "ec")
    throw incompatible(type, "can only be used for EC keys");
  if (side === "public" || ((cipher ?? undefined) === undefined && passphrase === undefined)) return { format, type };
  if (format === "jwk" || (format === "der" && type !== "pkcs8"))
    throw incompatible(format === "jwk" ? format : type, "does not support encryption");
  if (typeof cipher !== "string") throw wrongValue(`${name}.cipher`, cipher);
  if (typeof passphrase !== "string" && !findBytes(passphrase)) throw wrongValue(`${name}.passphrase`, passphrase);
  const known = cipher
    .toUpperCase()
    .replace(/^AES(\d+)$/, "AES-$1-CBC")
    .replace(/^DES3$/, "DES-EDE3-CBC");
  return { format, type, cipher: known, passphrase: passphraseOf(options) };
}

/** The options have been checked. */
export function writeKey(key: Asymmetric, { format, type, cipher, passphrase }: Options): string | Bytes | Options {
  if (format === "jwk") return writeJwk(key);
  const write = { spki: der.writeSpki, pkcs8: der.writePkcs8, pkcs1: der.writePkcs1, sec1: der.writeSec1 }[
    type as "spki"
  ];
  let bytes = write(key);
  let headers = "";
  if (cipher && type === "pkcs8") bytes = seal(cipher, bytes, passphrase);
  else if (cipher) [headers, bytes] = sealTraditionally(cipher, bytes, passphrase);
  const prefix = type === "pkcs1" ? "RSA " : type === "sec1" ? "EC " : cipher ? "ENCRYPTED " : "";
  return format === "der" ? Buffer.from(bytes) : `${pemOf(`${prefix}${key.type.toUpperCase()} KEY`, bytes, headers)}\n`;
}
