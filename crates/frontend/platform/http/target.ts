// Makes sense of the arguments of `request`: where the request goes, through which agent, and what its first line says.

import { checkString } from "../internal/checks.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { urlToHttpOptions } from "../url/legacy.ts";
import { isUrl } from "../url/paths.ts";
import { URL } from "../web/url.ts";
import { invalidToken } from "./errors.ts";

export type RequestOptions = Record<string, any>;

/** What a request needs of an agent, which may be a package's own. */
export interface AgentLike {
  addRequest(request: unknown, options: RequestOptions): void;
  [other: string]: any;
}

/** Any of a URL, options and a listener may be left out. The options that it gives are a copy. */
export function argumentsOf(given: unknown[]): [options: RequestOptions, listener: Callback | undefined] {
  const [first] = given;
  const url = typeof first === "string" ? new URL(first) : isUrl(first) ? (first as URL) : undefined;
  const options = given.filter((each) => typeof each === "object" && each !== url);
  const listener = given.slice(1).find((each) => typeof each === "function") as Callback | undefined;
  return [Object.assign(Object.create(null), url && urlToHttpOptions(url), ...options), listener];
}

/** A program that brings its own connection gets no agent. */
export function agentFor(options: RequestOptions, usual: AgentLike): AgentLike | undefined {
  const { agent } = options;
  if (agent === false) return new (usual.constructor as new () => AgentLike)();
  if (agent === undefined || agent === null) return typeof options.createConnection === "function" ? undefined : usual;
  if (typeof agent.addRequest === "function") return agent;
  throw wrongType("options.agent", "one of Agent-like Object, undefined, or false", agent);
}

export function protocolOf(options: RequestOptions, agent: AgentLike | undefined, usual: AgentLike): string {
  const protocol = options.protocol || usual.protocol;
  const expected = agent?.protocol || usual.protocol;
  if (protocol === expected) return protocol;
  throw coded(TypeError, "ERR_INVALID_PROTOCOL", `Protocol "${protocol}" not supported. Expected "${expected}"`);
}

export function hostOf(options: RequestOptions): string {
  for (const name of ["hostname", "host"]) {
    const host = options[name] ?? "";
    if (typeof host !== "string")
      throw wrongType(`options.${name}`, "of type string or one of undefined or null", host);
    if (host !== "") return host;
  }
  return "localhost";
}

/** The value of the field `Host`. */
export function authorityOf(host: string, port: unknown, defaultPort: unknown): string {
  const isIpv6 = host.indexOf(":") !== host.lastIndexOf(":") && !host.startsWith("[");
  return `${isIpv6 ? `[${host}]` : host}${Number(port) === defaultPort ? "" : `:${port}`}`;
}

export function methodOf(options: RequestOptions): string {
  const method = checkString(options.method ?? "", "options.method") || "GET";
  if (!$Http.isToken(method)) throw invalidToken("Method", method);
  return method.toUpperCase();
}

/** Gives the path as the text that was checked. */
export function checkPath(given: unknown): string {
  const path = String(given);
  if (!/[^\x21-\xff]/.test(path)) return path;
  throw coded(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
}
