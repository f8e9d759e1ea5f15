// What the servers of `http` and `https` have in common. They differ only in the server that they inherit from.

import { captureRejectionSymbol, type Emitter } from "../events/emitter.ts";
import { checkObject } from "../internal/checks.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import { Connection } from "./connection.ts";
import type { Incoming } from "./incoming.ts";
import type { ParserOptions } from "./parser.ts";
import type { Response } from "./response.ts";
import { configure, type ServerOptions, settingsOf } from "./settings.ts";
import { STATUS_CODES } from "./status.ts";

export interface HttpServer extends Emitter, ParserOptions {
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  requireHostHeader: boolean;
  joinDuplicateHeaders: boolean | undefined;
  rejectNonStandardBodyWrites: boolean;
  httpAllowHalfOpen: boolean;
  timeout: number;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number;
  shouldUpgradeCallback(request: Incoming): unknown;
  close(callback?: Done): this;
  closeIdleConnections(): void;
}

export function connectionListener(this: HttpServer, socket: StreamLike): void {
  new Connection(this, socket).open();
}

function watchDeadlines(this: HttpServer): void {
  const settings = settingsOf(this);
  const check = (): void => {
    for (const connection of settings.connections) connection.checkDeadlines();
  };
  $clearInterval(settings.watch);
  settings.watch = $setInterval(check, this.connectionsCheckingInterval).unref();
}

/** The options of a server's constructor, which may be left out before the listener. */
export function serverOptionsOf(given: unknown): ServerOptions {
  return typeof given === "function" ? {} : checkObject(given ?? {}, "options");
}

/** `event` is the one with which the server announces a socket that is ready for requests. */
export function serve(server: HttpServer, event: string, options: ServerOptions, listener: unknown): void {
  configure(server, options);
  if (listener) server.on("request", listener as Callback);
  server.on(event, connectionListener);
  server.on("listening", watchDeadlines);
}

function answerRejection(response: Response): void {
  if (response.headersSent || response.writableEnded) return void response.destroy();
  // Whatever the listener had set was meant for another answer.
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

/** The methods that a server has besides, or in place of, those of the prototype that it inherits from. */
export function serverMethods(parent: any): ThisType<HttpServer> & object {
  return {
    close(callback?: Done): HttpServer {
      this.closeIdleConnections();
      $clearInterval(settingsOf(this).watch);
      parent.close.call(this, callback);
      return this;
    },

    closeAllConnections(): void {
      for (const connection of settingsOf(this).connections) connection.destroy();
    },

    closeIdleConnections(): void {
      for (const connection of settingsOf(this).connections) if (connection.isIdle) connection.destroy();
    },

    setTimeout(milliseconds: number, callback?: Callback): HttpServer {
      this.timeout = milliseconds;
      return callback ? this.on("timeout", callback) : this;
    },

    [Symbol.asyncDispose](): Promise<void> {
      return new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve())));
    },

    [captureRejectionSymbol](error: unknown, event: string, ...values: unknown[]): void {
      if (event === "request") answerRejection(values[1] as Response);
      else parent[captureRejectionSymbol].call(this, error, event, ...values);
    },
  };
}
