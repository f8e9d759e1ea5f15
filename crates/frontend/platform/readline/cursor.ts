// Moves a terminal's cursor.

import { checkBoolean, checkFunction, checkInteger } from "../internal/checks.ts";
import { coded, wrongType, wrongValue } from "../internal/errors.ts";

export interface Output {
  write(text: string, callback?: Callback): boolean;
}

const command = (text: string): string => `\x1b[${text}`;
const step = (by: number, back: string, forth: string): string => (by ? command(by < 0 ? -by + back : by + forth) : "");

const toPosition = (column: number, row?: unknown): string =>
  command(typeof row === "number" ? `${row + 1};${column + 1}H` : `${column + 1}G`);
const byOffset = (right: number, down: number): string => step(right, "D", "C") + step(down, "A", "B");
const eraseLine = (side: number): string => command(side < 0 ? "1K" : side > 0 ? "0K" : "2K");
const ERASE_BELOW = command("0J");

function send(output: Output | null | undefined, commands: string, callback?: Callback): boolean {
  if (callback !== undefined) checkFunction(callback, "callback");
  if (output && commands) return output.write(commands, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

export function cursorTo(output: Output, column: number, row?: number | Callback, callback?: Callback): boolean {
  if (typeof row === "function") return cursorTo(output, column, undefined, row);
  if (Number.isNaN(column)) throw wrongValue("x", column);
  if (Number.isNaN(row)) throw wrongValue("y", row);
  if (output && typeof column !== "number" && typeof row === "number") {
    throw coded(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
  }
  return send(output, typeof column === "number" ? toPosition(column, row) : "", callback);
}

export function moveCursor(output: Output, right: number, down: number, callback?: Callback): boolean {
  return send(output, byOffset(right, down), callback);
}

export function clearLine(output: Output, side: number, callback?: Callback): boolean {
  return send(output, eraseLine(side), callback);
}

export function clearScreenDown(output: Output, callback?: Callback): boolean {
  return send(output, ERASE_BELOW, callback);
}

const checkOffset = (value: unknown, name: string): number => checkInteger(value, name, Number.MIN_SAFE_INTEGER);

/** Gathers commands, to send them all at once. */
export class Readline {
  readonly #output: Output;
  readonly #commitsEach: boolean;
  #pending = "";

  constructor(output: Output & { writable?: boolean }, options: { autoCommit?: boolean } | undefined = undefined) {
    if (!output?.writable) throw wrongType("stream", "an instance of Writable", output);
    this.#output = output;
    this.#commitsEach = checkBoolean(options?.autoCommit ?? false, "options.autoCommit");
  }

  #add(commands: string): this {
    if (!this.#commitsEach) this.#pending += commands;
    else if (commands) process.nextTick(() => this.#output.write(commands));
    return this;
  }

  cursorTo(column: number, row: number | null = null): this {
    return this.#add(toPosition(checkOffset(column, "x"), row === null ? undefined : checkOffset(row, "y")));
  }

  moveCursor(right: number, down: number): this {
    return right || down ? this.#add(byOffset(checkOffset(right, "dx"), checkOffset(down, "dy"))) : this;
  }

  clearLine(side: number): this {
    return this.#add(eraseLine(checkInteger(side, "dir", -1, 1)));
  }

  clearScreenDown(): this {
    return this.#add(ERASE_BELOW);
  }

  commit(): Promise<unknown> {
    const commands = this.#pending;
    this.#pending = "";
    return new Promise((resolve) => this.#output.write(commands, resolve));
  }

  rollback(): this {
    this.#pending = "";
    return this;
  }
}
