// `util.getCallSites`.

import { checkInteger, checkObject } from "../internal/checks.ts";

interface CallSite {
  getFunctionName(): string | null;
  getFileName(): string;
  getLineNumber(): number;
  getColumnNumber(): number;
}

/** The running frames, whatever the program has made of `Error`'s settings. */
function frames(count: number): CallSite[] {
  const settings = Error as unknown as { prepareStackTrace: unknown; stackTraceLimit: unknown };
  const { prepareStackTrace, stackTraceLimit } = settings;
  Object.assign(settings, { prepareStackTrace: (_: Error, all: CallSite[]) => all, stackTraceLimit: count });
  try {
    return new Error().stack as unknown as CallSite[];
  } finally {
    Object.assign(settings, { prepareStackTrace, stackTraceLimit });
  }
}

/** Places are always those of the source, so the option `sourceMap` changes nothing. */
export function getCallSites(count: unknown = 10, options: unknown = {}): object[] {
  if (typeof count === "object" && count !== null) [count, options] = [10, count];
  checkObject(options, "options");
  return frames(checkInteger(count, "frameCount", 1, 200)).map((site) => ({
    functionName: site.getFunctionName() ?? "",
    scriptId: site.getFileName(),
    scriptName: site.getFileName(),
    lineNumber: site.getLineNumber(),
    column: site.getColumnNumber(),
    columnNumber: site.getColumnNumber(),
  }));
}
