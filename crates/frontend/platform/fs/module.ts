// The object that `require("fs")` gives. Streams call its functions, so they see those that a program has replaced.

import * as callbacks from "./callbacks.ts";
import * as synchronous from "./synchronous.ts";

/** `node/fs.ts` adds the classes, which in turn depend on this. */
export const fs: Record<string, any> = { ...callbacks, ...synchronous };
