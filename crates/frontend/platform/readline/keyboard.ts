// What each key does at a terminal.

import { signals } from "../internal/signals.ts";
import { complete } from "./completion.ts";
import { clearScreenDown, cursorTo } from "./cursor.ts";
import { Editor } from "./editor.ts";
import { History } from "./history.ts";
import type { LineReader } from "./interface.ts";
import type { Key } from "./keys.ts";

export const LINE_END = /\r?\n|[\r\u2028\u2029]/;

/** Other names for the same commands. */
const SYNONYMS: Record<string, string> = {
  "C-a": "home",
  "C-b": "left",
  "C-e": "end",
  "C-f": "right",
  "C-h": "backspace",
  "C-n": "down",
  "C-p": "up",
  "C-left": "M-b",
  "C-right": "M-f",
  "C-backspace": "C-w",
  "M-backspace": "C-w",
  "C-delete": "M-d",
  "M-delete": "M-d",
  "C-S-backspace": "C-u",
  "C-S-delete": "C-k",
};

/** The commands that a terminal which cannot move its cursor still has. */
const DUMB_COMMANDS = ["C-c", "C-d", "return", "enter"];

export const isDumb = (): boolean => process.env.TERM === "dumb";

function commandOf({ sequence, name = "", ctrl, meta, shift }: Partial<Key>): string {
  if (sequence === "\x1f") return "undo";
  if (sequence === "\x1e") return "redo";
  const command = (ctrl ? (shift ? "C-S-" : "C-") : meta ? "M-" : "") + name;
  return Object.hasOwn(SYNONYMS, command) ? SYNONYMS[command] : command;
}

// Places in the line, from the cursor. A word is a run of letters and digits, or a run of punctuation.

function characterBefore({ line, cursor }: LineReader): number {
  return Math.max(cursor - (line.codePointAt(cursor - 2)! > 0xffff ? 2 : 1), 0);
}

function characterAfter({ line, cursor }: LineReader): number {
  return Math.min(cursor + (line.codePointAt(cursor)! > 0xffff ? 2 : 1), line.length);
}

function wordBefore({ line, cursor }: LineReader): number {
  let start = line.slice(0, cursor).trimEnd().length;
  const kind = /\w/.test(line[start - 1]) ? /\w/ : /[^\w\s]/;
  while (start > 0 && kind.test(line[start - 1])) start--;
  return start;
}

function wordAfter({ line, cursor }: LineReader): number {
  return cursor + /^(?:\w+|[^\w\s]*)\s*/.exec(line.slice(cursor))![0].length;
}

/** What the interface does when a line is entered, or when the user gives up. */
interface Outcomes {
  entered(line: string): void;
  abandoned(how: string): void;
}

export class Keyboard {
  readonly editor: Editor;
  readonly #reader: LineReader;
  readonly #history: History;
  readonly #outcomes: Outcomes;
  #lastCommand = "";
  #returnTime = 0;

  constructor(reader: LineReader, removesDuplicates: boolean, outcomes: Outcomes) {
    this.editor = new Editor(reader);
    this.#reader = reader;
    this.#history = new History(reader, removesDuplicates);
    this.#outcomes = outcomes;
  }

  press(text: unknown, key: Partial<Key>): void {
    const command = commandOf(key);
    const last = this.#lastCommand;
    const isPlain = !key.ctrl && !key.meta;
    this.#lastCommand = command;
    if (isPlain && !key.shift && (command === "up" || command === "down")) this.#history.startSearch();
    else this.#history.endSearch();
    const isAllowed = !isDumb() || DUMB_COMMANDS.includes(command);
    if (isAllowed && (this.#edit(command, last) || this.#control(command, last))) return;
    if (isPlain && typeof text === "string") this.#type(text);
  }

  /** Each of these two says whether it knows the command. */
  #edit(command: string, last: string): boolean {
    const { editor } = this;
    const reader = this.#reader;
    if (command === "left") editor.moveTo(characterBefore(reader));
    else if (command === "right") editor.moveTo(characterAfter(reader));
    else if (command === "M-b") editor.moveTo(wordBefore(reader));
    else if (command === "M-f") editor.moveTo(wordAfter(reader));
    else if (command === "home") editor.moveTo(0);
    else if (command === "end") editor.moveTo(reader.line.length);
    else if (command === "backspace") editor.deleteTo(characterBefore(reader));
    else if (command === "delete" || (command === "C-d" && reader.line)) editor.deleteTo(characterAfter(reader));
    else if (command === "C-w") editor.deleteTo(wordBefore(reader));
    else if (command === "M-d") editor.deleteTo(wordAfter(reader));
    else if (command === "C-u") editor.cut(0, reader.cursor);
    else if (command === "C-k") editor.cut(reader.cursor, reader.line.length);
    else if (command === "C-y") editor.paste();
    else if (command === "M-y" && (last === "C-y" || last === "M-y")) editor.pasteEarlier();
    else if (command === "undo") editor.undo();
    else if (command === "redo") editor.redo();
    else return false;
    return true;
  }

  #control(command: string, last: string): boolean {
    const reader = this.#reader;
    const { completer } = reader;
    if (command === "return" || command === "enter") this.#endLine(command === "return", last === "return");
    else if (command === "up" || command === "down") this.#recall(command === "up" ? 1 : -1);
    else if (command === "tab" && completer && reader.isCompletionEnabled)
      complete(this.editor, completer, last === "tab");
    else if (command === "C-l") this.#clearScreen();
    else if (command === "C-c") this.#interrupt();
    else if (command === "C-d") this.#outcomes.abandoned("Ctrl+D");
    else if (command === "C-z") this.#suspend();
    else return command === "escape";
    return true;
  }

  #type(text: string): void {
    text.split(LINE_END).forEach((piece, index) => {
      if (index > 0) this.#enter();
      if (piece) this.editor.insert(piece);
    });
  }

  /** A line feed that soon follows a carriage return belongs to it. */
  #endLine(isReturn: boolean, followsReturn: boolean): void {
    if (isReturn) this.#returnTime = Date.now();
    if (isReturn || !followsReturn || Date.now() - this.#returnTime > this.#reader.crlfDelay) this.#enter();
  }

  #enter(): void {
    const { line } = this.#reader;
    this.#history.add(line);
    this.#reader.clearLine();
    this.#outcomes.entered(line);
  }

  #recall(direction: number): void {
    const line = this.#history.step(direction);
    if (line !== undefined) this.editor.replace(0, this.#reader.line.length, line);
  }

  #clearScreen(): void {
    cursorTo(this.#reader.output, 0, 0);
    clearScreenDown(this.#reader.output);
    this.editor.redraw();
  }

  #interrupt(): void {
    if (!this.#reader.emit("SIGINT")) this.#outcomes.abandoned("Ctrl+C");
  }

  /** In raw mode the terminal sends no signal, so the process stops itself. It goes on here when it is continued. */
  #suspend(): void {
    const reader = this.#reader;
    if (reader.emit("SIGTSTP")) return;
    reader._setRawMode(false);
    $System.kill(process.pid, signals.SIGTSTP);
    $Platform.later(() => {
      if (reader.closed) return;
      reader.pause();
      reader.emit("SIGCONT");
      reader._setRawMode(true);
      this.editor.redraw();
    });
  }
}
