// The signals of Linux.

import { coded } from "./errors.ts";

const NAMES =
  `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
  URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);

export const signals: Record<string, number> = Object.assign(
  Object.create(null),
  Object.fromEntries(NAMES.map((name, index) => [`SIG${name}`, index + 1])),
  { SIGIOT: 6, SIGPOLL: 29 },
);

/** The name of a signal, or the empty string for one that has none. */
export const signalName = (signal: number): string => (NAMES[signal - 1] ? `SIG${NAMES[signal - 1]}` : "");

export function unknownSignal(signal: unknown): Error {
  return coded(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${String(signal)}`);
}
