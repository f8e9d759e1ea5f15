// `Cipheriv` and `Decipheriv`, and the ciphers by their names.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { StringDecoder } from "../buffer/decoder.ts";
import { encodingOf } from "../buffer/encodings.ts";
import { checkString } from "../internal/checks.ts";
import { coded, unsupported, wrongType, wrongValue } from "../internal/errors.ts";
import type { Options } from "../internal/options.ts";
import type { Done } from "../stream/base.ts";
import { secretOf } from "./arguments.ts";
import { blockSizeOf, Cipher, ciphers } from "./cipher.ts";
import { dataOf, LazyTransform } from "./streams.ts";

interface Algorithm {
  name: string;
  family: string;
  mode: string;
  keyLength: number;
  ivLength: number;
}

const ALGORITHMS = new Map<string, Algorithm>();

function offer(family: string, mode: string, keyLength: number, ivLength: number, ...names: string[]): void {
  for (const name of names) ALGORITHMS.set(name, { name: names[0], family, mode, keyLength, ivLength });
}

for (const bits of [128, 192, 256]) {
  offer("aes", "cbc", bits / 8, 16, `aes-${bits}-cbc`, `aes${bits}`);
  for (const mode of ["cfb", "ctr", "ofb"]) offer("aes", mode, bits / 8, 16, `aes-${bits}-${mode}`);
  offer("aes", "ecb", bits / 8, 0, `aes-${bits}-ecb`);
  offer("aes", "gcm", bits / 8, 12, `id-aes${bits}-gcm`, `aes-${bits}-gcm`);
}
offer("chacha20", "stream", 32, 16, "chacha20");
offer("chacha20-poly1305", "stream", 32, 12, "chacha20-poly1305");
offer("des", "cbc", 24, 8, "des-ede3-cbc", "des3");
offer("des", "cfb", 24, 8, "des-ede3-cfb");
offer("des", "ecb", 24, 0, "des-ede3", "des-ede3-ecb");

/** The names that OpenSSL knows besides start like these. */
const OTHERS = /^(aes-?(128|192|256)-(cbc-|ccm|cfb|gcm-|ocb|siv|wrap|xts)|aria|camellia|des-ede|des3-|id-|sm4)/;

export const getCiphers = (): string[] =>
  [...ALGORITHMS.keys()].map((name) => name.replace(/^(id-.*)gcm/, "$1GCM")).sort();

export function getCipherInfo(given: unknown): object | undefined {
  if (typeof given === "number") throw unsupported("Naming a cipher by its number");
  const found = ALGORITHMS.get(checkString(given, "nameOrNid").toLowerCase());
  if (!found) return found;
  const { name, family, mode, keyLength, ivLength } = found;
  return {
    mode,
    name,
    ...(mode !== "stream" && { blockSize: blockSizeOf(family, mode) }),
    ...(ivLength > 0 && { ivLength }),
    keyLength,
  };
}

function algorithmNamed(given: unknown): Algorithm {
  const name = checkString(given, "cipher").toLowerCase();
  if (ALGORITHMS.has(name)) return ALGORITHMS.get(name)!;
  throw OTHERS.test(name)
    ? unsupported(`The cipher ${name}`)
    : coded(Error, "ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");
}

