// `path.matchesGlob`.

import { fitsGlob } from "../glob/pattern.ts";
import { checkString } from "../internal/checks.ts";

export const ofPosix = function matchesGlob(path: string, pattern: string): boolean {
  return fitsGlob(checkString(path, "path"), checkString(pattern, "pattern"));
};

/** The letter of a drive is the same in either case. */
const foldDrive = (path: string): string => path.replace(/^[a-z]:/i, (drive) => drive.toUpperCase());

export const ofWindows = function matchesGlob(path: string, pattern: string): boolean {
  return fitsGlob(
    foldDrive(checkString(path, "path").replaceAll("\\", "/")),
    foldDrive(checkString(pattern, "pattern")),
  );
};
