// Changes the line that is being typed, and keeps the terminal's picture of it up to date.
//
// The text and the cursor are the interface's `line` and `cursor`, which programs assign. All text is shown through its
// `_writeToOutput`, which programs replace to hide a password.

import { clearScreenDown, cursorTo, moveCursor } from "./cursor.ts";
import type { LineReader } from "./interface.ts";
import { positionAfter } from "./widths.ts";

type Snapshot = [line: string, cursor: number];

const MOST_SNAPSHOTS = 2048;
const MOST_CUTS = 32;

export class Editor {
  readonly reader: LineReader;
  /** How many rows below the prompt's start the terminal's cursor is. */
  #row = 0;
  #undone: Snapshot[] = [];
  #earlier: Snapshot[] = [];
  /** What has been cut, the latest first. */
  readonly #cuts: string[] = [];

  constructor(reader: LineReader) {
    this.reader = reader;
  }

  redraw(): void {
    const { reader } = this;
    const { output } = reader;
    const text = reader.getPrompt() + reader.line;
    const end = positionAfter(text, reader.columns, reader.tabSize);
    const { cols, rows } = reader.getCursorPos();
    moveCursor(output, 0, -this.#row);
    cursorTo(output, 0);
    clearScreenDown(output);
    reader._writeToOutput(text);
    // A terminal starts the next row only when there is something to put on it.
    if (end.cols === 0) reader._writeToOutput(" ");
    cursorTo(output, cols);
    moveCursor(output, 0, Math.min(rows - end.rows, 0));
    this.#row = rows;
  }

  moveTo(cursor: number): void {
    const { reader } = this;
    if (cursor === reader.cursor) return;
    const from = reader.getCursorPos();
    reader.cursor = cursor;
    const to = reader.getCursorPos();
    if (from.rows === to.rows) moveCursor(reader.output, to.cols - from.cols, 0);
    else this.redraw();
  }

  #show(line: string, cursor: number): void {
    this.reader.line = line;
    this.reader.cursor = cursor;
    this.redraw();
  }

  /** Leaves the line where it is on the terminal, and begins an empty one below. */
  startAfresh(): void {
    const { reader } = this;
    this.moveTo(reader.line.length);
    reader._writeToOutput("\r\n");
    reader.line = "";
    reader.cursor = 0;
    this.#row = 0;
    this.#earlier = [];
    this.#undone = [];
  }

  #remember(): void {
    if (this.#earlier.push([this.reader.line, this.reader.cursor]) > MOST_SNAPSHOTS) this.#earlier.shift();
  }

  replace(start: number, end: number, text = ""): void {
    const { line } = this.reader;
    this.#remember();
    this.#show(line.slice(0, start) + text + line.slice(end), start + text.length);
  }

  insert(text: string): void {
    const { reader } = this;
    const { line, cursor } = reader;
    // Drawing the line anew at each character of a long paste would take quadratic time, so only its last one does that.
    const isPasting = !reader.isCompletionEnabled;
    if (!isPasting && cursor < line.length) return this.replace(cursor, cursor, text);
    this.#remember();
    if (!isPasting) this.#row = reader.getCursorPos().rows;
    reader.line = cursor < line.length ? line.slice(0, cursor) + text + line.slice(cursor) : line + text;
    reader.cursor += text.length;
    if (!isPasting && reader.getCursorPos().rows > this.#row) this.redraw();
    else reader._writeToOutput(text);
  }

  /** Deletes from the cursor to a place on either side of it. */
  deleteTo(place: number): void {
    const { cursor } = this.reader;
    if (place !== cursor) this.replace(Math.min(place, cursor), Math.max(place, cursor));
  }

  cut(start: number, end: number): void {
    const text = this.reader.line.slice(start, end);
    if (text && text !== this.#cuts[0] && this.#cuts.unshift(text) > MOST_CUTS) this.#cuts.pop();
    this.replace(start, end);
  }

  paste(): void {
    if (this.#cuts.length > 0) this.insert(this.#cuts[0]);
  }

  /** Puts the cut before it in the place of the one that has just been pasted. */
  pasteEarlier(): void {
    if (this.#cuts.length < 2) return;
    const pasted = this.#cuts.shift()!;
    this.#cuts.push(pasted);
    this.replace(this.reader.cursor - pasted.length, this.reader.cursor, this.#cuts[0]);
  }

  undo(): void {
    this.#travel(this.#earlier, this.#undone);
  }

  redo(): void {
    this.#travel(this.#undone, this.#earlier);
  }

  #travel(from: Snapshot[], to: Snapshot[]): void {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push([this.reader.line, this.reader.cursor]);
    this.#show(...snapshot);
  }
}
