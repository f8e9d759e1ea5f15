// The object that `require("dns")` gives. Sockets call its `lookup`, so they see one that a program has put in its place.

import { lookup } from "./lookup.ts";

/** `node/dns.ts` adds the rest. */
export const dns: Record<string, any> = { lookup };
