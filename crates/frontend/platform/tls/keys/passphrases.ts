// Opens what a passphrase protects, and protects keys. Each scheme derives a key and a vector, for a block cipher in CBC mode.

import { joinBytes } from "../../buffer/encodings.ts";
import { Digester } from "../../crypto/algorithms.ts";
import { Cipher } from "../../crypto/cipher.ts";
import { pbkdf2Sync } from "../../crypto/derivation.ts";
import { unsupported } from "../../internal/errors.ts";
import { type Element, encode, identifier, integer, NULL, OCTET_STRING, SEQUENCE } from "../x509/der.ts";

export type Passphrase = string | Uint8Array;

const PBES2 = "1.2.840.113549.1.5.13";
const PBKDF2 = "1.2.840.113549.1.5.12";
const PKCS12_TRIPLE_DES = "1.2.840.113549.1.12.1.3";

/** By the ciphers' names and then, in the same order, by their identifiers. */
const KEY_LENGTHS: Record<string, number | undefined> = {
  "AES-128-CBC": 16,
  "AES-192-CBC": 24,
  "AES-256-CBC": 32,
  "DES-EDE3-CBC": 24,
  "2.16.840.1.101.3.4.1.2": 16,
  "2.16.840.1.101.3.4.1.22": 24,
  "2.16.840.1.101.3.4.1.42": 32,
  "1.2.840.113549.3.7": 24,
};

/** By the identifier of the hash or of its HMAC. */
const HASHES: Record<string, string | undefined> = {
  "1.3.14.3.2.26": "sha1",
  "2.16.840.1.101.3.4.2.1": "sha256",
  "2.16.840.1.101.3.4.2.2": "sha384",
  "2.16.840.1.101.3.4.2.3": "sha512",
  "1.2.840.113549.2.7": "sha1",
  "1.2.840.113549.2.9": "sha256",
  "1.2.840.113549.2.10": "sha384",
  "1.2.840.113549.2.11": "sha512",
};

/** What PKCS #12's derivation is asked for. */
const FOR_KEY = 1;
const FOR_VECTOR = 2;
export const FOR_MAC = 3;

const unknownScheme = (name: string): Error => unsupported(`Protecting a key or a certificate with ${name}`);
const bytesOf = (passphrase: Passphrase): Uint8Array =>
  typeof passphrase === "string" ? new Uint8Array($Bytes.encode(passphrase, "utf8")) : passphrase;

function known<Value>(table: Record<string, Value | undefined>, name: string): Value {
  const value = table[name];
  if (value === undefined) throw unknownScheme(name);
  return value;
}

export const hashOf = (algorithm: Element): string => known(HASHES, algorithm.inner.identifier);

/** The lengths of the key and of the vector tell the cipher. */
function decipher(key: Uint8Array, vector: Uint8Array, data: Uint8Array): Uint8Array {
  return new Cipher(vector.length === 8 ? "des" : "aes", "cbc", key, vector, false).whole(data);
}

/** OpenSSL's own scheme, which a block of PEM names in its `DEK-Info` header. */
function traditionalKey(cipher: string, vector: Uint8Array, passphrase: Passphrase): Uint8Array {
  const round = (earlier: Uint8Array): Uint8Array =>
    Digester.start("md5")!.update(earlier).update(bytesOf(passphrase)).update(vector.subarray(0, 8)).digest();
  const first = round(new Uint8Array());
  return new Uint8Array(joinBytes([first, round(first)], known(KEY_LENGTHS, cipher)));
}

export function openTraditional(
  cipher: string,
  vector: Uint8Array,
  data: Uint8Array,
  passphrase: Passphrase,
): Uint8Array {
  return decipher(traditionalKey(cipher, vector, passphrase), vector, data);
}

function randomVector(cipher: string): Uint8Array {
  const vector = new Uint8Array(cipher.startsWith("DES") ? 8 : 16);
  $Hashes.fillRandomly(vector);
  return vector;
}

const encipher = (key: Uint8Array, vector: Uint8Array, data: Uint8Array): Uint8Array =>
  new Cipher(vector.length === 8 ? "des" : "aes", "cbc", key, vector, true).whole(data);

/** Gives the headers of a block of PEM, and its data. */
export function sealTraditionally(cipher: string, data: Uint8Array, passphrase: Passphrase): [string, Uint8Array] {
  const vector = randomVector(cipher);
  const headers = `Proc-Type: 4,ENCRYPTED\nDEK-Info: ${cipher},${$Bytes.decode(vector, "hex").toUpperCase()}\n\n`;
  return [headers, encipher(traditionalKey(cipher, vector, passphrase), vector, data)];
}

