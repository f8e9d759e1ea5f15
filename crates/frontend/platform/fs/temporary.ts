// Folders and files with names that nothing else has.

import { resolve } from "../path/posix.ts";
import { nameIn, optionsOf, type Path, pathOf } from "./arguments.ts";
import { removeTree } from "./removal.ts";
import { giving, now, system, type Work } from "./work.ts";

type Name = string | Uint8Array;

/** The template for the system, and how to give its result to the program. */
function templateOf(prefix: Path, options: unknown): { template: string; present: (path: string) => Name } {
  const { encoding } = optionsOf(options);
  return { template: `${pathOf(prefix, "prefix")}XXXXXX`, present: (path) => nameIn(path, encoding) };
}

export function mkdtemp(prefix: Path, options?: unknown): Work<Name> {
  const { template, present } = templateOf(prefix, options);
  return giving(system($Files.mkdtemp, template), present);
}

export function mkstemp(prefix: Path, options?: unknown): Work<{ path: Name; fd: number }> {
  // Unlike `mkdtemp`, it gives bytes if it is given bytes.
  const { template, present } = templateOf(prefix, options ?? (prefix instanceof Uint8Array ? "buffer" : "utf8"));
  return giving(system($Files.mkstemp, template), ([path, fd]) => ({ path: present(path), fd }));
}

/** The folder can be removed even after the working folder has changed. */
export function removableFolder(prefix: Path, options: unknown): Work<{ path: Name; removal: () => Work }> {
  const { template, present } = templateOf(prefix, options);
  return giving(system($Files.mkdtemp, template), (path) => {
    const absolute = resolve(path);
    return { path: present(path), removal: () => removeTree(absolute) };
  });
}

export function mkdtempDisposableSync(prefix: Path, options?: unknown): object {
  const { path, removal } = now(removableFolder(prefix, options));
  return { path, remove: () => now(removal()), [Symbol.dispose]: () => now(removal()) };
}
