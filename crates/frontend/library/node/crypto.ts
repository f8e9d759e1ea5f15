import { pbkdf2Sync } from "../crypto/hashes.ts";
import { withCallback } from "../fs/operation.ts";

export * from "../crypto/hashes.ts";
export * from "../crypto/random.ts";
export { crypto as webcrypto, getRandomValues, randomUUID } from "../web/crypto.ts";

export const pbkdf2 = withCallback(function pbkdf2(...values: Parameters<typeof pbkdf2Sync>) {
  const key = pbkdf2Sync(...values);
  return () => key;
});
