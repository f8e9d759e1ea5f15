// https://webassembly.github.io/spec/js-api/#error-objects

import { hide } from "../internal/classes.ts";

/** As the language's own, it can be called without `new`. */
function errorClass(name: string): ErrorConstructor {
  function WasmError(message: unknown, options: unknown = undefined): Error {
    return Reflect.construct(Error, [message, options], new.target ?? WasmError);
  }
  Object.defineProperty(Object.setPrototypeOf(WasmError, Error), "name", { value: name });
  Object.setPrototypeOf(WasmError.prototype, Error.prototype);
  hide(WasmError.prototype, "name", name);
  hide(WasmError.prototype, "message", "");
  return WasmError as unknown as ErrorConstructor;
}

export const CompileError = errorClass("CompileError");
export const LinkError = errorClass("LinkError");
export const RuntimeError = errorClass("RuntimeError");

/** Node's words for a trap, by a word in the engine's. */
const TRAPS = [
  ["unreachable", "unreachable"],
  ["memory", "memory access out of bounds"],
  ["table", "table index is out of bounds"],
  ["divide", "divide by zero"],
  ["overflow", "divide result unrepresentable"],
  ["conversion", "float unrepresentable in integer range"],
  ["uninitialized", "null function"],
  ["indirect", "function signature mismatch"],
];

export const trap = (message: string): Error =>
  new RuntimeError(TRAPS.find(([word]) => message.includes(word))?.[1] ?? message);
