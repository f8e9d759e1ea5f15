import * as all from "../timers/promises.ts";

export const setTimeout = $setTimeout;
export const setInterval = $setInterval;
export const setImmediate = $setImmediate;
export const clearTimeout = $clearTimeout;
export const clearInterval = $clearInterval;
export const clearImmediate = $clearImmediate;
export const promises = { ...all };
