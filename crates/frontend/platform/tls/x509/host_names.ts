// Whether a certificate is for a host: https://www.rfc-editor.org/rfc/rfc9525#section-6.

import { coded } from "../../internal/errors.ts";
import { isIP, parseIPv4, parseIPv6 } from "../../net/ip.ts";
import type { Description } from "./description.ts";

/** One entry of a list of alternative names, whose value is either bare or a string of JSON. */
const ENTRY = /([^:,]+):("(?:[^"\\]|\\.)*"|[^,]*)(?:, |$)/gy;

function valuesOf(names: string, kind: string): string[] {
  const entries = [...names.matchAll(ENTRY)].filter((entry) => entry[1] === kind);
  return entries.map(([, , value]) => (value.startsWith('"') ? JSON.parse(value) : value));
}

/** The same value for every way of writing one address. */
const canonicalAddress = (address: string): number | string | undefined =>
  parseIPv4(address) ?? parseIPv6(address)?.join();

/** Only ASCII's letters change case, since some others would become those. */
function labelsOf(name: string): string[] {
  const lower = name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return lower.replace(/\.$/, "").split(".");
}

/** A pattern may have one star, in the first of three labels or more. That never stands for a dot. */
function matches(host: string[], pattern: string): boolean {
  const [first, ...rest] = labelsOf(pattern);
  if (/[^!-~]/.test(pattern) || first === "" || rest.includes("")) return false;
  if (host.length !== 1 + rest.length || rest.some((label, index) => label !== host[1 + index])) return false;
  const [before, after, surplus] = first.split("*");
  if (after === undefined || first.includes("xn--")) return first === host[0];
  const isLongEnough = host[0].length >= before.length + after.length;
  const isAllowed = surplus === undefined && rest.length >= 2;
  return isAllowed && isLongEnough && host[0].startsWith(before) && host[0].endsWith(after);
}

function mismatch(host: string, { subject, subjectaltname }: Description): string | undefined {
  const names = subjectaltname ?? "";
  const bare = host.replace(/\.$/, "");
  if (isIP(bare)) {
    const addresses = valuesOf(names, "IP Address");
    if (addresses.map(canonicalAddress).includes(canonicalAddress(bare))) return undefined;
    return `IP: ${bare} is not in the cert's list: ${addresses.join(", ")}`;
  }
  const labels = labelsOf(host);
  const fits = (pattern: string): boolean => matches(labels, pattern);
  const patterns = valuesOf(names, "DNS");
  if (patterns.length > 0)
    return patterns.some(fits) ? undefined : `Host: ${bare}. is not in the cert's altnames: ${names}`;
  if (!subject?.CN) return "Cert does not contain a DNS name";
  return [subject.CN].flat().some(fits) ? undefined : `Host: ${bare}. is not cert's CN: ${subject.CN}`;
}

export function checkServerIdentity(hostname: string, cert: Description): Error | undefined {
  const host = String(hostname);
  const reason = mismatch(host, cert);
  if (reason === undefined) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(coded(Error, "ERR_TLS_CERT_ALTNAME_INVALID", message), { reason, host, cert });
}
