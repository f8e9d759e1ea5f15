export * from "../../timers/promises.ts";
