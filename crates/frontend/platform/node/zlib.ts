export * from "../zlib/brotli.ts";
export * from "../zlib/checksums.ts";
export * from "../zlib/constants.ts";
export * from "../zlib/deflate.ts";
export * from "../zlib/zstandard.ts";
