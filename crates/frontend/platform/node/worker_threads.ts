import { linked } from "../internal/linked.ts";
import { environmentData } from "../messaging/thread.ts";

export { BroadcastChannel } from "../messaging/broadcast.ts";
export { MessageChannel, MessagePort, receiveMessageOnPort } from "../messaging/port.ts";
export { isMainThread, parentPort, resourceLimits, threadId, threadName, workerData } from "../messaging/thread.ts";
export { isMarkedAsUntransferable, markAsUncloneable, markAsUntransferable } from "../messaging/transfer.ts";

export const Worker = linked("Worker");
export const isInternalThread = false;
export const SHARE_ENV: unique symbol = Symbol.for("nodejs.worker_threads.SHARE_ENV");

export const getEnvironmentData = (key: unknown): unknown => environmentData.get(key);

export function setEnvironmentData(key: unknown, value?: unknown): void {
  if (value === undefined) environmentData.delete(key);
  else environmentData.set(key, value);
}
