import { pbkdf2Sync } from "../crypto/hashes.ts";
import { withCallback } from "../fs/later.ts";

export * from "../crypto/hashes.ts";
export * from "../crypto/random.ts";
export { crypto as webcrypto, getRandomValues, randomUUID } from "../web/crypto.ts";

export const pbkdf2 = withCallback(pbkdf2Sync);
