// `Blob` and `File`, complete with the streams that they give.

import "../webstreams/readable.ts";

import { link } from "../internal/linked.ts";
import { Blob as BareBlob, File as BareFile } from "./blob.ts";

// Importing a name runs only the file that defines it. So these are defined here, and not merely exported again.
export const Blob = BareBlob;
export const File = BareFile;

link({ Blob });
