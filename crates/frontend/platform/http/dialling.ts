// How a client's request comes by its socket, or fails to.

import type { Done, StreamLike } from "../stream/base.ts";
import { PREMATURE_CLOSE } from "../stream/errors.ts";
import { finished } from "../stream/finished.ts";
import { connectionReset } from "./errors.ts";
import { type Exchange, reportError } from "./exchange.ts";
import { closeOutgoing } from "./outgoing.ts";
import type { Request } from "./request.ts";
import type { RequestOptions } from "./target.ts";

/** Calls a function that makes a connection. It may return the socket, call back with it, or do both. */
export function openWith(open: (done: Done) => StreamLike, done: Done): void {
  let hasAnswered = false;
  const answer: Done = (error, socket) => {
    if (hasAnswered) return;
    hasAnswered = true;
    done(error, socket);
  };
  const socket = open(answer);
  if (socket) answer(null, socket);
}

/** Opens a connection for a request that has no agent. */
export function dial(request: Request, options: RequestOptions): void {
  // To a socket, `path` means the file of a Unix socket.
  const destination = { ...options, path: options.socketPath };
  try {
    openWith(
      (done) => options.createConnection(destination, done),
      (error, socket) => request.onSocket(socket, error),
    );
  } catch (error) {
    request.onSocket(undefined, error);
  }
}

/** Starts the exchange, unless the request has been destroyed while it waited. */
export function connect(request: Request, exchange: Exchange): void {
  const outer = $Platform.enterFrame(request._frame);
  try {
    if (request.destroyed) returnUnused(request, exchange.cancel());
    else exchange.start();
  } finally {
    $Platform.enterFrame(outer);
  }
}

function returnUnused(request: Request, socket: StreamLike): void {
  if (socket._hadError) {
    // The exchange has reported that already.
    socket.destroy();
    closeOutgoing(request);
  } else if (request.agent && !socket.destroyed) {
    socket.emit("free");
    giveUp(request, undefined);
  } else {
    socket.destroy(request._error || undefined);
    finished(socket, (error) => giveUp(request, error?.code === PREMATURE_CLOSE ? undefined : error));
  }
}

export function giveUp(request: Request, reason: unknown): void {
  const error = reason || request._error || (!request.aborted && connectionReset("socket hang up"));
  request.destroyed = true;
  if (error) reportError(request, error);
  closeOutgoing(request);
}
