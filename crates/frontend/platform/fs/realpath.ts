// Finding the path of a file that has no links in it.

import { dirname, isAbsolute, join } from "../path/posix.ts";
import { isUrl } from "../url/paths.ts";
import { nameIn, optionsOf, type Path, pathOf } from "./arguments.ts";
import { ifPossible } from "./failures.ts";
import type { Work } from "./operation.ts";
import { statsOf } from "./stats.ts";

/** The system's own function. */
export function native(path: Path, options?: unknown): Work<string | Uint8Array> {
  const { encoding } = optionsOf(options);
  const file = pathOf(path);
  return () => nameIn($Files.realpath(file), encoding);
}

/** Unlike the system, it names in an error the step that has failed, and can end at a pipe, as `/dev/stdin` may. */
function resolveByStep(folder: string, path: string): string {
  let real = isAbsolute(path) ? "/" : folder;
  for (const name of path.split("/").filter(Boolean)) {
    real = join(real, name);
    if (!statsOf(real, false).isSymbolicLink()) continue;
    // This fails for a link that leads nowhere, or in a circle.
    const target = statsOf(real, true);
    const text = $Files.readlink(real);
    const isNameless = (target.isFIFO() || target.isSocket()) && !text.includes("/");
    real = isNameless ? join(dirname(real), text) : resolveByStep(dirname(real), text);
  }
  return real;
}

export function realpath(path: Path, options?: unknown): Work<string | Uint8Array> {
  const { encoding } = optionsOf(options);
  const file = pathOf(path instanceof Uint8Array || isUrl(path) ? path : `${path}`);
  return () => nameIn(ifPossible(() => $Files.realpath(file)) ?? resolveByStep(process.cwd(), file), encoding);
}
