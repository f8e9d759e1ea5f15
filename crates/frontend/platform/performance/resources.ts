// https://w3c.github.io/resource-timing/

import { webInterface } from "../internal/classes.ts";
import { PERMIT, PerformanceEntry } from "./entries.ts";

/** The members of an entry, with those of the Fetch standard's timing info that they show. */
const TIMES = {
  workerStart: "finalServiceWorkerStartTime",
  redirectStart: "redirectStartTime",
  redirectEnd: "redirectEndTime",
  fetchStart: "postRedirectStartTime",
  requestStart: "finalNetworkRequestStartTime",
  responseStart: "finalNetworkResponseStartTime",
  responseEnd: "endTime",
  encodedBodySize: "encodedBodySize",
  decodedBodySize: "decodedBodySize",
};

const OF_CONNECTION = {
  nextHopProtocol: "ALPNNegotiatedProtocol",
  domainLookupStart: "domainLookupStartTime",
  domainLookupEnd: "domainLookupEndTime",
  connectStart: "connectionStartTime",
  connectEnd: "connectionEndTime",
  secureConnectionStart: "secureConnectionStartTime",
};

/** What the standard counts for the headers, so that their true size stays private. */
const HEADERS_SIZE = 300;

export class PerformanceResourceTiming extends PerformanceEntry {
  override toJSON(): any {
    const { detail: _, ...fields } = super.toJSON();
    return { ...fields, ...Object.fromEntries(Object.entries(this)) };
  }
}
webInterface(PerformanceResourceTiming);

export function resourceEntry(timing: any, name: string, cacheMode: string, others: object): PerformanceResourceTiming {
  const { startTime, endTime, encodedBodySize, finalConnectionTimingInfo } = timing;
  const picked = (names: object, from: any): object =>
    Object.fromEntries(Object.entries(names).map(([name, source]) => [name, from?.[source]]));
  const fields = { name, entryType: "resource", startTime, duration: endTime - startTime, detail: undefined };
  const transferSize = cacheMode === "local" ? 0 : HEADERS_SIZE + (cacheMode === "validated" ? 0 : encodedBodySize);
  const entry = new PerformanceResourceTiming(PERMIT, fields);
  return Object.assign(entry, others, picked(TIMES, timing), picked(OF_CONNECTION, finalConnectionTimingInfo), {
    transferSize,
  });
}
