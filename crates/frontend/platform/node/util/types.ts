import * as predicates from "../../util/types.ts";

export * from "../../util/types.ts";
export default { ...predicates };
