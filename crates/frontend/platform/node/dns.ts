import * as codes from "../dns/codes.ts";
import * as hints from "../dns/constants.ts";
import { getDefaultResultOrder, lookup, lookupService, setDefaultResultOrder } from "../dns/lookup.ts";
import { dns } from "../dns/module.ts";
import promises from "./dns/promises.ts";

export * from "../dns/codes.ts";
export * from "../dns/constants.ts";
export { getDefaultResultOrder, lookup, lookupService, promises, setDefaultResultOrder };

export default Object.assign(dns, { lookupService, getDefaultResultOrder, setDefaultResultOrder }, hints, codes, {
  promises,
});
