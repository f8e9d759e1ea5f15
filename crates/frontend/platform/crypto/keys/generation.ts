// https://nodejs.org/api/crypto.html#cryptogeneratekeypairtype-options-callback

import {
  checkFunction,
  checkInt32,
  checkInteger,
  checkObject,
  checkOneOf,
  checkString,
  checkUint32,
} from "../../internal/checks.ts";
import { coded, unsupported, wrongValue } from "../../internal/errors.ts";
import type { Options } from "../../internal/options.ts";
import { Digester, hashNamed } from "../algorithms.ts";
import { answer } from "../arguments.ts";
import { randomFillSync } from "../random.ts";
import { curveNamed } from "./curves.ts";
import { checkEncoding, writeKey } from "./formats.ts";
import { type KeyObject, keyObjectOf } from "./key_object.ts";
import { type Asymmetric, type PssLimits, publicPart } from "./material.ts";
import { makeKey, makeKeyLater, type Recipe } from "./recipes.ts";

function limitsOf({ hashAlgorithm, mgf1HashAlgorithm = hashAlgorithm, saltLength }: Options): PssLimits | undefined {
  if (mgf1HashAlgorithm === undefined && saltLength === undefined) return undefined;
  const [hash, maskHash] = [hashAlgorithm, mgf1HashAlgorithm].map((given = "sha1") => {
    const name = hashNamed(checkString(given, "options.hashAlgorithm"));
    if (!name) throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${given}`);
    return name;
  });
  const salt = checkInt32(saltLength ?? Digester.start(hash)!.size, "options.saltLength", 0);
  return { hashAlgorithm: hash, mgf1HashAlgorithm: maskHash, saltLength: salt };
}

function recipeOf(type: unknown, given: unknown): Recipe {
  const algorithm = checkString(type, "type");
  if (algorithm === "ed25519" || algorithm === "x25519") return { algorithm };
  if (/^(dh|dsa|ed448|x448|ml-|slh-)/.test(algorithm)) throw unsupported(`A key of the type ${algorithm}`);
  if (algorithm !== "ec" && algorithm !== "rsa" && algorithm !== "rsa-pss")
    throw wrongValue("type", type, "must be a supported key type");
  const options = checkObject(given, "options");
  if (algorithm === "ec") {
    if (checkOneOf(options.paramEncoding ?? "named", "options.paramEncoding", ["named", "explicit"]) !== "named") {
      throw unsupported("A curve that is given by its parameters");
    }
    return { algorithm, curve: curveNamed(checkString(options.namedCurve, "options.namedCurve")) };
  }
  const bits = checkUint32(options.modulusLength, "options.modulusLength");
  const exponent = checkUint32(options.publicExponent ?? 0x10001, "options.publicExponent");
  return { algorithm, bits, exponent, limits: algorithm === "rsa" ? undefined : limitsOf(options) };
}

/** Checks the options, and gives the function that makes a pair of a private key in the forms that they ask for. */
function pairingOf({ algorithm }: Recipe, options: Options = {}): (key: Asymmetric) => unknown[] {
  const encodings = (["public", "private"] as const).map((side) => {
    const given = checkObject(options, "options")[`${side}KeyEncoding`] ?? undefined;
    return given === undefined ? given : checkEncoding(given, algorithm, side, `options.${side}KeyEncoding`);
  });
  return (key) =>
    [publicPart(key), key].map((half, at) => (encodings[at] ? writeKey(half, encodings[at]) : keyObjectOf(half)));
}

export function generateKeyPairSync(type: unknown, options?: Options): object {
  const recipe = recipeOf(type, options);
  const [publicKey, privateKey] = pairingOf(recipe, options)(makeKey(recipe));
  return { publicKey, privateKey };
}

export function generateKeyPair(type: unknown, second: any, third?: unknown): void {
  const options = typeof second === "function" ? undefined : second;
  const callback = checkFunction(typeof second === "function" ? second : third, "callback");
  const recipe = recipeOf(type, options);
  const finish = (error: unknown, pair: unknown[] = []): void => process.nextTick(callback, error, ...pair);
  makeKeyLater(recipe)
    .then(pairingOf(recipe, options))
    .then((pair) => finish(null, pair), finish);
}

Object.defineProperty(generateKeyPair, Symbol.for("nodejs.util.promisify.custom"), {
  value: (type: unknown, options: unknown): Promise<object> =>
    new Promise((resolve, reject) => {
      generateKeyPair(type, options, (error: unknown, publicKey: unknown, privateKey: unknown) =>
        error ? reject(error) : resolve({ publicKey, privateKey }),
      );
    }),
});

export function generateKeySync(type: unknown, options: unknown): KeyObject {
  if (checkString(type, "type") !== "hmac" && type !== "aes")
    throw wrongValue("type", type, "must be a supported key type");
  const { length } = checkObject(options, "options");
  const bits =
    type === "aes"
      ? checkOneOf(length, "options.length", [128, 192, 256])
      : checkInteger(length, "options.length", 8, 2 ** 31 - 1);
  return keyObjectOf({ type: "secret", bytes: randomFillSync(new Uint8Array(bits >>> 3)) });
}

export function generateKey(type: unknown, options: unknown, callback: unknown): void {
  answer(generateKeySync(type, options), callback);
}
