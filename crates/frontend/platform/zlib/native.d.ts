// The runtime's compressors and decompressors. One that cannot be made with its settings is `undefined`.

/** An error's number and text, in the terms of the format's library. */
type CodecFault = [errno: number, text: string];
type CodecProgress = [read: number, written: number, hasEnded: boolean, fault: CodecFault | undefined];

interface CodecPart {
  /** Goes on until the input or the room is used up, or the stream ends or fails. */
  run(codec: object, input: Uint8Array, output: Uint8Array, flush: number): CodecProgress;
  /** The same, on another thread. */
  runInPool(
    codec: object,
    input: Uint8Array,
    output: Uint8Array,
    flush: number,
    callback: (error: Error | null, progress: CodecProgress) => void,
  ): void;
  /** Frees its memory, which the collector would do only later. */
  close(codec: object): void;
}

/** As in zlib, the window's bits are negative for no wrapping, and have 16 added for gzip's or 32 for either. */
declare const $Deflate: CodecPart & {
  compressor(
    dictionary: Uint8Array,
    windowBits: number,
    level: number,
    memoryLevel: number,
    strategy: number,
  ): object | undefined;
  decompressor(dictionary: Uint8Array, windowBits: number): object | undefined;
  tune(codec: object, level: number, strategy: number): void;
  crc32(bytes: Uint8Array, start: number): number;
};

declare const $Brotli: CodecPart & {
  /** Each parameter that is given is at the index of its number. */
  compressor(dictionary: Uint8Array, parameters: (number | undefined)[]): object | undefined;
  decompressor(dictionary: Uint8Array, allowsLargeWindow: boolean): object | undefined;
};