const invalidState = (operation: string): Error =>
  coded(Error, "ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${operation}`);
const invalidTag = (length: number): Error =>
  coded(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${length}`);

/** The length of the tag, if the cipher has one. A short one is easier to forge, so it must be asked for. */
function tagLengthOf({ family, mode }: Algorithm, options: Options | undefined): number | undefined {
  const length = options?.authTagLength ?? 16;
  if (length >>> 0 !== length) throw wrongValue("options.authTagLength", length);
  if (mode !== "gcm" && family !== "chacha20-poly1305") return undefined;
  if (length < 1 || length > 16 || (mode === "gcm" && length < 12 && length !== 4 && length !== 8))
    throw invalidTag(length);
  return length;
}

const KEYS = "ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey";

class Ciphering extends LazyTransform {
  readonly _options: Options | undefined;
  readonly #cipher: Cipher;
  readonly #encrypts: boolean;
  readonly #tagLength: number | undefined;
  /** The one that it has made, or that it has been given. */
  #tag: Uint8Array | undefined;
  #isFinal = false;
  #decoder: InstanceType<typeof StringDecoder> | undefined;

  constructor(encrypts: boolean, name: unknown, givenKey: unknown, givenVector: unknown, options: Options | undefined) {
    super();
    checkString(name, "cipher");
    const key = secretOf(givenKey, "key", KEYS, options?.encoding);
    const vector = givenVector === null ? new Uint8Array() : secretOf(givenVector, "iv");
    const algorithm = algorithmNamed(name);
    if (algorithm.mode === "gcm" ? vector.length === 0 : vector.length !== algorithm.ivLength) {
      throw coded(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
    }
    this.#tagLength = tagLengthOf(algorithm, options);
    if (key.length !== algorithm.keyLength) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
    this._options = options;
    this.#encrypts = encrypts;
    this.#cipher = new Cipher(algorithm.family, algorithm.mode, key, vector, encrypts);
  }

  #output(bytes: Uint8Array, encoding: unknown, isLast: boolean): Bytes | string {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (!encoding || encoding === "buffer") return buffer;
    this.#decoder ??= new StringDecoder(encodingOf(encoding));
    if (this.#decoder.encoding !== encodingOf(encoding)) {
      throw wrongValue("outputEncoding", encoding, `cannot be changed from '${this.#decoder.encoding}'`);
    }
    return isLast ? this.#decoder.end(buffer) : this.#decoder.write(buffer);
  }

  update(data: unknown, inputEncoding?: string, outputEncoding?: string): Bytes | string {
    const bytes = dataOf(data, inputEncoding);
    if (this.#isFinal) throw new Error("Trying to add data in unsupported state");
    return this.#output(this.#cipher.update(bytes), outputEncoding, false);
  }

  final(encoding?: string): Bytes | string {
    if (this.#isFinal) throw coded(Error, "ERR_CRYPTO_INVALID_STATE", "Invalid state");
    this.#isFinal = true;
    const { handle } = this.#cipher;
    if (this.#tagLength && this.#encrypts) this.#tag = ciphers.call("tag", handle).subarray(0, this.#tagLength);
    else if (this.#tagLength && !(this.#tag && ciphers.call("hasTag", handle, this.#tag))) {
      throw new Error("Unsupported state or unable to authenticate data");
    }
    return this.#output(this.#cipher.finish(), encoding, true);
  }

  setAutoPadding(pads: unknown): this {
    if (this.#isFinal) throw invalidState("setAutoPadding");
    this.#cipher.pads = Boolean(pads);
    return this;
  }

  setAAD(data: unknown, options?: Options): this {
    const bytes = secretOf(data, "aadbuf", undefined, options?.encoding);
    if (this.#isFinal || !this.#tagLength) throw invalidState("setAAD");
    ciphers.call("authenticate", this.#cipher.handle, bytes);
    return this;
  }

  static tagOf(ciphering: Ciphering): Bytes {
    if (!ciphering.#tag) throw invalidState("getAuthTag");
    return Buffer.from(ciphering.#tag);
  }

  static expectTag(ciphering: Ciphering, tag: Uint8Array): void {
    if (ciphering.#isFinal || ciphering.#tag || !ciphering.#tagLength) throw invalidState("setAuthTag");
    if (tag.length !== ciphering.#tagLength) throw invalidTag(tag.length);
    ciphering.#tag = new Uint8Array(tag);
  }

  override _transform(chunk: unknown, encoding: string, done: Done): void {
    done(null, this.update(chunk, encoding));
  }

  override _flush(done: Done): void {
    let last: unknown;
    try {
      last = this.final();
    } catch (error) {
      return done(error);
    }
    done(null, last);
  }
}

export class Cipheriv extends Ciphering {
  constructor(name: unknown, key: unknown, vector: unknown, options?: Options) {
    super(true, name, key, vector, options);
  }

  getAuthTag(): Bytes {
    return Ciphering.tagOf(this);
  }
}

export class Decipheriv extends Ciphering {
  constructor(name: unknown, key: unknown, vector: unknown, options?: Options) {
    super(false, name, key, vector, options);
  }

  setAuthTag(tag: unknown, encoding?: string): this {
    if (tag === undefined)
      throw wrongType("buffer", "of type string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView", tag);
    Ciphering.expectTag(this, secretOf(tag, "buffer", undefined, encoding));
    return this;
  }
}

export const createCipheriv = (name: unknown, key: unknown, vector: unknown, options?: Options): Cipheriv =>
  new Cipheriv(name, key, vector, options);
export const createDecipheriv = (name: unknown, key: unknown, vector: unknown, options?: Options): Decipheriv =>
  new Decipheriv(name, key, vector, options);
