// The system's errors, as Node words them for sockets.

import { type Coded, coded } from "../internal/errors.ts";

/** Where a socket connects or listens. The address is a path if there is no port. */
export interface Endpoint {
  address: string;
  port?: number;
}

const spell = ({ address, port }: Endpoint): string => (port ? `${address}:${port}` : address);

/** Makes "connect EPIPE 127.0.0.1:80" of the runtime's error. One that is not the system's stays as it is. */
export function socketError(cause: unknown, syscall: string, endpoint?: Endpoint): Coded {
  const { errno, code } = cause as Coded;
  if (errno === undefined) return cause as Coded;
  const error = new Error(`${syscall} ${code}${endpoint ? ` ${spell(endpoint)}` : ""}`);
  const place = endpoint?.port
    ? { address: endpoint.address, port: endpoint.port }
    : endpoint && { address: endpoint.address };
  return Object.assign(error, { errno, code, syscall }, place) as Error as Coded;
}

/** A server's error has the system's message too. */
export function listenError(cause: unknown, endpoint?: Endpoint): Coded {
  const { errno, code, message } = cause as Coded;
  if (errno === undefined) return cause as Coded;
  const error = new Error(
    `listen ${message.slice(0, message.lastIndexOf(", "))}${endpoint ? ` ${spell(endpoint)}` : ""}`,
  );
  const place = endpoint && { address: endpoint.address, ...(endpoint.port !== 0 && { port: endpoint.port ?? -1 }) };
  return Object.assign(error, { code, errno, syscall: "listen" }, place) as Error as Coded;
}

export const EINVAL = { errno: -22, code: "EINVAL", message: "EINVAL: invalid argument, listen" };
export const ECANCELED = { errno: -125, code: "ECANCELED" };
export const ETIMEDOUT = { errno: -110, code: "ETIMEDOUT" };

export const socketClosed = (): Coded => coded(Error, "ERR_SOCKET_CLOSED", "Socket is closed");
