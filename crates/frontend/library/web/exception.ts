// https://webidl.spec.whatwg.org/#idl-DOMException

import { webInterface } from "../internal/classes.ts";

/** The names that have a legacy code, which is their position. */
const LEGACY =
  `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported
  InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network Abort
  URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`.split(/\s+/);

export class DOMException extends Error {
  readonly #message: string;
  readonly #name: string;

  constructor(message: unknown = "", options: string | { name?: string; cause?: unknown } = "Error") {
    super(undefined, typeof options === "object" ? options : undefined);
    this.#message = String(message);
    this.#name = String(typeof options === "object" ? (options.name ?? "Error") : options);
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
