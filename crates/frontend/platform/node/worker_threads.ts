// What the main thread knows of itself, which packages ask at their start. No other thread can be started yet.

export { BroadcastChannel } from "../messaging/broadcast.ts";
export { MessageChannel, MessagePort, receiveMessageOnPort } from "../messaging/port.ts";
export { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from "../messaging/transfer.ts";

export const isMainThread = true;
export const isInternalThread = false;
export const threadId = 0;
export const threadName = "";
export const parentPort = null;
export const workerData = null;
export const resourceLimits = {};
export const SHARE_ENV: unique symbol = Symbol.for("nodejs.worker_threads.SHARE_ENV");

const environmentData = new Map<unknown, unknown>();

export const getEnvironmentData = (key: unknown): unknown => environmentData.get(key);

export function setEnvironmentData(key: unknown, value?: unknown): void {
  if (value === undefined) environmentData.delete(key);
  else environmentData.set(key, value);
}
