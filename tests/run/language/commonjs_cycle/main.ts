// In `tsc`'s CommonJS, imports run in their places, and one that a cycle has not set yet is `undefined`.
console.log("first");
import "./early";
import type { Never } from "./types";
import { Unused } from "./types";
export const late = "set";
import { read } from "./early";
console.log(read());
