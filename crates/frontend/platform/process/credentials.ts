// The user and the groups that this process runs as.

import { checkArray, checkUint32 } from "../internal/checks.ts";
import { type Coded, coded, wrongType } from "../internal/errors.ts";
import { linesOf } from "./system_files.ts";

type Kind = "User" | "Group";

/** Each has a name first and a number third. A group's fourth field lists its members. */
function accounts(kind: Kind): string[][] {
  return linesOf(kind === "User" ? "/etc/passwd" : "/etc/group").map((line) => line.split(":"));
}

function checkId(id: unknown, name: string): string | number {
  if (typeof id === "number") return checkUint32(id, name);
  if (typeof id !== "string") throw wrongType(name, "one of type number or string", id);
  return id;
}

function unknown(kind: Kind, id: unknown): Error {
  return coded(Error, "ERR_UNKNOWN_CREDENTIAL", `${kind} identifier does not exist: ${id}`);
}

function numberOf(kind: Kind, id: string | number): number {
  if (typeof id === "number") return id;
  const account = accounts(kind).find((fields) => fields.length > 2 && fields[0] === id);
  if (!account) throw unknown(kind, id);
  return Number(account[2]);
}

/** These calls word their failures as C does. */
function attempt(change: () => void): void {
  try {
    change();
  } catch (error) {
    const { code, errno, message } = error as Coded;
    const text = $System.errors().find(([number]) => number === errno)?.[2];
    (error as Coded).message = text ? `${code}, ${text[0].toUpperCase()}${text.slice(1)}` : message;
    throw error;
  }
}

function setId(call: string, kind: Kind, id: unknown): void {
  const number = numberOf(kind, checkId(id, "id"));
  attempt(() => $System.setId(call, number));
}

export const getuid = (): number => $System.ids()[0];
export const geteuid = (): number => $System.ids()[1];
export const getgid = (): number => $System.ids()[2];
export const getegid = (): number => $System.ids()[3];
export const getgroups = (): number[] => [...new Set([...$System.groups(), getegid()])];

export const setuid = (id: unknown): void => setId("setuid", "User", id);
export const seteuid = (id: unknown): void => setId("seteuid", "User", id);
export const setgid = (id: unknown): void => setId("setgid", "Group", id);
export const setegid = (id: unknown): void => setId("setegid", "Group", id);

export function setgroups(groups: unknown): void {
  const ids = Array.from(checkArray(groups, "groups"), (id, at) => checkId(id, `groups[${at}]`));
  const numbers = ids.map((id) => numberOf("Group", id));
  attempt(() => $System.setGroups(numbers));
}

export function initgroups(user: unknown, extraGroup: unknown): void {
  checkId(user, "user");
  const extra = numberOf("Group", checkId(extraGroup, "extraGroup"));
  const name = typeof user === "string" ? user : accounts("User").find((fields) => fields[2] === String(user))?.[0];
  if (name === undefined) throw unknown("User", user);
  const joined = accounts("Group").filter((fields) => fields[3]?.split(",").includes(name));
  attempt(() => $System.setGroups([...new Set([extra, ...joined.map((fields) => Number(fields[2]))])]));
}
