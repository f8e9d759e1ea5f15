// Reads a stream line by line. At a terminal it reads keys, and does the editing and the echo itself.

import { StringDecoder } from "../buffer/decoder.ts";
import { addAbortListener } from "../events/abort.ts";
import { EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { iterateEvents } from "../events/waiting.ts";
import { checkSignal, checkString } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { abortError, coded } from "../internal/errors.ts";
import type { StreamLike } from "../stream/base.ts";
import type { AbortSignal } from "../web/abort.ts";
import { isDumb, Keyboard, LINE_END } from "./keyboard.ts";
import { emitKeypressEvents, type Key } from "./keys.ts";
import { type Options, optionsOf } from "./options.ts";
import { type Position, positionAfter } from "./widths.ts";

/** Cuts chunks into lines. */
class Splitter {
  readonly #decoder = new StringDecoder();
  /** When the last chunk came, if it ended in a carriage return. */
  #returnTime: number | undefined;
  unfinished = "";

  /** Gives the lines that the chunk completes. */
  take(chunk: string | Uint8Array, crlfDelay: number): string[] {
    let text = this.#decoder.write(chunk);
    if (text === "") return [];
    const endsInReturn = text.endsWith("\r");
    if (this.#returnTime !== undefined && text[0] === "\n" && Date.now() - this.#returnTime <= crlfDelay) {
      text = text.slice(1);
    }
    this.#returnTime = endsInReturn ? Date.now() : undefined;
    const lines = text.split(/[\r\u2028\u2029]/.test(text) ? LINE_END : "\n");
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop()!;
    return lines;
  }
}

/** What an interface keeps to itself. Old code inherits by calling the constructor, so private fields cannot hold it. */
interface Session {
  splitter: Splitter;
  prompt: string;
  question?: { query: string; answer: Callback; abandon?: Callback };
  keyboard: Keyboard;
  lines?: AsyncIterableIterator<unknown>;
}

const SESSION: unique symbol = Symbol("session");

function checkOpen(reader: LineReader): void {
  if (reader.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
}

function deliver(reader: LineReader, line: string): void {
  const session = reader[SESSION];
  const { question } = session;
  session.question = undefined;
  if (question) question.answer(line);
  else reader.emit("line", line);
}

function feed(reader: LineReader, chunk: string | Uint8Array): void {
  for (const line of reader[SESSION].splitter.take(chunk, reader.crlfDelay)) deliver(reader, line);
}

function abandon(reader: LineReader, how: string): void {
  reader.close();
  reader[SESSION].question?.abandon?.(Object.assign(abortError(), { message: `Aborted with ${how}` }));
}

function listen(reader: LineReader, { input, output, signal, terminal }: Options): void {
  const end = (): void => {
    const unfinished = terminal ? reader.line : reader[SESSION].splitter.unfinished;
    if (unfinished) reader.emit("line", unfinished);
    reader.close();
  };
  const redraw = (): void => reader._refreshLine();
  const listeners = Object.entries({
    error: (error: unknown) => reader.emit("error", error),
    ...(terminal
      ? { keypress: (text: unknown, key?: Key) => reader._ttyWrite(text, key) }
      : { data: (chunk: Uint8Array) => feed(reader, chunk) }),
    end,
  });
  if (terminal) emitKeypressEvents(input, reader);
  for (const [name, listener] of listeners) input.on(name, listener);
  if (terminal) {
    reader._setRawMode(true);
    output?.on("resize", redraw);
  }
  const abortListener = signal?.aborted === false ? addAbortListener(signal, () => reader.close()) : undefined;
  if (signal?.aborted) process.nextTick(() => reader.close());
  reader.once("close", () => {
    for (const [name, listener] of listeners) input.removeListener(name, listener);
    if (terminal) output?.removeListener("resize", redraw);
    abortListener?.[Symbol.dispose]();
  });
  input.resume();
}

export function initializeReader(reader: LineReader, values: unknown[]): void {
  const options = optionsOf(values);
  const { signal: _, prompt, removeHistoryDuplicates: removesDuplicates, ...fields } = options;
  initializeEmitter(reader);
  Object.assign(
    reader,
    fields,
    { line: "", historyIndex: -1, isCompletionEnabled: true },
    options.terminal && { cursor: 0 },
  );
  const keyboard = new Keyboard(reader, removesDuplicates, {
    entered: (line) => deliver(reader, line),
    abandoned: (how) => abandon(reader, how),
  });
  hide(reader, SESSION, { splitter: new Splitter(), prompt, keyboard });
  listen(reader, options);
}

/** Has the next line go to `answer`. If the signal is aborted before or the user gives up, `reject` gets an error. */
export function ask(
  reader: LineReader,
  query: string,
  answer: Callback,
  signal?: AbortSignal,
  reject?: Callback,
): void {
  const session = reader[SESSION];
  checkOpen(reader);
  const abortListener =
    signal &&
    addAbortListener(signal, () => {
      if (session.question === question) {
        session.question = undefined;
        reader.clearLine();
      }
      reject?.(abortError(signal));
    });
  const question = {
    query,
    abandon: reject,
    answer(line: string): void {
      abortListener?.[Symbol.dispose]();
      answer(line);
    },
  };
  session.question ??= question;
  reader.prompt();
}

export function askForPromise(this: LineReader, query: string, options?: { signal?: AbortSignal }): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const signal = checkSignal(options?.signal || undefined, "options.signal");
    if (signal?.aborted) throw abortError(signal);
    ask(this, query, resolve, signal, reject);
  });
}