/** OpenSSL's count. */
const ROUNDS = 2048;

/** Gives a key of PKCS #8 in its encrypted form. */
export function seal(cipher: string, data: Uint8Array, passphrase: Passphrase): Uint8Array {
  const names = Object.keys(KEY_LENGTHS);
  const length = known(KEY_LENGTHS, cipher);
  const salt = randomVector("AES");
  const vector = randomVector(cipher);
  const sequence = (...parts: Uint8Array[]): Uint8Array => encode(SEQUENCE, parts);
  const hmac = sequence(identifier("1.2.840.113549.2.9"), encode(NULL, []));
  const derivation = sequence(identifier(PBKDF2), sequence(encode(OCTET_STRING, [salt]), integer(ROUNDS), hmac));
  const encryption = sequence(
    identifier(names[names.indexOf(cipher) + names.length / 2]),
    encode(OCTET_STRING, [vector]),
  );
  const sealed = encipher(pbkdf2Sync(passphrase, salt, ROUNDS, length, "sha256"), vector, data);
  return sequence(sequence(identifier(PBES2), sequence(derivation, encryption)), encode(OCTET_STRING, [sealed]));
}

/** https://www.rfc-editor.org/rfc/rfc7292#appendix-B.2 */
export function derivePkcs12(
  hash: string,
  purpose: number,
  passphrase: Passphrase,
  [salt, rounds]: Element[],
  length: number,
): Uint8Array {
  const fresh = Digester.start(hash)!;
  const size = $Hashes.blockSize(fresh.state);
  const inBlocks = (bytes: Uint8Array): Uint8Array =>
    new Uint8Array(size * Math.ceil(bytes.length / size)).map((_, at) => bytes[at % bytes.length]);
  const units = new Uint8Array($Bytes.encode(`${$Bytes.decode(bytesOf(passphrase), "utf8")}\0`, "utf16le"));
  const input = new Uint8Array(joinBytes([inBlocks(salt.content), inBlocks(units.map((_, at) => units[at ^ 1]))]));
  const pieces: Uint8Array[] = [];
  while (pieces.length * fresh.size < length) {
    let piece: Uint8Array = fresh.copy().update(new Uint8Array(size).fill(purpose)).update(input).digest();
    for (let round = rounds?.number ?? 1; round > 1; round--) piece = fresh.copy().update(piece).digest();
    pieces.push(piece);
    // Each block of the input, as one big number, has the repeated piece and one more added to it.
    for (let at = input.length - 1, carry = 0; at >= 0; at--) {
      const sum = input[at] + piece[(at % size) % piece.length] + (at % size === size - 1 ? 1 : carry);
      input[at] = sum;
      carry = sum >> 8;
    }
  }
  return new Uint8Array(joinBytes(pieces, length));
}

/** https://www.rfc-editor.org/rfc/rfc8018#section-6.2 */
function openPbes2([derivation, encryption]: Element[], data: Uint8Array, passphrase: Passphrase): Uint8Array {
  const [method, costs] = derivation.children(2);
  if (method.identifier !== PBKDF2) throw unknownScheme(method.identifier);
  const [salt, rounds, ...optional] = costs.children(2);
  const hmac = optional.find((field) => field.tag === SEQUENCE);
  const [cipher, vector] = encryption.children(2);
  const length = known(KEY_LENGTHS, cipher.identifier);
  const key = pbkdf2Sync(passphrase, salt.content, rounds.number, length, hmac ? hashOf(hmac) : "sha1");
  return decipher(key, vector.content, data);
}

/** Opens data of PKCS #8 or PKCS #12, by the scheme that comes with it. */
export function open(algorithm: Element, data: Uint8Array, passphrase: Passphrase): Uint8Array {
  const [scheme, parameters] = algorithm.children(2);
  if (scheme.identifier === PBES2) return openPbes2(parameters.children(2), data, passphrase);
  if (scheme.identifier !== PKCS12_TRIPLE_DES) throw unknownScheme(scheme.identifier);
  const derive = (purpose: number, length: number): Uint8Array =>
    derivePkcs12("sha1", purpose, passphrase, parameters.children(2), length);
  return decipher(derive(FOR_KEY, 24), derive(FOR_VECTOR, 8), data);
}
