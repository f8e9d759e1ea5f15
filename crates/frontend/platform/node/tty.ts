export { ReadStream } from "../process/input.ts";
export { WriteStream } from "../process/output.ts";
export { isatty } from "../process/terminal.ts";
