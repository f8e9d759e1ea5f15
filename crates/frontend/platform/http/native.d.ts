// The runtime's part for the syntax of HTTP/1.

/** A fault in a message: Node's code without its prefix `HPE_`, the reason, and the index of the byte. */
type HttpFault = [code: string, reason: string, at: number];

type HttpHead = [
  end: number,
  rawHeaders: string[],
  /** Its two digits as one number, so that 11 stands for HTTP/1.1. */
  version: number,
  /** `parser.ts` names the bits. */
  flags: number,
  /** It is -1 if there is none. */
  contentLength: number,
  methodOrStatus: string | number,
  urlOrReason: string,
];

/**
 * Reads one piece of a message, and gives nothing if that needs more bytes. The leniency is 0, 1 or 2, for the validation
 * that Node calls strict, relaxed or insecure. The piece's names and values must take fewer bytes than the limit.
 */
type HttpReader<Piece> = (
  bytes: Uint8Array,
  start: number,
  leniency: number,
  limit: number,
) => Piece | HttpFault | undefined;

declare const $Http: {
  requestHead: HttpReader<HttpHead>;
  responseHead: HttpReader<HttpHead>;
  chunkSize: HttpReader<[end: number, size: number]>;
  trailers: HttpReader<[end: number, rawTrailers: string[]]>;
  methods(): string[];
  isToken(text: string): boolean;
  isFieldValue(text: string): boolean;
};
