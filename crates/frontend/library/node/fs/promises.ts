import { open } from "../../fs/handle.ts";
import * as all from "../../fs/promises.ts";

export { open };
export * from "../../fs/promises.ts";
export default { ...all, open };
