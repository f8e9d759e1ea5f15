// `process.emitWarning`.

import { type Coded, wrongType } from "./errors.ts";

interface WarningOptions {
  type?: string;
  code?: string;
  detail?: string;
}

export function emitWarning(warning: string | Error, type?: string | WarningOptions, code?: string): void {
  const options = typeof type === "object" ? type : { type, code };
  if (typeof warning === "string") {
    warning = Object.assign(new Error(warning), { name: typeof options.type === "string" ? options.type : "Warning" });
    if (typeof options.code === "string") Object.assign(warning, { code: options.code });
    if (options.detail !== undefined) Object.assign(warning, { detail: options.detail });
  } else if (!(warning instanceof Error)) {
    throw wrongType("warning", "of type string or an instance of Error", warning);
  }
  process.nextTick(({ name, message, code, detail }: Coded) => {
    const lines = `(node:${process.pid}) ${code ? `[${code}] ` : ""}${name}: ${message}${detail ? `\n${detail}` : ""}`;
    if (process.env.NODE_NO_WARNINGS !== "1") console.error(lines);
    process.emit?.("warning", warning);
  }, warning);
}
