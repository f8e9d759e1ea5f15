// The named export `rootCertificates`. Any program that takes the whole module has it, so the roots are read on first use.

import { systemTrust } from "./x509/trust.ts";

function filled(list: string[]): string[] {
  if (Object.isFrozen(list)) return list;
  list.push(...systemTrust().texts);
  return Object.freeze(list) as string[];
}

const TRAPS = ["defineProperty", "deleteProperty", "get", "getOwnPropertyDescriptor", "has", "isExtensible", "ownKeys"];

const forward = (trap: string): [string, Callback] => [
  trap,
  (list: string[], ...rest: unknown[]) => Reflect.get(Reflect, trap)(filled(list), ...rest),
];

export const rootCertificates: readonly string[] = new Proxy([], Object.fromEntries(TRAPS.map(forward)));
