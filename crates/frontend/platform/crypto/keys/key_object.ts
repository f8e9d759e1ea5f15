// https://nodejs.org/api/crypto.html#class-keyobject

import { Buffer } from "../../buffer/buffer.ts";
import { checkObject, checkOneOf } from "../../internal/checks.ts";
import { cloneBy } from "../../internal/cloning.ts";
import { wrongType } from "../../internal/errors.ts";
import { linked } from "../../internal/linked.ts";
import { secretOf } from "../arguments.ts";
import { timingSafeEqual } from "../at_once.ts";
import { curveNamed } from "./curves.ts";
import { writeSpki } from "./der.ts";
import { checkEncoding, readKey, writeKey } from "./formats.ts";
import { writeJwk } from "./jwk.ts";
import {
  type Asymmetric,
  isRsa,
  type Material,
  materialOf,
  materials,
  modulusBits,
  publicPart,
  type Secret,
  wrongKeyType,
} from "./material.ts";

const own = <Kind extends Material>(key: KeyObject): Kind => materialOf(key) as Kind;

export class KeyObject {
  constructor() {
    throw wrongType("handle", "of type object", undefined);
  }

  static from(key: any): KeyObject {
    if (!materialOf(key) || key instanceof KeyObject) throw wrongType("key", "an instance of CryptoKey", key);
    return keyObjectOf(materialOf(key)!);
  }

  get type(): string {
    return own(this).type;
  }

  equals(other: unknown): boolean {
    if (!(other instanceof KeyObject)) throw wrongType("otherKeyObject", "an instance of KeyObject", other);
    const [left, right] = [own(this), own(other)].map((key) =>
      key.type === "secret" ? key.bytes : writeSpki(publicPart(key)),
    );
    return this.type === other.type && left.length === right.length && timingSafeEqual(left, right);
  }

  toCryptoKey(algorithm: unknown, isExtractable: unknown, usages: unknown): unknown {
    return linked("toCryptoKey")(own(this), algorithm, isExtractable, usages);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: "KeyObject", configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize(): number {
    return own<Secret>(this).bytes.length;
  }

  export(options: unknown = {}): unknown {
    const format = checkOneOf(checkObject(options, "options").format, "options.format", [undefined, "buffer", "jwk"]);
    return format === "jwk" ? writeJwk(own(this)) : Buffer.from(own<Secret>(this).bytes);
  }
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType(): string {
    return own<Asymmetric>(this).algorithm;
  }

  get asymmetricKeyDetails(): object {
    const key = own<Asymmetric>(this);
    if (!isRsa(key)) return key.curve ? { namedCurve: curveNamed(key.curve).alias } : {};
    return {
      modulusLength: modulusBits(key),
      publicExponent: BigInt(`0x0${$Bytes.decode(key.numbers.e, "hex")}`),
      ...key.limits,
    };
  }

  export(options: unknown): unknown {
    const key = own<Asymmetric>(this);
    return writeKey(key, checkEncoding(options, key.algorithm, key.type, "options"));
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

export function keyObjectOf(material: Material): KeyObject {
  const key = Object.create(
    { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject }[material.type].prototype,
  );
  materials.set(key, material);
  return key;
}
cloneBy(KeyObject, own, keyObjectOf);

export function createSecretKey(key: unknown, encoding?: string): KeyObject {
  if (materialOf(key)) throw wrongType("key", "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", key);
  return keyObjectOf({ type: "secret", bytes: new Uint8Array(secretOf(key, "key", undefined, encoding)) });
}

export function createPublicKey(key: any): KeyObject {
  const given = materialOf(key) ?? materialOf(key?.key);
  if (given && given.type !== "private") throw wrongKeyType(given, "private");
  return keyObjectOf(readKey(key, "public"));
}

export const createPrivateKey = (key: unknown): KeyObject => keyObjectOf(readKey(key, "private"));
