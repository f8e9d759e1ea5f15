// Finds the files that fit patterns.

import { ANY_FOLDERS, compilePatterns, fits, fitsStep, type Pattern, type Step } from "../glob/pattern.ts";
import { checkBoolean, checkInteger, checkObject, checkString } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { basename, dirname, isAbsolute, join, resolve } from "../path/posix.ts";
import { nameIn, type Options, pathOf } from "./arguments.ts";
import { Dirent, type Entry, entriesOf, FOLDER, LINK, leadsToFolder, typeOfMode } from "./entries.ts";
import { ifPossible } from "./failures.ts";
import { statsOf } from "./stats.ts";
import { system, type Work } from "./work.ts";

/**
 * What remains of a pattern: its next step, and what remains after that. `undefined` is its end.
 * A step is tried on the folder's listing, or else is a name that is looked up, and is then followed even if it is a link.
 */
type Remainder = { step: Step; isListed: boolean; rest: Remainder } | undefined;

function chainOf(steps: Step[]): Remainder {
  return steps.reduceRight<Remainder>((rest, step, index) => {
    const isListed = typeof step !== "string" || (steps[index - 1] === ANY_FOLDERS && step !== ".." && step !== "");
    return { step, isListed, rest };
  }, undefined);
}

/** A final `**` after a plain name may stand for nothing, even if the name is no folder's. */
function mayEndAtFile({ step, rest }: NonNullable<Remainder>): boolean {
  return !rest || (typeof step === "string" && rest.step === ANY_FOLDERS && !rest.rest);
}

/** A path that the search has reached, and what remains of each pattern that has led there. */
interface Place {
  path: string;
  type: number;
  remainders: Set<Remainder>;
  /** The real paths of the folders from which links have been followed on the way. */
  followed: string[];
}

function checkStrings(values: unknown[], name: string): string[] {
  return values.map((value, index) => checkString(value, `${name}[${index}]`));
}

const depthOf = (path: string): number => path.split("/").filter((name) => name !== "" && name !== ".").length;

class Search {
  readonly #cwd: string;
  readonly #root: string;
  readonly #withFileTypes: boolean;
  readonly #followsLinks: boolean;
  readonly #maxDepth: number;
  readonly #excludedPatterns: Pattern[] = [];
  readonly #excludingFunction: Callback | undefined;
  /** What remained of the patterns at each path that has been visited. `..` can lead to one again. */
  readonly #visited = new Map<string, Set<Remainder>>();
  /** The places that have yet to be searched, with the next at the end. */
  readonly #stack = ["/", "."].map((path) => ({ path, type: FOLDER, remainders: new Set(), followed: [] }) as Place);

