export * from "../../path/win32.ts";
export { posix, win32, win32 as default } from "../../path/both.ts";
export { ofWindows as matchesGlob } from "../../path/globs.ts";
