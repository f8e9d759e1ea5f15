export * from "../readline/cursor.ts";
export * from "../readline/interface.ts";
