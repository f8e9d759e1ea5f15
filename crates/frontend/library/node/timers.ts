import * as all from "../timers/promises.ts";

const [timeout, immediate, interval, clear] = [setTimeout, setImmediate, setInterval, clearTimeout];

export { immediate as setImmediate, interval as setInterval, timeout as setTimeout };
export { clear as clearImmediate, clear as clearInterval, clear as clearTimeout };
export const promises = { ...all };
