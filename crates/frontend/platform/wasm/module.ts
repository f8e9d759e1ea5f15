// https://webassembly.github.io/spec/js-api/#modules

import { findBytes } from "../crypto/arguments.ts";
import { cloneBy } from "../internal/cloning.ts";
import { unsupported } from "../internal/errors.ts";
import { CompileError } from "./errors.ts";
import { type Description, wasmi } from "./service.ts";

const compiled = new WeakMap<object, object>();

export const isModule = (value: any): boolean => compiled.has(value);

export function handleOf(module: any): object {
  if (!compiled.has(module)) throw new TypeError("Argument 0 must be a WebAssembly.Module");
  return compiled.get(module)!;
}

export const describe = (module: unknown): Description => wasmi.call("describe", handleOf(module));

/** What the engine says of a proposal that Node has and it lacks. */
const LACKING = /exception|threads|shared memor|\bgc\b|function references|memory64|\btag/i;

export class Module {
  constructor(source: unknown) {
    const bytes = findBytes(source);
    if (!bytes) throw new TypeError("WebAssembly.Module(): Argument 0 must be a buffer source");
    try {
      compiled.set(this, wasmi.callSlowly("compile", bytes));
    } catch (error) {
      const { message, code } = error as { message: string; code?: string };
      if (code) throw error;
      const reason = LACKING.test(message)
        ? unsupported(`A proposal that this module uses (${message})`).message
        : message;
      throw new CompileError(`WebAssembly.Module(): ${reason}`);
    }
  }

  static imports(module: unknown): object[] {
    return describe(module).imports.map(([module, name, { kind }]) => ({ module, name, kind }));
  }

  static exports(module: unknown): object[] {
    return describe(module).exports.map(([name, { kind }]) => ({ name, kind }));
  }

  static customSections(module: unknown, name: unknown): ArrayBufferLike[] {
    if (name === undefined) throw new TypeError("WebAssembly.Module.customSections(): Argument 1 is required");
    return wasmi.call("customSections", handleOf(module), `${name}`).map((bytes) => bytes.buffer);
  }
}

cloneBy(Module, handleOf, (handle) => {
  const module = Object.create(Module.prototype);
  compiled.set(module, handle);
  return module;
});
