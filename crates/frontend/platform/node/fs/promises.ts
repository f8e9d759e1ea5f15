import * as all from "../../fs/promises.ts";

export * from "../../fs/promises.ts";
export default { ...all };
