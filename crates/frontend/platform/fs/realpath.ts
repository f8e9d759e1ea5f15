// Finding the path of a file that has no links in it.

import { dirname, isAbsolute, join } from "../path/posix.ts";
import { isUrl } from "../url/paths.ts";
import { nameIn, optionsOf, type Path, pathOf } from "./arguments.ts";
import { ifPossible } from "./failures.ts";
import { statsOf } from "./stats.ts";
import { giving, system, type Work } from "./work.ts";

/** The system's own function. */
export function native(path: Path, options?: unknown): Work<string | Uint8Array> {
  const { encoding } = optionsOf(options);
  const file = pathOf(path);
  return giving(system($Files.realpath, file), (real) => nameIn(real, encoding));
}

/** Unlike the system, it names in an error the step that has failed, and can end at a pipe, as `/dev/stdin` may. */
function* resolveByStep(folder: string, path: string): Work<string> {
  let real = isAbsolute(path) ? "/" : folder;
  for (const name of path.split("/").filter(Boolean)) {
    real = join(real, name);
    if (!(yield* statsOf(real, false)).isSymbolicLink()) continue;
    // This fails for a link that leads nowhere, or in a circle.
    const target = yield* statsOf(real, true);
    const text = yield* system($Files.readlink, real);
    const isNameless = (target.isFIFO() || target.isSocket()) && !text.includes("/");
    real = isNameless ? join(dirname(real), text) : yield* resolveByStep(dirname(real), text);
  }
  return real;
}

function* resolve(path: string): Work<string> {
  return (yield* ifPossible(system($Files.realpath, path))) ?? (yield* resolveByStep(process.cwd(), path));
}

export function realpath(path: Path, options?: unknown): Work<string | Uint8Array> {
  const { encoding } = optionsOf(options);
  const file = pathOf(path instanceof Uint8Array || isUrl(path) ? path : `${path}`);
  return giving(resolve(file), (real) => nameIn(real, encoding));
}
