// RSA and the elliptic curves.

import { agree } from "../crypto/agreement.ts";
import { Digester, hashNamed } from "../crypto/algorithms.ts";
import { type Curve, curveNamed, keyOfOctets, keyOfPoint } from "../crypto/keys/curves.ts";
import { type Asymmetric, modulusBits } from "../crypto/keys/material.ts";
import { makeKey, makeKeyLater } from "../crypto/keys/recipes.ts";
import { keys, rsaHandleOf } from "../crypto/keys/service.ts";
import { type Scheme, signDigest, verifyDigest } from "../crypto/signing.ts";
import type { Options } from "../internal/options.ts";
import { type Algorithm, DERIVING } from "./algorithm.ts";
import {
  accessError,
  bufferSource,
  bytesMember,
  countMember,
  dataError,
  hashNameOf,
  member,
  notSupported,
  operationError,
} from "./arguments.ts";
import { type Key, keyOf } from "./key.ts";

const SIGNING = { public: ["verify"], private: ["sign"] };
const AGREEING = { public: [], private: DERIVING };

function checkKind(material: Asymmetric, algorithm: string): void {
  if (material.algorithm !== algorithm) throw dataError("Invalid key type");
}

function rsa(jwkName: (bits: string) => string): Pick<Algorithm, "describe" | "generate" | "jwkName"> {
  return {
    describe(parameters, material: Asymmetric) {
      checkKind(material, "rsa");
      const hash = { name: hashNameOf(member(parameters, "hash")) };
      return {
        name: parameters.name,
        modulusLength: modulusBits(material),
        publicExponent: new Uint8Array(material.numbers.e),
        hash,
      };
    },
    jwkName: ({ hash }) => (hash.name.startsWith("SHA-") ? jwkName(hash.name.slice(4)) : undefined),
    async generate(parameters) {
      hashNameOf(member(parameters, "hash"));
      const exponent = bytesMember(parameters, "publicExponent").reduce((number, byte) => 256 * number + byte, 0);
      return makeKeyLater({ algorithm: "rsa", bits: countMember(parameters, "modulusLength"), exponent }).catch(
        (error) => {
          throw operationError(error.message);
        },
      );
    },
  };
}

/** The operations of an algorithm that signs a digest. */
function signing(
  schemeOf: (parameters: Options, key: Key) => Partial<Scheme> & { hash: string },
): Pick<Algorithm, "sign" | "verify" | "usages"> {
  function prepare(parameters: Options, key: Key, data: Uint8Array): [Asymmetric, Scheme, Uint8Array] {
    const { hash, ...rest } = schemeOf(parameters, key);
    const scheme = { hash: hashNamed(hash)!, isPss: false, saltLength: undefined, isRaw: true, ...rest };
    return [key.material, scheme, Digester.start(hash)!.update(data).digest()];
  }
  return {
    usages: SIGNING,
    sign: (parameters, key, data) => signDigest(...prepare(parameters, key, data)),
    verify: (parameters, key, data, signature) => verifyDigest(...prepare(parameters, key, data), signature),
  };
}

function oaep(operation: "encryptRsa" | "decryptRsa"): Algorithm["encrypt"] {
  return ({ label }, { algorithm, material }, data) => {
    const bytes = label === undefined ? label : bufferSource(label, "label");
    const result = keys.call(
      operation,
      rsaHandleOf(material),
      { scheme: "oaep", hash: hashNamed(algorithm.hash.name)!, label: bytes },
      data,
    );
    if (!result) throw operationError();
    return result;
  };
}

function curveOf(parameters: Options): Curve {
  const name = `${member(parameters, "namedCurve")}`;
  if (!/^P-(256|384|521)$/.test(name)) throw notSupported("Unrecognized namedCurve");
  return curveNamed(name);
}

const EC: Pick<Algorithm, "describe" | "generate" | "readRaw"> = {
  describe(parameters, material: Asymmetric) {
    checkKind(material, "ec");
    if (material.curve !== curveOf(parameters).name) throw dataError("Named curve mismatch");
    return { name: parameters.name, namedCurve: material.curve };
  },
  readRaw: (parameters, bytes) => keyOfPoint(curveOf(parameters), bytes),
  generate: (parameters) => makeKey({ algorithm: "ec", curve: curveOf(parameters) }),
};

function octets(algorithm: "ed25519" | "x25519"): typeof EC {
  return {
    describe({ name }, material: Asymmetric) {
      checkKind(material, algorithm);
      return { name };
    },
    readRaw: (_, bytes) => keyOfOctets(algorithm, "public", bytes),
    generate: () => makeKey({ algorithm }),
  };
}

const derive: Algorithm["derive"] = (parameters, key, bits) => {
  const other = keyOf(member(parameters, "public"));
  if (other.material.type !== "public") throw accessError("algorithm.public must be a public key");
  if (other.algorithm.name !== key.algorithm.name) throw accessError("key algorithm mismatch");
  if (other.material.curve !== key.material.curve) throw accessError("Named curve mismatch");
  const secret = agree(key.material, other.material);
  if (!secret || bits! > 8 * secret.length) throw operationError(secret && "derived bit length is too small");
  if (bits === undefined) return secret;
  const kept = secret.slice(0, Math.ceil(bits / 8));
  kept[kept.length - 1] &= 0xff << (-bits & 7);
  return kept;
};

export const ASYMMETRIC: Record<string, Algorithm> = {
  "RSASSA-PKCS1-v1_5": { ...rsa((bits) => `RS${bits}`), ...signing((_, key) => ({ hash: key.algorithm.hash.name })) },
  "RSA-PSS": {
    ...rsa((bits) => `PS${bits}`),
    ...signing((parameters, key) => ({
      hash: key.algorithm.hash.name,
      isPss: true,
      saltLength: countMember(parameters, "saltLength"),
    })),
  },
  "RSA-OAEP": {
    ...rsa((bits) => (bits === "1" ? "RSA-OAEP" : `RSA-OAEP-${bits}`)),
    usages: { public: ["encrypt", "wrapKey"], private: ["decrypt", "unwrapKey"] },
    encrypt: oaep("encryptRsa"),
    decrypt: oaep("decryptRsa"),
  },
  ECDSA: { ...EC, ...signing((parameters) => ({ hash: hashNameOf(member(parameters, "hash")) })) },
  ECDH: { ...EC, usages: AGREEING, derive },
  Ed25519: {
    ...octets("ed25519"),
    usages: SIGNING,
    jwkName: () => "Ed25519",
    sign: (_, { material }, data) => keys.call("signEd25519", material.numbers.d, data),
    verify: (_, { material }, data, signature) => keys.call("verifyEd25519", material.numbers.x, data, signature),
  },
  X25519: { ...octets("x25519"), usages: AGREEING, derive },
};
