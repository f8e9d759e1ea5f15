import { secondsOf as _toUnixTimestamp, type Path } from "../fs/arguments.ts";
import { constants } from "../fs/constants.ts";
import { Dirent } from "../fs/entries.ts";
import { Dir } from "../fs/folder.ts";
import { fs } from "../fs/module.ts";
import { unwatchFile, watchFile } from "../fs/polling.ts";
import { ReadStream } from "../fs/read_stream.ts";
import { Stats } from "../fs/stats.ts";
import { Utf8Stream } from "../fs/utf8_stream.ts";
import { watch } from "../fs/watcher.ts";
import { openAsBlob, openAsBlobSync } from "../fs/web.ts";
import { WriteStream } from "../fs/write_stream.ts";
import promises from "./fs/promises.ts";

export * from "../fs/callbacks.ts";
export * from "../fs/synchronous.ts";
export { _toUnixTimestamp, constants, Dir, Dirent, promises, ReadStream, Stats, Utf8Stream, WriteStream };
export { openAsBlob, openAsBlobSync, unwatchFile, watch, watchFile };
export { ReadStream as FileReadStream, WriteStream as FileWriteStream };

export const createReadStream = (path: Path, options?: unknown): object => new fs.ReadStream(path, options);
export const createWriteStream = (path: Path, options?: unknown): object => new fs.WriteStream(path, options);

export default Object.assign(fs, {
  createReadStream,
  createWriteStream,
  openAsBlob,
  openAsBlobSync,
  watch,
  watchFile,
  unwatchFile,
  Dirent,
  Stats,
  ReadStream,
  WriteStream,
  FileReadStream: ReadStream,
  FileWriteStream: WriteStream,
  Utf8Stream,
  _toUnixTimestamp,
  Dir,
  constants,
  promises,
});
