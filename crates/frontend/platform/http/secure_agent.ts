// The `Agent` of `https`. It keeps apart the connections that differ in what they trust, and resumes their sessions.

import { callable } from "../internal/classes.ts";
import { connect } from "../node/tls.ts";
import type { StreamLike } from "../stream/base.ts";
import { Agent as PlainAgent, initializeAgent } from "./agent.ts";
import type { RequestOptions } from "./target.ts";

/** The options that a connection's name has, in Node's order. */
const DISTINGUISHING = `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion
  secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs privateKeyIdentifier
  privateKeyEngine`.split(/\s+/);

const identities = new WeakMap<object, number>();
let identityCount = 0;

function identityOf(object: object): number {
  if (!identities.has(object)) identities.set(object, ++identityCount);
  return identities.get(object)!;
}

/** Two values that would give different connections must give different text. */
function textOf(value: any): string {
  if (Array.isArray(value)) return value.map(textOf).join();
  if (typeof value !== "object" || value === null) return `${value ?? ""}`;
  if (!ArrayBuffer.isView(value)) return textOf([value.pem ?? value.buf ?? `#${identityOf(value)}`, value.passphrase]);
  return $Bytes.decode(value, "latin1");
}

function partOf(options: RequestOptions, name: string): string {
  const value = options[name];
  if (name === "servername" && value === options.host) return "";
  return name === "sigalgs" && value ? JSON.stringify(value) : textOf(value);
}

function initializeSecureAgent(agent: InstanceType<typeof Bare>, options?: RequestOptions): void {
  initializeAgent(agent, options);
  agent.defaultPort = options?.defaultPort || 443;
  agent.protocol = options?.protocol || "https:";
  agent.maxCachedSessions = options?.maxCachedSessions ?? 100;
  agent._sessions = new Map();
}

/** `createConnection` also takes a port and a host before its options, as `net.connect` does. */
function connectionOptionsOf(values: unknown[]): RequestOptions {
  const [port, host] = values;
  const options = values.find((value) => typeof value === "object" && value !== null) as object | undefined;
  return { ...options, ...(typeof port === "number" && { port }), ...(typeof host === "string" && { host }) };
}

const Bare = class Agent extends PlainAgent {
  declare maxCachedSessions: number;
  /** By the connection's name, with the oldest first. */
  declare _sessions: Map<string, Uint8Array>;

  override getName(options: RequestOptions = {}): string {
    const name = [super.getName(options), ...DISTINGUISHING.map((each) => partOf(options, each))].join(":");
    // A connection that one check has let through may fail another, and neither reuse nor resumption checks anew.
    const { checkServerIdentity: check, secureContext: context } = options;
    return check || context ? `${name}:${[check, context].map((each) => each && identityOf(each))}` : name;
  }

  override createConnection(...values: any[]): StreamLike {
    const options = connectionOptionsOf(values);
    const name = options._agentKey;
    const last = values.at(-1);
    options.session ??= this._sessions.get(name);
    const socket: StreamLike = connect(options, typeof last === "function" ? last : undefined);
    if (this.listenerCount("keylog") > 0) socket.on("keylog", (line: unknown) => this.emit("keylog", line, socket));
    if (name === undefined) return socket;
    socket.on("session", (session: Uint8Array) => this._cacheSession(name, session));
    return socket.once("close", (hasFailed: boolean) => hasFailed && this._sessions.delete(name));
  }

  _cacheSession(name: string, session: Uint8Array): void {
    this._sessions.set(name, session);
    if (this._sessions.size > this.maxCachedSessions) this._sessions.delete(this._sessions.keys().next().value!);
  }
};

export const SecureAgent = callable(Bare, initializeSecureAgent);
