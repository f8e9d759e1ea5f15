// https://webassembly.github.io/spec/js-api/#webassembly-namespace

import { exposeMembers, hide } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { CompileError, LinkError, RuntimeError } from "./errors.ts";
import { Instance } from "./instance.ts";
import { Global, Memory, Table } from "./items.ts";
import { isModule, Module } from "./module.ts";

function validate(source: unknown): boolean {
  try {
    return Boolean(new Module(source));
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

/** The bytes are read at once, and the result comes in a later task. */
async function compile(source: unknown): Promise<Module> {
  const module = new Module(source);
  await new Promise<void>((resolve) => $Platform.later(resolve));
  return module;
}

async function instantiate(source: unknown, imports: unknown = undefined): Promise<object> {
  if (isModule(source)) return new Instance(source, imports);
  const module = await compile(source);
  return { module, instance: new Instance(module, imports) };
}

/** https://webassembly.github.io/spec/web-api/#streaming-modules */
async function compileStreaming(source: any): Promise<Module> {
  const response = await source;
  if (response?.[Symbol.toStringTag] !== "Response") {
    throw wrongType("source", "an instance of Response or an Promise resolving to Response", response);
  }
  const type = response.headers.get("content-type");
  const fault =
    type !== "application/wasm"
      ? `has unsupported MIME type '${type}'`
      : !response.ok && `has status code ${response.status}`;
  if (fault) throw coded(TypeError, "ERR_WEBASSEMBLY_RESPONSE", `WebAssembly response ${fault}`);
  return compile(await response.arrayBuffer());
}

async function instantiateStreaming(source: unknown, imports: unknown = undefined): Promise<object> {
  const module = await compileStreaming(source);
  return { module, instance: new Instance(module, imports) };
}

export const WebAssembly = { compile, validate, instantiate, compileStreaming, instantiateStreaming };
Object.defineProperty(WebAssembly, Symbol.toStringTag, { value: "WebAssembly", configurable: true });
for (const Class of [Module, Instance, Table, Memory, Global]) {
  exposeMembers(Class.prototype);
  Object.defineProperty(Class.prototype, Symbol.toStringTag, {
    value: `WebAssembly.${Class.name}`,
    configurable: true,
  });
  hide(WebAssembly, Class.name, Class);
}
for (const Class of [Instance, Table, Memory, Global]) refuseToClone(Class);
for (const Class of [CompileError, LinkError, RuntimeError]) hide(WebAssembly, Class.name, Class);
