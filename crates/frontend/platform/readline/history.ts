// The lines that have been entered. They are the interface's `history`, the latest first, which programs may change.

import type { LineReader } from "./interface.ts";

export class History {
  readonly #reader: LineReader;
  readonly #removesDuplicates: boolean;
  /** While the arrows walk through it, what was before the cursor at first. Only lines that start so are shown. */
  #prefix: string | undefined = undefined;

  constructor(reader: LineReader, removesDuplicates: boolean) {
    this.#reader = reader;
    this.#removesDuplicates = removesDuplicates;
  }

  add(line: string): void {
    const reader = this.#reader;
    const { history } = reader;
    if (reader.historySize === 0 || line.trim() === "") return;
    if (history[0] !== line) {
      if (this.#removesDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history.unshift(line) > reader.historySize) history.pop();
    }
    reader.historyIndex = -1;
    reader.emit("history", history);
  }

  startSearch(): void {
    this.#prefix ??= this.#reader.line.slice(0, this.#reader.cursor);
  }

  endSearch(): void {
    if (this.#prefix !== undefined && this.#reader.historyIndex === this.#reader.history.length) {
      this.#reader.historyIndex = -1;
    }
    this.#prefix = undefined;
  }

  /** Goes to an older line with 1, or a newer one with -1. Beyond either end is what was typed. */
  step(direction: number): string | undefined {
    const reader = this.#reader;
    const { history, line } = reader;
    const prefix = this.#prefix ?? "";
    let index = reader.historyIndex + direction;
    if (index < -1 || index > history.length || history.length === 0) return undefined;
    while (index in history && (history[index] === line || !history[index].startsWith(prefix))) index += direction;
    reader.historyIndex = index;
    return history[index] ?? prefix;
  }
}
