// The options of an interface.

import { checkArray, checkInteger, checkNumber, checkSignal } from "../internal/checks.ts";
import { wrongValue } from "../internal/errors.ts";
import type { StreamLike } from "../stream/base.ts";
import type { AbortSignal } from "../web/abort.ts";
import { ESCAPE_TIMEOUT } from "./keys.ts";

export interface Options {
  input: StreamLike;
  output?: StreamLike;
  completer?: Callback;
  terminal: boolean;
  prompt: string;
  signal?: AbortSignal;
  /** For how long after a carriage return a line feed still belongs to it. */
  crlfDelay: number;
  escapeCodeTimeout: number;
  tabSize: number;
  history: string[];
  historySize: number;
  removeHistoryDuplicates: boolean;
}

const LEAST_CRLF_DELAY = 100;

/** The arguments are one object, or else the first four options in order. */
export function optionsOf([first, output, completer, terminal]: any[]): Options {
  const given = first?.input ? first : { input: first, output, completer, terminal };
  const { prompt = "> ", escapeCodeTimeout = ESCAPE_TIMEOUT, tabSize = 8, history = [], historySize = 30 } = given;
  if (!Number.isFinite(escapeCodeTimeout)) throw wrongValue("input.escapeCodeTimeout", escapeCodeTimeout);
  if (given.completer !== undefined && typeof given.completer !== "function") {
    throw wrongValue("completer", given.completer);
  }
  return {
    input: given.input,
    output: given.output,
    completer: given.completer,
    terminal: Boolean(given.terminal === undefined ? given.output?.isTTY : given.terminal),
    prompt,
    signal: checkSignal(given.signal || undefined, "options.signal"),
    crlfDelay: Math.max(given.crlfDelay || 0, LEAST_CRLF_DELAY),
    escapeCodeTimeout,
    tabSize: checkInteger(tabSize, "tabSize", 1, 2 ** 32 - 1),
    history: checkArray(history, "history") as string[],
    historySize: checkNumber(historySize, "size", 0),
    removeHistoryDuplicates: Boolean(given.removeHistoryDuplicates),
  };
}
