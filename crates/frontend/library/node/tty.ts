export { isatty, ReadStream, WriteStream } from "../process/streams.ts";
