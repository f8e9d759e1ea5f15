// Reads a stream line by line. At a terminal, the editing is the terminal's own.

import { StringDecoder } from "../buffer/decoder.ts";
import { EventEmitter } from "../events/emitter.ts";
import { iterateEvents } from "../events/waiting.ts";
import { abortError, coded } from "../internal/errors.ts";
import type { Reader } from "../stream/readable.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { Output } from "./cursor.ts";

export interface Options {
  input: Reader;
  output?: Output & { isTTY?: boolean };
  prompt?: string;
  terminal?: boolean;
  signal?: AbortSignal;
}

const LINE_END = /\r?\n|[\r\u2028\u2029]/;

export class Interface extends EventEmitter {
  readonly input: Reader;
  readonly output: Output | undefined;
  readonly terminal: boolean;
  line = "";
  closed = false;
  paused = false;
  #prompt: string;
  #decoder = new StringDecoder();
  #unfinished = "";
  #followsReturn = false;
  #answer: Callback | undefined;
  #lines: AsyncIterableIterator<unknown> | undefined;

  constructor(given: Options | Reader, to?: Output) {
    super();
    const {
      input,
      output,
      prompt = "> ",
      terminal,
      signal,
    }: Options = "input" in given ? given : { input: given, output: to };
    this.input = input;
    this.output = output;
    this.terminal = terminal ?? Boolean(output?.isTTY);
    this.#prompt = prompt;
    const data = (chunk: string | Uint8Array): void => this.write(chunk);
    const failed = (error: unknown): unknown => this.emit("error", error);
    const end = (): void => {
      if (this.#unfinished) this.emit("line", this.#unfinished);
      this.close();
    };
    input.on("data", data).on("error", failed).on("end", end).resume();
    this.once("close", () => input.off("data", data).off("error", failed).off("end", end));
    signal?.addEventListener("abort", () => this.close(), { once: true });
  }

  #checkOpen(): void {
    if (this.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  write(chunk: string | Uint8Array): void {
    let text = this.#decoder.write(chunk);
    if (this.#followsReturn && text.startsWith("\n")) text = text.slice(1);
    this.#followsReturn = text.endsWith("\r");
    const lines = text.split(/[\r\u2028\u2029]/.test(text) ? LINE_END : "\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop()!;
    for (const line of lines) {
      const answer = this.#answer;
      this.#answer = undefined;
      if (answer) answer(line);
      else this.emit("line", line);
    }
  }

  question(query: string, options?: { signal?: AbortSignal } | Callback, callback?: Callback): unknown {
    this.#checkOpen();
    if (typeof options === "function") callback = options;
    else options?.signal?.addEventListener("abort", () => this.#answer === callback && (this.#answer = undefined));
    this.#answer ??= callback;
    this.resume().output?.write(query);
    return undefined;
  }

  prompt(): void {
    this.resume().output?.write(this.#prompt);
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  pause(): this {
    if (!this.paused) {
      this.input.pause();
      this.paused = true;
      this.emit("pause");
    }
    return this;
  }

  resume(): this {
    this.#checkOpen();
    if (this.paused) {
      this.input.resume();
      this.paused = false;
      this.emit("resume");
    }
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause().closed = true;
    this.emit("close");
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    return (this.#lines ??= iterateEvents(this, "line", { close: ["close"], highWaterMark: 1024 }, ([line]) => line));
  }
}

export const promises = {
  Interface: class extends Interface {
    override question(query: string, options: { signal?: AbortSignal } = {}): Promise<unknown> {
      return new Promise((resolve, reject) => {
        if (options.signal?.aborted) throw abortError(options.signal);
        options.signal?.addEventListener("abort", () => reject(abortError(options.signal)), { once: true });
        super.question(query, options, resolve);
      });
    }
  },
  createInterface: (options: Options | Reader, output?: Output): Interface => new promises.Interface(options, output),
};

export const createInterface = (options: Options | Reader, output?: Output): Interface =>
  new Interface(options, output);
