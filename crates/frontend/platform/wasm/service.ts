// What the annex does for WebAssembly. A *store* has some instances and their *items*: functions, globals, memories and tables.

import { Service } from "../internal/annex.ts";

/** An `i64` is its digits, and a reference is the number of an item or of one of the store's own values. */
export type WasmValue = number | string | undefined;

export interface Signature {
  parameters: string[];
  results: string[];
}

export type ItemType =
  | ({ kind: "function" } & Signature)
  | { kind: "global"; value: string; mutable: boolean }
  | { kind: "memory" }
  | { kind: "table"; value: string };

export interface Description {
  imports: [module: string, name: string, type: ItemType][];
  exports: [name: string, type: ItemType][];
}

/** Why a run has stopped, with the values that it returns or passes, the import that it calls, and a trap's message. */
export type Step = [
  stop: "return" | "call" | "tailCall" | "rest" | "trap" | "stackOverflow",
  values: WasmValue[],
  callee: number,
  message: string,
];

export const wasmi = new Service<{
  compile(bytes: Uint8Array): object;
  describe(module: object): Description;
  customSections(module: object, name: string): Uint8Array[];
  newStore(room: number): object;
  newFunction(store: object, parameters: string[], results: string[]): number;
  newGlobal(store: object, type: string, isMutable: boolean, value: WasmValue): number;
  newMemory(store: object, initial: number, maximum: number | undefined): number;
  newTable(store: object, type: string, initial: number, maximum: number | undefined, value: WasmValue): number;
  /** An import that does not fit is an `Error`, and a segment that does not is a `RangeError`. */
  instantiate(store: object, module: object, imports: number[]): [exports: number[], start: number | undefined];
  typeOf(store: object, item: number): ItemType;
  buffer(store: object, memory: number): ArrayBuffer;
  size(store: object, table: number): number;
  grow(store: object, item: number, by: number, value: WasmValue): [before: number];
  get(store: object, item: number, index: number): WasmValue;
  set(store: object, item: number, index: number, value: WasmValue): void;
  call(store: object, callee: number, values: WasmValue[]): Step;
  /** These two are for the innermost run that waits. */
  resume(store: object, returned: WasmValue[]): Step;
  abandon(store: object): void;
}>("Wasmi");
