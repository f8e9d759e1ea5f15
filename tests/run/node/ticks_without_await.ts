// A module that does not await is no microtask, even where modules are loaded late.
process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
import("node:path").then((path) => console.log(path.sep));
