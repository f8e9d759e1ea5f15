// The entries of type `http`. They are made from the diagnostics channels, so that `http` pays nothing until they are observed.

import { subscribe } from "../node/diagnostics_channel.ts";
import { PERMIT, PerformanceEntry } from "./entries.ts";

type Publish = (entry: PerformanceEntry) => void;

let isTiming = false;

function timeSide(
  side: string,
  name: string,
  describe: (request: any, response: any) => object,
  publish: Publish,
): void {
  const starts = new WeakMap<object, number>();
  subscribe(`http.${side}.request.start`, ({ request }) => starts.set(request, performance.now()));
  subscribe(`http.${side}.response.finish`, ({ request, response }) => {
    const startTime = starts.get(request);
    if (startTime === undefined) return;
    const duration = performance.now() - startTime;
    const detail = describe(request, response);
    publish(new PerformanceEntry(PERMIT, { name, entryType: "http", startTime, duration, detail }));
  });
}

function describeServed(request: any, response: any): object {
  return {
    req: { method: request.method, url: request.url, headers: request.headers },
    res: { statusCode: response.statusCode, statusMessage: response.statusMessage, headers: response.getHeaders() },
  };
}

function describeFetched(request: any, response: any): object {
  const url = `${request.protocol}//${request.getHeader("host") ?? request.host}${request.path}`;
  return {
    req: { method: request.method, url, headers: request.getHeaders() },
    res: { statusCode: response.statusCode, statusMessage: response.statusMessage, headers: response.headers },
  };
}

export function timeExchanges(publish: Publish): void {
  if (isTiming) return;
  isTiming = true;
  timeSide("server", "HttpRequest", describeServed, publish);
  timeSide("client", "HttpClient", describeFetched, publish);
}
