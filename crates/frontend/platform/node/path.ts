export * from "../path/posix.ts";
export { posix, posix as default, win32 } from "../path/both.ts";
export { ofPosix as matchesGlob } from "../path/globs.ts";
