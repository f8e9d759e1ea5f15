// The numbers of zlib, Brotli and Zstandard.

/** Each name in a list is followed by its number or, without one, has the number after the last. */
function numbered(prefix: string, list: string, step = 1): Record<string, number> {
  const numbers: Record<string, number> = {};
  let next = 0;
  for (const entry of list.split(/\s+/)) {
    const [name, number = next] = entry.split("=");
    numbers[prefix + name] = Number(number);
    next = Number(number) + step;
  }
  return numbers;
}

const OUTCOMES = {
  ...numbered("Z_", "OK STREAM_END NEED_DICT"),
  ...numbered("Z_", "ERRNO=-1 STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR", -1),
};

/** zlib's outcomes, by name and by number. */
export const codes: Readonly<Record<string, string | number>> = Object.freeze({
  ...OUTCOMES,
  ...Object.fromEntries(Object.entries(OUTCOMES).map(([name, number]) => [number, name])),
});

export const constants: Readonly<Record<string, number>> = Object.freeze(
  Object.assign(
    Object.create(null),
    numbered("Z_", "NO_FLUSH PARTIAL_FLUSH SYNC_FLUSH FULL_FLUSH FINISH BLOCK"),
    OUTCOMES,
    numbered("Z_", "NO_COMPRESSION BEST_SPEED BEST_COMPRESSION=9 DEFAULT_COMPRESSION=-1"),
    numbered("Z_", "FILTERED=1 HUFFMAN_ONLY RLE FIXED DEFAULT_STRATEGY=0"),
    numbered(
      "",
      `ZLIB_VERNUM=5120 DEFLATE=1 INFLATE GZIP GUNZIP DEFLATERAW INFLATERAW UNZIP BROTLI_DECODE BROTLI_ENCODE
      ZSTD_DECOMPRESS=11 ZSTD_COMPRESS=10`,
    ),
    numbered(
      "Z_",
      `MIN_WINDOWBITS=8 MAX_WINDOWBITS=15 DEFAULT_WINDOWBITS=15 MIN_CHUNK=64 MAX_CHUNK=Infinity DEFAULT_CHUNK=16384
      MIN_MEMLEVEL=1 MAX_MEMLEVEL=9 DEFAULT_MEMLEVEL=8 MIN_LEVEL=-1 MAX_LEVEL=9 DEFAULT_LEVEL=-1`,
    ),
    numbered("BROTLI_OPERATION_", "PROCESS FLUSH FINISH EMIT_METADATA"),
    numbered(
      "BROTLI_",
      `PARAM_MODE MODE_GENERIC=0 MODE_TEXT MODE_FONT DEFAULT_MODE=0 PARAM_QUALITY MIN_QUALITY=0 MAX_QUALITY=11
      DEFAULT_QUALITY=11 PARAM_LGWIN=2 MIN_WINDOW_BITS=10 MAX_WINDOW_BITS=24 LARGE_MAX_WINDOW_BITS=30 DEFAULT_WINDOW=22
      PARAM_LGBLOCK=3 MIN_INPUT_BLOCK_BITS=16 MAX_INPUT_BLOCK_BITS=24 PARAM_DISABLE_LITERAL_CONTEXT_MODELING=4
      PARAM_SIZE_HINT PARAM_LARGE_WINDOW PARAM_NPOSTFIX PARAM_NDIRECT`,
    ),
    numbered("BROTLI_DECODER_RESULT_", "ERROR SUCCESS NEEDS_MORE_INPUT NEEDS_MORE_OUTPUT"),
    numbered("BROTLI_DECODER_PARAM_", "DISABLE_RING_BUFFER_REALLOCATION LARGE_WINDOW"),
    numbered("BROTLI_DECODER_", "NO_ERROR SUCCESS NEEDS_MORE_INPUT NEEDS_MORE_OUTPUT"),
    numbered(
      "BROTLI_DECODER_ERROR_FORMAT_",
      `EXUBERANT_NIBBLE=-1 RESERVED EXUBERANT_META_NIBBLE SIMPLE_HUFFMAN_ALPHABET SIMPLE_HUFFMAN_SAME CL_SPACE
      HUFFMAN_SPACE CONTEXT_MAP_REPEAT BLOCK_LENGTH_1 BLOCK_LENGTH_2 TRANSFORM DICTIONARY WINDOW_BITS PADDING_1 PADDING_2
      DISTANCE BLOCK_SWITCH`,
      -1,
    ),
    numbered(
      "BROTLI_DECODER_ERROR_",
      `COMPOUND_DICTIONARY=-18 DICTIONARY_NOT_SET INVALID_ARGUMENTS ALLOC_CONTEXT_MODES ALLOC_TREE_GROUPS
      ALLOC_CONTEXT_MAP=-25 ALLOC_RING_BUFFER_1 ALLOC_RING_BUFFER_2 ALLOC_BLOCK_TYPE_TREES=-30 UNREACHABLE`,
      -1,
    ),
    numbered("ZSTD_", "e_continue e_flush e_end fast=1 dfast greedy lazy lazy2 btlazy2 btopt btultra btultra2"),
    numbered(
      "ZSTD_c_",
      `compressionLevel=100 windowLog hashLog chainLog searchLog minMatch targetLength strategy
      enableLongDistanceMatching=160 ldmHashLog ldmMinMatch ldmBucketSizeLog ldmHashRateLog contentSizeFlag=200
      checksumFlag dictIDFlag nbWorkers=400 jobSize overlapLog`,
    ),
    numbered("ZSTD_", "d_windowLogMax=100 CLEVEL_DEFAULT=3 error_no_error=0 error_GENERIC"),
    numbered(
      "ZSTD_error_",
      `prefix_unknown=10 version_unsupported frameParameter_unsupported frameParameter_windowTooLarge
      corruption_detected=20 checksum_wrong literals_headerWrong dictionary_corrupted=30 dictionary_wrong
      dictionaryCreation_failed parameter_unsupported=40 parameter_combination_unsupported=41 parameter_outOfBound=42
      tableLog_tooLarge maxSymbolValue_tooLarge maxSymbolValue_tooSmall stabilityCondition_notRespected stage_wrong=60
      init_missing memory_allocation workSpace_tooSmall dstSize_tooSmall=70 srcSize_wrong dstBuffer_null
      noForwardProgress_destFull=80 noForwardProgress_inputEmpty`,
      2,
    ),
  ),
);

// Older programs read zlib's own numbers from the module itself.
export const { Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK } = constants;
export const { Z_OK, Z_STREAM_END, Z_NEED_DICT, Z_ERRNO, Z_STREAM_ERROR, Z_DATA_ERROR } = constants;
export const { Z_MEM_ERROR, Z_BUF_ERROR, Z_VERSION_ERROR, ZLIB_VERNUM } = constants;
export const { Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION, Z_DEFAULT_COMPRESSION } = constants;
export const { Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED, Z_DEFAULT_STRATEGY } = constants;
export const { DEFLATE, INFLATE, GZIP, GUNZIP, DEFLATERAW, INFLATERAW, UNZIP } = constants;
export const { Z_MIN_WINDOWBITS, Z_MAX_WINDOWBITS, Z_DEFAULT_WINDOWBITS, Z_MIN_CHUNK, Z_MAX_CHUNK } = constants;
export const { Z_DEFAULT_CHUNK, Z_MIN_MEMLEVEL, Z_MAX_MEMLEVEL, Z_DEFAULT_MEMLEVEL } = constants;
export const { Z_MIN_LEVEL, Z_MAX_LEVEL, Z_DEFAULT_LEVEL } = constants;
