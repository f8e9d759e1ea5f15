// Makes new private keys.

import { randomFillSync } from "../random.ts";
import { type Curve, keyOfOctets, keyOfScalar } from "./curves.ts";
import type { Asymmetric, PssLimits } from "./material.ts";
import { keys } from "./service.ts";

interface RsaRecipe {
  algorithm: "rsa" | "rsa-pss";
  bits: number;
  exponent: number;
  limits?: PssLimits;
}

export type Recipe = RsaRecipe | { algorithm: "ec"; curve: Curve } | { algorithm: "ed25519" | "x25519" };

const rsaKey = ({ algorithm, limits }: RsaRecipe, numbers: Asymmetric["numbers"]): Asymmetric => ({
  type: "private",
  algorithm,
  numbers,
  limits,
});

export function makeKey(recipe: Recipe): Asymmetric {
  if ("bits" in recipe) return rsaKey(recipe, keys.callSlowly("generateRsa", recipe.bits, recipe.exponent));
  if ("curve" in recipe) return keyOfScalar(recipe.curve, keys.call("generateScalar", recipe.curve.name))!;
  return keyOfOctets(recipe.algorithm, "private", randomFillSync(new Uint8Array(32)))!;
}

/** Only RSA takes long enough for another thread. */
export function makeKeyLater(recipe: Recipe): Promise<Asymmetric> {
  return new Promise((resolve, reject) => {
    if (!("bits" in recipe)) return $Platform.later(resolve.bind(undefined, makeKey(recipe)));
    keys.submit(
      (error, numbers) => (error ? reject(error) : resolve(rsaKey(recipe, numbers))),
      "generateRsa",
      recipe.bits,
      recipe.exponent,
    );
  });
}
