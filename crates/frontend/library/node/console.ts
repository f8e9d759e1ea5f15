import { Console } from "../util/console.ts";

export { Console };
export const {
  assert,
  clear,
  count,
  countReset,
  debug,
  dir,
  error,
  group,
  groupCollapsed,
  groupEnd,
  info,
  log,
  table,
  time,
  timeEnd,
  timeLog,
  trace,
  warn,
} = console as Record<string, unknown>;
export default console;
