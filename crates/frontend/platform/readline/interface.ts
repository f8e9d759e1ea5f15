// Reads a stream line by line. At a terminal, the editing is the terminal's own.

import { StringDecoder } from "../buffer/decoder.ts";
import { addAbortListener } from "../events/abort.ts";
import { EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { iterateEvents } from "../events/waiting.ts";
import { checkSignal } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { abortError, coded, unsupported } from "../internal/errors.ts";
import type { StreamLike } from "../stream/base.ts";
import type { AbortSignal } from "../web/abort.ts";
import { emitKeypressEvents } from "./keys.ts";
import { type Options, optionsOf } from "./options.ts";

const LINE_END = /\r?\n|[\r\u2028\u2029]/;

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
  question?: { query: string; answer: Callback };
  removesDuplicates: boolean;
  lines?: AsyncIterableIterator<unknown>;
}

const SESSION: unique symbol = Symbol("session");

function checkOpen(reader: LineReader): void {
  if (reader.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
}

function remember(reader: LineReader, line: string): void {
  const { history } = reader;
  if (reader.historySize === 0 || line.trim() === "") return;
  if (history[0] !== line) {
    if (reader[SESSION].removesDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
    if (history.unshift(line) > reader.historySize) history.pop();
  }
  reader.emit("history", history);
}

function feed(reader: LineReader, chunk: string | Uint8Array): void {
  const session = reader[SESSION];
  for (const line of session.splitter.take(chunk, reader.crlfDelay)) {
    const { question } = session;
    session.question = undefined;
    if (reader.terminal) remember(reader, line);
    if (question) question.answer(line);
    else reader.emit("line", line);
  }
  if (reader.terminal)
    Object.assign(reader, { line: session.splitter.unfinished, cursor: session.splitter.unfinished.length });
}

function listen(reader: LineReader, { input, signal }: Options): void {
  const end = (): void => {
    const { unfinished } = reader[SESSION].splitter;
    if (unfinished) reader.emit("line", unfinished);
    reader.close();
  };
  const listeners = Object.entries({
    error: (error: unknown) => reader.emit("error", error),
    data: (chunk: Uint8Array) => feed(reader, chunk),
    end,
  });
  if (reader.terminal) emitKeypressEvents(input, reader);
  for (const [name, listener] of listeners) input.on(name, listener);
  const abortListener = signal?.aborted === false ? addAbortListener(signal, () => reader.close()) : undefined;
  if (signal?.aborted) process.nextTick(() => reader.close());
  reader.once("close", () => {
    for (const [name, listener] of listeners) input.removeListener(name, listener);
    abortListener?.[Symbol.dispose]();
  });
  input.resume();
}

export function initializeReader(reader: LineReader, values: unknown[]): void {
  const options = optionsOf(values);
  const { signal: _, prompt, removeHistoryDuplicates: removesDuplicates, ...fields } = options;
  initializeEmitter(reader);
  Object.assign(reader, fields, { line: "" }, options.terminal && { cursor: 0 });
  hide(reader, SESSION, { splitter: new Splitter(), prompt, removesDuplicates });
  listen(reader, options);
}

/** Has the next line go to `answer`, unless the signal is aborted before. Then `onAbort` is called. */
export function ask(
  reader: LineReader,
  query: string,
  answer: Callback,
  signal?: AbortSignal,
  onAbort?: Callback,
): void {
  const session = reader[SESSION];
  checkOpen(reader);
  const abortListener =
    signal &&
    addAbortListener(signal, () => {
      if (session.question === question) session.question = undefined;
      onAbort?.();
    });
  const question = {
    query,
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
    ask(this, query, resolve, signal, () => reject(abortError(signal)));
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
  declare closed?: boolean;
  declare paused?: boolean;

  get columns(): number {
    return this.output?.columns || Infinity;
  }

  write(chunk: string | Uint8Array | null | undefined, key?: object): void {
    checkOpen(this);
    if (this.terminal && key) throw unsupported("Writing a key to `readline`");
    if (this.paused) this.resume();
    if (chunk !== undefined && chunk !== null) feed(this, chunk);
  }

  prompt(): void {
    if (this.paused) this.resume();
    this.output?.write(this.getPrompt());
  }

  setPrompt(prompt: string): void {
    this[SESSION].prompt = prompt;
  }

  getPrompt(): string {
    return this[SESSION].question?.query ?? this[SESSION].prompt;
  }

  getCursorPos(): never {
    throw unsupported("`getCursorPos` of `readline`");
  }

  clearLine(): never {
    throw unsupported("`clearLine` of a `readline` interface");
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
}