  constructor(options: unknown = {}) {
    const { cwd, exclude, withFileTypes, followSymlinks, maxDepth } = checkObject(options, "options");
    this.#cwd = pathOf(cwd ?? ".", "options.cwd");
    this.#root = resolve(this.#cwd);
    this.#withFileTypes = Boolean(withFileTypes);
    this.#followsLinks = checkBoolean(followSymlinks ?? false, "options.followSymlinks");
    const isUnlimited = maxDepth === undefined || maxDepth === Infinity;
    this.#maxDepth = isUnlimited ? Infinity : checkInteger(maxDepth, "options.maxDepth");
    if (Array.isArray(exclude)) {
      const anchored = (pattern: Pattern): Pattern =>
        pattern[0] === "" ? pattern : [...this.#root.replace(/\/$/, "").split("/"), ...pattern];
      const texts = checkStrings(exclude, "options.exclude").map((text) => join(text).replace(/(?<=.)\/$/, ""));
      this.#excludedPatterns = texts.flatMap(compilePatterns).map(anchored);
    } else if (typeof exclude === "function") this.#excludingFunction = exclude;
    else if (exclude !== undefined && exclude !== null) {
      throw wrongType("options.exclude", "of type function or string[]", exclude);
    }
  }

  add(pattern: Pattern): void {
    const whole = chainOf(pattern.slice(pattern[0] === "" || pattern[0] === "." ? 1 : 0));
    if (whole && whole.step !== "") this.#stack[pattern[0] === "" ? 0 : 1].remainders.add(whole);
  }

  get isDone(): boolean {
    return this.#stack.length === 0;
  }

  /**
   * Searches one more place, and gives the results that are there. It goes depth first, and into a folder's last entry
   * first, which is the order of Node's results.
   */
  *advance(): Work<unknown[]> {
    const place = this.#stack.pop()!;
    const results = (yield* this.#arrive(place)) ? [this.#present(place)] : [];
    for (const next of yield* this.#placesAfter(place)) {
      const isMatch = next.remainders.delete(undefined);
      if (isMatch && (yield* this.#arrive({ ...next, remainders: new Set([undefined]) })))
        results.push(this.#present(next));
      if (this.#mayGoOn(next)) this.#stack.push(next);
    }
    return results;
  }

  *all(): Work<unknown[]> {
    const batches = [];
    while (!this.isDone) batches.push(yield* this.advance());
    return batches.flat();
  }

  #absolute(path: string): string {
    return isAbsolute(path) ? path : `${this.#root}/${path}`;
  }

  #present({ path, type }: Place, shown = path): unknown {
    if (!this.#withFileTypes) return nameIn(shown);
    const whole = isAbsolute(path) ? path : join(this.#cwd, path);
    return new Dirent(nameIn(basename(whole)), type, nameIn(dirname(whole)));
  }

  /** Takes the steps that use up no name, and drops what was done here before. Gives whether this is a new result. */
  *#arrive({ path, type, remainders }: Place): Work<boolean> {
    for (const remainder of remainders) {
      const isFinalSlash = remainder?.step === "" && (type === FOLDER || (yield* leadsToFolder(this.#absolute(path))));
      if (isFinalSlash || remainder?.step === ANY_FOLDERS) remainders.add(remainder.rest);
    }
    const done = this.#visited.get(path) ?? new Set();
    this.#visited.set(path, done);
    for (const remainder of remainders) {
      if (done.has(remainder)) remainders.delete(remainder);
      done.add(remainder);
    }
    return remainders.has(undefined);
  }

  /** The entries of a folder that some step leads to. */
  *#placesAfter(place: Place): Work<Place[]> {
    const remainders = [...place.remainders].filter((remainder) => remainder !== undefined);
    const listed = remainders.filter(({ isListed }) => isListed);
    const listing =
      listed.length > 0 ? yield* ifPossible(system($Files.scandir, this.#absolute(place.path))) : undefined;
    const places = new Map<string, Place | undefined>();
    for (const entry of entriesOf(listing ?? [])) places.set(entry.name, yield* this.#tryEntry(place, entry, listed));
    for (const { step, isListed, rest } of remainders) {
      if (isListed || typeof step !== "string" || step === "") continue;
      const path = join(place.path, step);
      const found = yield* ifPossible(statsOf(this.#absolute(path), false));
      if (!found) continue;
      const next = places.get(step) ?? { ...place, path, type: typeOfMode(found.mode), remainders: new Set() };
      next.remainders.add(rest);
      places.set(step, next);
    }
    return [...places.values()].filter((next) => next !== undefined).filter((next) => !this.#isExcluded(next.path));
  }

  /** Gives nothing if the entry takes none of the patterns further. */
  *#tryEntry(folder: Place, { name, type }: Entry, remainders: NonNullable<Remainder>[]): Work<Place | undefined> {
    const fitting = remainders.filter(({ step }) => fitsStep(name, step));
    if (fitting.length === 0) return undefined;
    const next: Place = { path: join(folder.path, name), type, remainders: new Set(), followed: folder.followed };
    if (fitting.some(({ step }) => step === ANY_FOLDERS) && this.#isTurnedDown(next, name)) return undefined;
    const isFollowed = type === LINK && this.#followsLinks && (yield* this.#isNewFolder(folder, next.path));
    if (isFollowed) next.followed = [...folder.followed, yield* this.#realPath(folder.path)];
    for (const remainder of fitting) {
      if (type === FOLDER || isFollowed)
        next.remainders.add(remainder.step === ANY_FOLDERS ? remainder : remainder.rest);
      else if (mayEndAtFile(remainder)) next.remainders.add(undefined);
    }
    return next.remainders.size > 0 ? next : undefined;
  }

  #realPath(path: string): Work<string> {
    return system($Files.realpath, this.#absolute(path));
  }

  /** Whether a link leads to a folder that the search is not already inside. */
  *#isNewFolder(place: Place, link: string): Work<boolean> {
    if (!(yield* leadsToFolder(this.#absolute(link)))) return false;
    const target = `${yield* this.#realPath(link)}/`;
    return ![...place.followed, yield* this.#realPath(place.path)].some((folder) => `${folder}/`.startsWith(target));
  }

  /** As on Node, a function is asked about each name that `**` meets, and about each path that is searched further. */
  #isTurnedDown(place: Place, shown: string): boolean {
    return Boolean(this.#excludingFunction?.(this.#present(place, shown)));
  }

  #isExcluded(path: string, ending = ""): boolean {
    if (this.#maxDepth < Infinity && depthOf(path) > this.#maxDepth) return true;
    return this.#excludedPatterns.some((pattern) => fits(this.#absolute(path) + ending, pattern));
  }

  /** `folder/**` keeps the search out of a folder, though the folder itself may be a result. */
  #mayGoOn(place: Place): boolean {
    const { path, type, remainders } = place;
    return remainders.size > 0 && !(type === FOLDER && this.#isExcluded(path, "/")) && !this.#isTurnedDown(place, path);
  }
}

export function searchFor(given: unknown, options: unknown): Search {
  const search = new Search(options);
  const texts = Array.isArray(given) ? checkStrings(given, "patterns") : [checkString(given, "patterns")];
  for (const pattern of texts.flatMap(compilePatterns)) search.add(pattern);
  return search;
}

export function glob(patterns: string | string[], options?: Options): Work<unknown[]> {
  return searchFor(patterns, options).all();
}
