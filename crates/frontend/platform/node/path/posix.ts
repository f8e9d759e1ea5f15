export * from "../path.ts";
export { posix as default } from "../../path/both.ts";
