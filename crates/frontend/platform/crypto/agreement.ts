// The secret that a private key shares with another's public one.

import { pointOf } from "./keys/curves.ts";
import type { Asymmetric } from "./keys/material.ts";
import { keys } from "./keys/service.ts";

/** The keys are of one curve. There is no secret if the public one has a small order, which would make it zero. */
export function agree(own: Asymmetric, other: Asymmetric): Uint8Array | undefined {
  if (own.curve) return keys.call("agreeEcdh", own.curve, own.numbers.d, pointOf(other));
  const secret = keys.call("x25519", own.numbers.d, other.numbers.x);
  return secret.reduce((bits, byte) => bits | byte) === 0 ? undefined : secret;
}
