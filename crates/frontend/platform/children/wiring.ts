// The option `stdio`, which says what each of a child's descriptors is.

import { coded, wrongValue } from "../internal/errors.ts";

/** A number is a descriptor of this process, which the child shares. */
export type Wiring = "pipe" | "ipc" | "ignore" | number;

function wiringOf(given: any, descriptor: number): Wiring {
  if (given === undefined || given === null) return descriptor < 3 ? "pipe" : "ignore";
  if (given === "pipe" || given === "overlapped") return "pipe";
  if (given === "inherit") return descriptor;
  if (given === "ipc" || given === "ignore") return given;
  const ofSocket: unknown = given._handle?.fd;
  if (typeof ofSocket === "number") $Descriptors.prepareToShare(ofSocket);
  const shared: unknown = typeof given === "number" ? given : (ofSocket ?? given.fd);
  if (!Number.isInteger(shared)) throw wrongValue("stdio", given);
  return (shared as number) < 0 ? "pipe" : (shared as number);
}

/** There are at least three. */
export function wiringsOf(stdio: unknown): Wiring[] {
  const isList = Array.isArray(stdio);
  if (!isList && !["pipe", "overlapped", "ignore", "inherit"].includes(stdio as string))
    throw wrongValue("stdio", stdio);
  const length = Math.max(isList ? stdio.length : 0, 3);
  const wirings = Array.from({ length }, (_, at) => wiringOf(isList ? stdio[at] : stdio, at));
  if (wirings.indexOf("ipc") === wirings.lastIndexOf("ipc")) return wirings;
  throw coded(Error, "ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe");
}
