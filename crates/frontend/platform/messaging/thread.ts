// What a thread knows of itself. In a worker it is set before the program's own code runs.

import type { MessagePort } from "./port.ts";

export let isMainThread = true;
export let threadId = 0;
export let threadName = "";
export let parentPort: MessagePort | null = null;
export let workerData: unknown = null;
export let resourceLimits: object = {};
export let environmentData = new Map<unknown, unknown>();

export interface Inheritance {
  name: string;
  workerData: unknown;
  resourceLimits: object;
  environmentData: Map<unknown, unknown>;
}

export function becomeWorker(id: number, port: MessagePort, inheritance: Inheritance): void {
  isMainThread = false;
  threadId = id;
  parentPort = port;
  ({ name: threadName, workerData, resourceLimits, environmentData } = inheritance);
}
