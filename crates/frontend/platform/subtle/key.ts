// https://w3c.github.io/webcrypto/#cryptokey-interface

import { type Material, materialOf, materials } from "../crypto/keys/material.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { cloneBy } from "../internal/cloning.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import type { Options } from "../internal/options.ts";
import { syntaxError } from "./arguments.ts";

export interface Key<Kind extends Material = any> {
  material: Kind;
  algorithm: Options;
  extractable: boolean;
  usages: string[];
}

/** Each with the copy that the program is shown, and may change to no effect. */
const keys = new WeakMap<object, [own: Key, shown: Pick<Key, "algorithm" | "usages">]>();

export function keyOf(value: unknown): Key {
  if (!keys.has(value as object)) throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "The key is not of type CryptoKey.");
  return keys.get(value as object)![0];
}

export class CryptoKey {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  get type(): string {
    return materialOf(this)!.type;
  }

  get extractable(): boolean {
    return keyOf(this).extractable;
  }

  get algorithm(): Options {
    return keys.get(this)![1].algorithm;
  }

  get usages(): string[] {
    return keys.get(this)![1].usages;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { type, extractable, algorithm, usages } = this;
    return showWith(this, { type, extractable, algorithm, usages }, depth, options);
  }
}
webInterface(CryptoKey);

export function cryptoKeyOf(key: Key): CryptoKey {
  if (key.usages.length === 0 && key.material.type !== "public")
    throw syntaxError("Usages cannot be empty when creating a key.");
  const object = Object.create(CryptoKey.prototype);
  materials.set(object, key.material);
  keys.set(object, [key, structuredClone({ algorithm: key.algorithm, usages: key.usages })]);
  return object;
}
cloneBy(CryptoKey, keyOf, cryptoKeyOf);