/** What the interface with callbacks and the one with promises share. */
export class LineReader extends EventEmitter {
  declare [SESSION]: Session;
  declare input: StreamLike;
  declare output: StreamLike;
  declare terminal: boolean;
  declare crlfDelay: number;
  declare escapeCodeTimeout: number;
  declare history: string[];
  declare historySize: number;
  declare historyIndex: number;
  declare line: string;
  declare cursor: number;
  declare tabSize: number;
  declare completer?: Callback;
  declare isCompletionEnabled: boolean;
  declare closed?: boolean;
  declare paused?: boolean;

  get columns(): number {
    return this.output?.columns || Infinity;
  }

  write(chunk: string | Uint8Array | null | undefined, key?: Partial<Key>): void {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(chunk, key);
    else if (chunk !== undefined && chunk !== null) feed(this, chunk);
  }

  prompt(preserveCursor?: boolean): void {
    if (this.paused) this.resume();
    if (!this.terminal || isDumb()) return this._writeToOutput(this.getPrompt());
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  setPrompt(prompt: string): void {
    this[SESSION].prompt = prompt;
  }

  getPrompt(): string {
    return this[SESSION].question?.query ?? this[SESSION].prompt;
  }

  getCursorPos(): Position {
    return positionAfter(this.getPrompt() + this.line.slice(0, this.cursor), this.columns, this.tabSize);
  }

  clearLine(): void {
    this[SESSION].keyboard.editor.startAfresh();
  }

  pause(): this | undefined {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume(): this | undefined {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit("close");
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    const options = { close: ["close"], highWaterMark: 1024 };
    return (this[SESSION].lines ??= iterateEvents(this, "line", options, ([line]) => line));
  }

  // Programs call or replace these, so they have Node's names.

  _writeToOutput(text: string): void {
    this.output?.write(checkString(text, "stringToWrite"));
  }

  _ttyWrite(text: unknown, key?: Partial<Key>): void {
    this[SESSION].keyboard.press(text instanceof Uint8Array ? $Bytes.decode(text, "utf8") : text, key ?? {});
  }

  _refreshLine(): void {
    this[SESSION].keyboard.editor.redraw();
  }

  _setRawMode(isRaw: boolean): void {
    this.input.setRawMode?.(isRaw);
  }

  _getCursorPos(): Position {
    return this.getCursorPos();
  }
}
