import * as codes from "../../dns/codes.ts";
import {
  getDefaultResultOrder,
  lookupAsPromise as lookup,
  lookupServiceAsPromise as lookupService,
  setDefaultResultOrder,
} from "../../dns/lookup.ts";

export * from "../../dns/codes.ts";
export { getDefaultResultOrder, lookup, lookupService, setDefaultResultOrder };

const promises = { lookup, lookupService, getDefaultResultOrder, setDefaultResultOrder, ...codes };

// A program that reaches this object as `dns.promises` has not imported this module, so the front end adds no stand-ins.
const RECORDS = "4 6 Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt".split(" ").map((type) => `resolve${type}`);
$Platform.refuse(promises, "dns/promises", `Resolver getServers resolve ${RECORDS.join(" ")} reverse setServers`, "");

export default promises;
