// The errors that several parts of `http` report.

import { type Coded, coded } from "../internal/errors.ts";

/** Node reports a peer that has gone too soon under the system's code, but without a number or a call. */
export function connectionReset(message: "aborted" | "socket hang up"): Coded {
  return Object.assign(new Error(message), { code: "ECONNRESET" }) as Coded;
}

export function headersSent(verb: string): Coded {
  return coded(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${verb} headers after they are sent to the client`);
}

export function invalidCharacter(place: string, field?: string): Coded {
  return coded(TypeError, "ERR_INVALID_CHAR", `Invalid character in ${place}${field ? ` ["${field}"]` : ""}`);
}

export function invalidToken(label: string, token: unknown): Coded {
  return coded(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${String(token)}"]`);
}

export function invalidStatus(status: unknown): Coded {
  const shown = typeof status === "string" ? status : $Platform.inspect(status, {});
  return coded(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${shown}`);
}
