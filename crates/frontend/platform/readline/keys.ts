// Tells the keys that were pressed from the characters that a terminal sends for them.

import { StringDecoder } from "../buffer/decoder.ts";
import type { StreamLike } from "../stream/base.ts";

export interface Key {
  sequence: string;
  name: string | undefined;
  ctrl: boolean;
  meta: boolean;
  shift: boolean;
  code?: string;
}

/** How long an escape character waits for the rest of a sequence, before it counts as the key of that name. */
export const ESCAPE_TIMEOUT = 500;

const ESCAPE = "\x1b";

const CONTROLS: Record<string, string> = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  " ": "space",
  [ESCAPE]: "escape",
};

/** The keys of the sequences that end in a letter. */
const LETTERED: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
};

/** The keys of the sequences that have a number, which is their position. */
const NUMBERED =
  `- home insert delete end pageup pagedown home end - - f1 f2 f3 f4 f5 - f6 f7 f8 f9 f10 - f11 f12`.split(" ");

/** What a sequence stands for, given its text without the escape and the modifiers. Terminals differ. */
function meaningOf(code: string): Partial<Key> {
  const last = code.at(-1)!;
  if (/^\[\[[A-E]$/.test(code)) return { name: `f${"ABCDE".indexOf(last) + 1}` };
  if (/^[[O][A-FHP-S]$/.test(code)) return { name: LETTERED[last] };
  if (/^[[O][a-e]$/.test(code))
    return { name: LETTERED[last.toUpperCase()], [code[0] === "O" ? "ctrl" : "shift"]: true };
  if (code === "[Z") return { name: "tab", shift: true };
  if (code === "[200~" || code === "[201~") return { name: code === "[200~" ? "paste-start" : "paste-end" };
  const name = NUMBERED[Number(/^(?:\[(?=\d+~|[235-8][$^])|\[\[(?=[56]~))(\d+)/.exec(code)?.[1])] ?? "-";
  if (name === "-") return { name: "undefined" };
  return last === "~" ? { name } : { name, [last === "$" ? "shift" : "ctrl"]: true };
}

/** `body` is what follows the escape, and starts with `[` or `O`. */
function keyOfSequence(sequence: string, body: string): Key {
  const numbered = /^(\[\[?\d{1,3})(?:;(\d))?([~^$])$/.exec(body);
  const lettered = /^(\[\[?|O)(?:(?:\d;)?(\d))?([A-Za-z])$/.exec(body);
  const [, start = body, modifiers = "1", end = ""] = numbered ?? lettered ?? [];
  const held = (Number(modifiers) || 1) - 1;
  const code = start + end;
  const key = { sequence, name: undefined, ctrl: (held & 4) > 0, meta: (held & 10) > 0, shift: (held & 1) > 0, code };
  return Object.assign(key, meaningOf(code));
}

/** A single character, before which an escape stands for the meta key. */
function keyOfCharacter(sequence: string, character: string): Key {
  const key: Key = { sequence, name: CONTROLS[character], ctrl: false, meta: sequence !== character, shift: false };
  if (character === ESCAPE) {
    key.meta = true;
  } else if (!key.name && !key.meta && character <= "\x1a") {
    key.name = String.fromCharCode(character.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[0-9A-Za-z]$/.test(character)) {
    key.name = character.toLowerCase();
    key.shift = key.name !== character;
  }
  return key;
}

/** The start of a sequence that needs more characters. */
const UNFINISHED = /^(?:|O\d?|\[\[?\d{0,3}(?:;\d?)?)$/;

/** The key of some characters, unless more must follow. With `isLast`, none will. */
function keyOf(sequence: string, isLast: boolean): Key | undefined {
  const escapes = sequence.startsWith(ESCAPE + ESCAPE) ? 2 : Number(sequence.startsWith(ESCAPE));
  const body = sequence.slice(escapes);
  if (escapes === 0) return keyOfCharacter(sequence, body);
  if (UNFINISHED.test(body)) return isLast ? keyOfCharacter(sequence, ESCAPE) : undefined;
  return /^[[O]/.test(body) ? keyOfSequence(sequence, body) : keyOfCharacter(sequence, body);
}

/** What is shared with an interface. A tab is for completing only if it ends a chunk, and so has not been pasted. */
interface Settings {
  escapeCodeTimeout?: number;
  isCompletionEnabled?: boolean;
}

const watched = new WeakSet<object>();

/** Has a stream emit `keypress` for what it reads, while anything listens for that. */
export function emitKeypressEvents(stream: StreamLike, settings: Settings = {}): void {
  if (watched.has(stream)) return;
  watched.add(stream);
  const decoder = new StringDecoder();
  let pending = "";
  let timer: Timer | undefined;
  const emitIfWhole = (isLast: boolean): void => {
    const key = keyOf(pending, isLast);
    if (!key) return;
    pending = "";
    stream.emit("keypress", key.sequence.startsWith(ESCAPE) ? undefined : key.sequence, key);
  };
  const onData = (chunk: string | Uint8Array): void => {
    if (stream.listenerCount("keypress") === 0) {
      stream.removeListener("data", onData).on("newListener", onNewListener);
      return;
    }
    clearTimeout(timer);
    const text = decoder.write(chunk);
    let left = text.length;
    for (const character of text) {
      pending += character;
      left -= character.length;
      settings.isCompletionEnabled = left === 0;
      emitIfWhole(false);
    }
    if (pending.endsWith(ESCAPE)) timer = setTimeout(emitIfWhole, settings.escapeCodeTimeout ?? ESCAPE_TIMEOUT, true);
  };
  const onNewListener = (name: unknown): void => {
    if (name === "keypress") stream.removeListener("newListener", onNewListener).on("data", onData);
  };
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}
