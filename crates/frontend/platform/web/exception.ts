// https://webidl.spec.whatwg.org/#idl-DOMException

import { webInterface } from "../internal/classes.ts";
import { cloneBy } from "../internal/cloning.ts";

/** The names that have a legacy code, which is their position. */
const LEGACY =
  `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported
  InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network Abort
  URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`.split(/\s+/);

export class DOMException extends Error {
  readonly #message: string;
  readonly #name: string;

  constructor(message: unknown = "", options: string | { name?: string; cause?: unknown } = "Error") {
    const isBag = typeof options === "object" && options !== null;
    super(undefined, isBag ? options : undefined);
    this.#message = String(message);
    this.#name = String(isBag ? (options.name ?? "Error") : options);
  }

  override get name(): string {
    return this.#name;
  }

  override get message(): string {
    return this.#message;
  }

  get code(): number {
    return Math.max(
      LEGACY.findIndex((name) => `${name}Error` === this.#name),
      0,
    );
  }
}
webInterface(DOMException);
cloneBy(
  DOMException,
  ({ message, name, stack }) => ({ message, name, stack }),
  ({ message, name, stack }) => Object.assign(new DOMException(message, name), { stack }),
);
$Platform.provide("DOMException", DOMException);

const CONSTANTS =
  `INDEX_SIZE DOMSTRING_SIZE HIERARCHY_REQUEST WRONG_DOCUMENT INVALID_CHARACTER NO_DATA_ALLOWED NO_MODIFICATION_ALLOWED
  NOT_FOUND NOT_SUPPORTED INUSE_ATTRIBUTE INVALID_STATE SYNTAX INVALID_MODIFICATION NAMESPACE INVALID_ACCESS VALIDATION
  TYPE_MISMATCH SECURITY NETWORK ABORT URL_MISMATCH QUOTA_EXCEEDED TIMEOUT INVALID_NODE_TYPE DATA_CLONE`.split(/\s+/);

for (const [index, name] of CONSTANTS.entries()) {
  for (const owner of [DOMException, DOMException.prototype]) {
    Object.defineProperty(owner, `${name}_ERR`, { value: index + 1, enumerable: true });
  }
}
