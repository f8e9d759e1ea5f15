// A program is always the primary, and starting workers is refused: see `missing.txt`.

import { EventEmitter } from "../events/emitter.ts";

export const isWorker = false;
export const isMaster = true;
export const isPrimary = true;
export const workers = {};
export const settings = {};
export const SCHED_NONE = 1;
export const SCHED_RR = 2;
export const schedulingPolicy = SCHED_RR;

const members = { isWorker, isMaster, isPrimary, workers, settings, SCHED_NONE, SCHED_RR, schedulingPolicy };

export default Object.assign(new EventEmitter(), members);
