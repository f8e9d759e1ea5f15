// `Hash` and `Hmac`, which are fed by `update` or as streams.

import { Bytes } from "../buffer/buffer.ts";
import { checkString, checkUint32 } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import type { Done, StreamOptions } from "../stream/base.ts";
import { Digester, Signer } from "./algorithms.ts";
import { secretOf } from "./arguments.ts";
import { dataOf, encoded, LazyTransform } from "./streams.ts";

const finalized = (): Error => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

class Digesting extends LazyTransform {
  readonly _options: StreamOptions | undefined;
  readonly #sink: Digester | Signer;
  #isFinal = false;

  constructor(sink: Digester | Signer, options?: StreamOptions) {
    super();
    this._options = options;
    this.#sink = sink;
  }

  static isFinal(digesting: Digesting): boolean {
    return digesting.#isFinal;
  }

  update(data: unknown, encoding?: string): this {
    if (this.#isFinal) throw finalized();
    this.#sink.update(dataOf(data, encoding));
    return this;
  }

  digest(encoding?: string): string | Bytes {
    if (this.#isFinal) throw finalized();
    this.#isFinal = true;
    return encoded(this.#sink.digest(), encoding);
  }

  override _transform(chunk: unknown, encoding: string, done: Done): void {
    this.#sink.update(dataOf(chunk, encoding));
    done();
  }

  override _flush(done: Done): void {
    done(null, this.#sink.digest());
  }
}

function sized(digester: Digester | undefined, options?: StreamOptions): Digester {
  const size =
    options?.outputLength === undefined ? undefined : checkUint32(options.outputLength, "options.outputLength");
  if (!digester) throw new Error("Digest method not supported");
  if (size === undefined || digester.resize(size)) return digester;
  const message = "error:030000B2:digital envelope routines::not XOF or invalid length";
  throw Object.assign(new Error(message), { code: "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH" });
}

export class Hash extends Digesting {
  readonly #digester: Digester;

  constructor(algorithm: string | Digester, options?: StreamOptions) {
    const started = algorithm instanceof Digester ? algorithm : Digester.start(checkString(algorithm, "algorithm"));
    const digester = sized(started, options);
    super(digester, options);
    this.#digester = digester;
  }

  copy(options?: StreamOptions): Hash {
    if (Digesting.isFinal(this)) throw finalized();
    return new Hash(this.#digester.copy(), options);
  }
}

const KEYS = "ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey";

export class Hmac extends Digesting {
  constructor(algorithm: string, key: unknown, options?: StreamOptions) {
    checkString(algorithm, "hmac");
    const encoding = options?.encoding === "buffer" ? undefined : (options?.encoding ?? undefined);
    if (encoding !== undefined) checkString(encoding, "options.encoding");
    super(new Signer(algorithm, secretOf(key, "key", KEYS, encoding)), options);
  }

  /** Unlike a hash, it gives nothing if it is asked again. */
  override digest(encoding?: string): string | Bytes {
    return Digesting.isFinal(this) ? encoded(new Bytes(), encoding) : super.digest(encoding);
  }
}

export const createHash = (algorithm: string, options?: StreamOptions): Hash => new Hash(algorithm, options);
export const createHmac = (algorithm: string, key: unknown, options?: StreamOptions): Hmac =>
  new Hmac(algorithm, key, options);
