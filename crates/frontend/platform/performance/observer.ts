// https://w3c.github.io/performance-timeline/#the-performanceobserver-interface

import { checkArray, checkFunction, checkObject } from "../internal/checks.ts";
import { webInterface } from "../internal/classes.ts";
import { missingArguments, unsupported, wrongValue } from "../internal/errors.ts";
import { checkPermit, PERMIT, type PerformanceEntry, select, timeline } from "./entries.ts";
import { timeExchanges } from "./http.ts";
import { timeConnections } from "./net.ts";

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[];

  constructor(permit: unknown, entries: PerformanceEntry[]) {
    checkPermit(permit);
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return select(this.#entries);
  }

  getEntriesByType(type: string): PerformanceEntry[] {
    return select(this.#entries, `${type}`);
  }

  getEntriesByName(name: string, type?: string): PerformanceEntry[] {
    return select(this.#entries, type, `${name}`);
  }
}
webInterface(PerformanceObserverEntryList);

/** For each observer that is connected, what offers it an entry. */
const receivers = new Set<(entry: PerformanceEntry) => void>();

export function publish(entry: PerformanceEntry): void {
  for (const receive of receivers) receive(entry);
}

export class PerformanceObserver {
  readonly #callback: Callback;
  #types = new Set<unknown>();
  #queued: PerformanceEntry[] = [];

  constructor(callback: Callback) {
    this.#callback = checkFunction(callback, "callback");
  }

  static get supportedEntryTypes(): string[] {
    return ["function", "http", "mark", "measure", "net", "resource"];
  }

  readonly #receive = (entry: PerformanceEntry): void => {
    if (this.#types.has(entry.entryType) && this.#queued.push(entry) === 1) $setImmediate(() => this.#deliver());
  };

  #deliver(): void {
    if (this.#queued.length > 0) this.#callback(new PerformanceObserverEntryList(PERMIT, this.takeRecords()), this);
  }

  observe(options: object = {}): void {
    const { entryTypes, type, buffered } = checkObject(options, "options");
    if (entryTypes === undefined && type === undefined) throw missingArguments("options.entryTypes", "options.type");
    if (entryTypes !== undefined && type !== undefined) {
      throw wrongValue("options.entryTypes", entryTypes, "options.entryTypes can not set with options.type together");
    }
    const types = new Set(type === undefined ? checkArray(entryTypes, "options.entryTypes") : [...this.#types, type]);
    if (types.has("gc")) throw unsupported("Observing the collector");
    if (types.has("http")) timeExchanges(publish);
    if (types.has("net")) timeConnections(publish);
    this.#types = types;
    receivers.add(this.#receive);
    if (buffered && type !== undefined) select(timeline, type).forEach(this.#receive);
  }

  disconnect(): void {
    receivers.delete(this.#receive);
    this.#types = new Set();
    this.#queued = [];
  }

  takeRecords(): PerformanceEntry[] {
    return this.#queued.splice(0);
  }
}
webInterface(PerformanceObserver);
