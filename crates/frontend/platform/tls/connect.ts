// `tls.connect`, which makes a socket that verifies its server.

import { checkFunction } from "../internal/checks.ts";
import { wrongValue } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { normalizeArguments } from "../net/arguments.ts";
import { isIP } from "../net/ip.ts";
import type { ClientHandshake } from "./client_handshake.ts";
import type { Options } from "./credentials.ts";
import { defaults } from "./defaults.ts";
import { HANDSHAKE, TLSSocket } from "./socket.ts";

const INSECURE =
  "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
  "insecure by disabling certificate verification.";

let hasWarned = false;

function rejectsByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") return true;
  if (!hasWarned) emitWarning(INSECURE);
  hasWarned = true;
  return false;
}

/** Options may also follow a path, or a port and a host. */
function optionsOf(values: unknown[]): [Options, Callback | null] {
  const [address, callback] = normalizeArguments(values);
  const more = values.slice(1, 3).find((value) => typeof value === "object") as Options | undefined;
  const options: Options = { rejectUnauthorized: rejectsByDefault(), ...address, ...more, isServer: false };
  options.rejectUnauthorized = options.rejectUnauthorized !== false;
  return [options, callback];
}

export function connect(...values: unknown[]): TLSSocket {
  const [options, callback] = optionsOf(values);
  const { servername, socket: stream } = options;
  const { checkServerIdentity = defaults.checkServerIdentity } = options;
  checkFunction(checkServerIdentity, "options.checkServerIdentity");
  if (servername && isIP(servername)) {
    throw wrongValue("options.servername", servername, "Setting the TLS ServerName to an IP address is not permitted.");
  }
  const socket = new TLSSocket(stream, options);
  const handshake = socket[HANDSHAKE] as ClientHandshake;
  // This refuses versions and ciphers that are not supported, before there is a connection.
  handshake.context.settings();
  handshake.expectation = {
    // A socket that is given may not know its host yet.
    get host(): string {
      return servername || options.host || stream?._host || "localhost";
    },
    checkServerIdentity,
  };
  socket._releaseControl();
  if (servername) socket.setServername(servername);
  if (callback) socket.once("secureConnect", callback);
  if (stream) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}
