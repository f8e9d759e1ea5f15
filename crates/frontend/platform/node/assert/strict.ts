export * from "../assert.ts";
export { strict as default } from "../assert.ts";
export {
  deepStrictEqual as deepEqual,
  notDeepStrictEqual as notDeepEqual,
  notStrictEqual as notEqual,
  strictEqual as equal,
} from "../../assert/values.ts";
