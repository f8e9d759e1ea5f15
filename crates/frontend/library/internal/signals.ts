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

export const signalName = (signal: number): string => `SIG${NAMES[signal - 1] ?? signal}`;

export function signalNumber(signal: string | number): number {
  const number = typeof signal === "number" ? signal : signals[String(signal).toUpperCase()];
  if (number === undefined) throw coded(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
  return number;
}
