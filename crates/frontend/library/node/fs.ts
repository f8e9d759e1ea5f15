export * from "../fs/callbacks.ts";
export { constants } from "../fs/constants.ts";
export {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "../fs/contents.ts";
export * from "../fs/entries.ts";
export * from "../fs/folder.ts";
export * from "../fs/glob.ts";
export * from "../fs/metadata.ts";
export * from "../fs/streams.ts";
export {
  copyFileSync,
  cpSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from "../fs/tree.ts";
export { default as promises } from "./fs/promises.ts";
