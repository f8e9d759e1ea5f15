export { StringDecoder } from "../buffer/decoder.ts";
