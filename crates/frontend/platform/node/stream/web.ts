export { ReadableByteStreamController, ReadableStreamBYOBRequest } from "../../webstreams/byte_controller.ts";
export { CompressionStream, DecompressionStream } from "../../webstreams/compression.ts";
export { ReadableStreamDefaultController } from "../../webstreams/default_controller.ts";
export { ReadableStream, ReadableStreamTee } from "../../webstreams/readable.ts";
export { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from "../../webstreams/readers.ts";
export { ByteLengthQueuingStrategy, CountQueuingStrategy } from "../../webstreams/strategies.ts";
export { TextDecoderStream, TextEncoderStream } from "../../webstreams/text.ts";
export { TransformStream, TransformStreamDefaultController } from "../../webstreams/transform.ts";
export {
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} from "../../webstreams/writable.ts";
