import { checkSignal } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { ask, askForPromise, initializeReader, LineReader } from "../readline/interface.ts";
import promises from "./readline/promises.ts";

export { clearLine, clearScreenDown, cursorTo, moveCursor } from "../readline/cursor.ts";
export { emitKeypressEvents } from "../readline/keys.ts";
export { promises };

/** It is no class, since it may be called without `new`, or on an object that inherits from it. */
export function Interface(this: LineReader | undefined, ...values: unknown[]): unknown {
  return this instanceof Interface ? initializeReader(this!, values) : Reflect.construct(Interface, values);
}

function question(this: LineReader, query: string, options: any, callback?: Callback): void {
  const answer = typeof options === "function" ? options : callback;
  const signal = checkSignal(options?.signal || undefined, "options.signal");
  if (typeof answer === "function" && !signal?.aborted) ask(this, query, answer, signal);
}

hide(question, Symbol.for("nodejs.util.promisify.custom"), askForPromise);
Object.setPrototypeOf(Interface, LineReader);
Object.setPrototypeOf(Interface.prototype, LineReader.prototype).question = question;

export const createInterface = (...values: unknown[]): LineReader => Reflect.construct(Interface, values);
