// Decides which of a server's events a request goes to, or answers it in the server's place.

import type { Incoming } from "./incoming.ts";
import { HAS_EXPECTATION, HAS_HOST } from "./parser.ts";
import type { Response } from "./response.ts";
import type { HttpServer } from "./server.ts";

/** `count` is how many requests the connection has had, with this one. */
export function admit(server: HttpServer, request: Incoming, response: Response, flags: number, count: number): void {
  if (request.httpVersion !== "1.1") {
    server.emit("request", request, response);
  } else if (!(flags & HAS_HOST) && server.requireHostHeader) {
    response.writeHead(400, ["Connection", "close"]).end();
  } else if (server.maxRequestsPerSocket > 0 && isOneTooMany(response, count, server.maxRequestsPerSocket)) {
    server.emit("dropRequest", request, request.socket);
    response.writeHead(503).end();
  } else if (flags & HAS_EXPECTATION) {
    meetExpectation(server, request, response);
  } else {
    server.emit("request", request, response);
  }
}

/** Also lets the response announce the limit. */
function isOneTooMany(response: Response, count: number, most: number): boolean {
  response._maxRequestsPerSocket = most;
  response.maxRequestsOnConnectionReached = count >= most;
  return count > most;
}

function meetExpectation(server: HttpServer, request: Incoming, response: Response): void {
  if (!/\b100-continue\b/i.test(`${request.headers.expect}`)) {
    if (!server.emit("checkExpectation", request, response)) response.writeHead(417).end();
    return;
  }
  response._expect_continue = true;
  if (server.emit("checkContinue", request, response)) return;
  // A response that is ready at once leaves together with the interim one.
  const { socket } = request;
  socket.cork();
  process.nextTick(() => socket.uncork());
  response.writeContinue();
  server.emit("request", request, response);
}
