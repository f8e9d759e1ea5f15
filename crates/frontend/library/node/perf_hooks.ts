import "../web/timeline.ts";

const own = performance;
export { own as performance };
