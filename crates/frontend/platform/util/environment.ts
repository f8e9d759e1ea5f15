// The text of `.env` files.

import { checkString } from "../internal/checks.ts";

/** The variables, in the order of their names. */
export const parseEnv = (text: string): Record<string, string> =>
  Object.setPrototypeOf($Platform.parseEnv(checkString(text, "content")), null);
