// Reading and changing what the system records of a file.

import type { Coded } from "../internal/errors.ts";
import { descriptorOf, modeOf, type Options, type Path, pathOf, secondsOf } from "./arguments.ts";
import { Stats } from "./entries.ts";

function statOf(file: string | number, followsLinks: boolean, options?: Options): Stats | undefined {
  try {
    return new Stats($Files.stat(file, followsLinks), options?.bigint);
  } catch (error) {
    if (options?.throwIfNoEntry === false && ["ENOENT", "ENOTDIR"].includes((error as Coded).code)) return undefined;
    throw error;
  }
}

export const statSync = (path: Path, options?: Options) => statOf(pathOf(path), true, options);
export const lstatSync = (path: Path, options?: Options) => statOf(pathOf(path), false, options);
export const fstatSync = (descriptor: number, options?: Options) => statOf(descriptorOf(descriptor), true, options);

export const accessSync = (path: Path, mode?: number): void => $Files.access(pathOf(path), mode ?? 0);

export function existsSync(path: Path): boolean {
  try {
    accessSync(path);
    return true;
  } catch {
    return false;
  }
}

export const chmodSync = (path: Path, mode: unknown): void => $Files.chmod(pathOf(path), modeOf(mode));
export const fchmodSync = (descriptor: number, mode: unknown): void =>
  $Files.chmod(descriptorOf(descriptor), modeOf(mode));

export const chownSync = (path: Path, user: number, group: number): void =>
  $Files.chown(pathOf(path), user, group, true);
export const lchownSync = (path: Path, user: number, group: number): void =>
  $Files.chown(pathOf(path), user, group, false);

export function fchownSync(descriptor: number, user: number, group: number): void {
  $Files.chown(descriptorOf(descriptor), user, group, true);
}

export function utimesSync(path: Path, accessed: unknown, modified: unknown): void {
  $Files.utime(pathOf(path), secondsOf(accessed), secondsOf(modified), true);
}

export function lutimesSync(path: Path, accessed: unknown, modified: unknown): void {
  $Files.utime(pathOf(path), secondsOf(accessed), secondsOf(modified), false);
}

export function futimesSync(descriptor: number, accessed: unknown, modified: unknown): void {
  $Files.utime(descriptorOf(descriptor), secondsOf(accessed), secondsOf(modified), true);
}
