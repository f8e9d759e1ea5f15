// The errors that are the cause when `fetch` fails. Programs tell them apart by the codes that they have on Node.

const KINDS = {
  InvalidArgumentError: "UND_ERR_INVALID_ARG",
  NotSupportedError: "UND_ERR_NOT_SUPPORTED",
  SocketError: "UND_ERR_SOCKET",
  ConnectTimeoutError: "UND_ERR_CONNECT_TIMEOUT",
  HeadersTimeoutError: "UND_ERR_HEADERS_TIMEOUT",
  HeadersOverflowError: "UND_ERR_HEADERS_OVERFLOW",
  BodyTimeoutError: "UND_ERR_BODY_TIMEOUT",
  RequestContentLengthMismatchError: "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH",
};

export function failure(name: keyof typeof KINDS, message: string): Error {
  const Class = { [name]: class extends Error {} }[name];
  Object.defineProperty(Class.prototype, "name", { value: name, writable: true, configurable: true });
  return Object.assign(new Class(message), { code: KINDS[name] });
}

/** One of those for an error of `http`, if it has a counterpart. */
export function translate(error: any): unknown {
  if (error?.code === "HPE_HEADER_OVERFLOW") return failure("HeadersOverflowError", "Headers Overflow Error");
  if (String(error?.code).startsWith("HPE_")) {
    const message = `Response does not match the HTTP/1.1 protocol (${error.reason})`;
    return Object.assign(new Error(message), { name: "HTTPParserError" });
  }
  const isHangUp = (error?.code === "ECONNRESET" && !error.syscall) || error?.code === "ERR_STREAM_PREMATURE_CLOSE";
  return isHangUp ? failure("SocketError", "other side closed") : error;
}
