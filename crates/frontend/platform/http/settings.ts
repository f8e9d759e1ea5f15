// A server's options. Those that Node lets a program change later are fields of the server, and the rest are kept here.

import { checkBoolean, checkFunction, checkInteger } from "../internal/checks.ts";
import { outOfRange } from "../internal/errors.ts";
import type { Connection } from "./connection.ts";
import { uniqueFieldsOf } from "./headed.ts";
import { IncomingMessage } from "./incoming.ts";
import type { OutgoingOptions } from "./outgoing.ts";
import { ServerResponse } from "./response.ts";
import type { HttpServer } from "./server.ts";
import { checkValidation } from "./syntax.ts";

export type ServerOptions = Record<string, any>;

export class Settings {
  readonly IncomingMessage: typeof IncomingMessage;
  readonly ServerResponse: typeof ServerResponse;
  readonly responseOptions: OutgoingOptions;
  readonly uniqueFields: Set<string> | undefined;
  readonly optimizesEmptyRequests: boolean;
  readonly connections: Set<Connection> = new Set();
  /** It looks for requests that take too long to come in. */
  watch: Timer | undefined = undefined;

  constructor(options: ServerOptions) {
    const { highWaterMark, rejectNonStandardBodyWrites } = options;
    this.IncomingMessage = options.IncomingMessage || IncomingMessage;
    this.ServerResponse = options.ServerResponse || ServerResponse;
    this.responseOptions = { highWaterMark, rejectNonStandardBodyWrites };
    this.uniqueFields = uniqueFieldsOf(options.uniqueHeaders);
    this.optimizesEmptyRequests = flag(options, "optimizeEmptyRequests") ?? false;
  }
}

const settings = new WeakMap<object, Settings>();

/** A package may hand its own kind of server to `_connectionListener`, which then has the defaults. */
export function settingsOf(server: object): Settings {
  if (!settings.has(server)) settings.set(server, new Settings({}));
  return settings.get(server)!;
}

function flag(options: ServerOptions, name: string): boolean | undefined {
  return options[name] === undefined ? undefined : checkBoolean(options[name], `options.${name}`);
}

function amount(options: ServerOptions, name: string): number | undefined {
  return options[name] === undefined ? undefined : checkInteger(options[name], name);
}

function listensForUpgrades(this: HttpServer): boolean {
  return this.listenerCount("upgrade") > 0;
}

export function configure(server: HttpServer, options: ServerOptions): void {
  const { shouldUpgradeCallback = listensForUpgrades } = options;
  checkValidation(options);
  server.maxHeaderSize = amount(options, "maxHeaderSize");
  server.insecureHTTPParser = options.insecureHTTPParser;
  server.httpValidation = options.httpValidation;
  server.requestTimeout = amount(options, "requestTimeout") ?? 300_000;
  server.headersTimeout = amount(options, "headersTimeout") ?? Math.min(60_000, server.requestTimeout);
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange("headersTimeout", "<= requestTimeout", server.headersTimeout);
  }
  server.keepAliveTimeout = amount(options, "keepAliveTimeout") ?? 5000;
  server.keepAliveTimeoutBuffer = amount(options, "keepAliveTimeoutBuffer") ?? 1000;
  server.connectionsCheckingInterval = amount(options, "connectionsCheckingInterval") ?? 30_000;
  server.requireHostHeader = flag(options, "requireHostHeader") ?? true;
  server.joinDuplicateHeaders = flag(options, "joinDuplicateHeaders");
  server.rejectNonStandardBodyWrites = flag(options, "rejectNonStandardBodyWrites") ?? false;
  server.shouldUpgradeCallback = checkFunction(shouldUpgradeCallback, "options.shouldUpgradeCallback");
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  settings.set(server, new Settings(options));
}
