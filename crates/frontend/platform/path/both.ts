// The two kinds of path, each of which leads to the other.

import * as globs from "./globs.ts";
import * as ofPosix from "./posix.ts";
import * as ofWindows from "./win32.ts";

export const posix = { ...ofPosix, matchesGlob: globs.ofPosix };
export const win32 = { ...ofWindows, matchesGlob: globs.ofWindows };

for (const kind of [posix, win32]) Object.assign(kind, { win32, posix });
