// The entries of type `net`. They are made from a diagnostics channel, so that `net` pays nothing until they are observed.

import { subscribe } from "../node/diagnostics_channel.ts";
import { PERMIT, PerformanceEntry } from "./entries.ts";

let isTiming = false;

export function timeConnections(publish: (entry: PerformanceEntry) => void): void {
  if (isTiming) return;
  isTiming = true;
  subscribe("net.client.socket", ({ socket }) => {
    const startTime = performance.now();
    socket.once("connect", () => {
      // As on Node, only a connection of TCP gets an entry.
      if (socket.remoteAddress === undefined) return;
      const duration = performance.now() - startTime;
      const detail = { host: socket.remoteAddress, port: socket.remotePort };
      publish(new PerformanceEntry(PERMIT, { name: "connect", entryType: "net", startTime, duration, detail }));
    });
  });
}
