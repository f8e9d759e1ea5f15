// Decides whether a peer's certificate is trusted, as OpenSSL would.
//
// The runtime's verifier finds a path and checks its signatures, dates and constraints. It takes any anchor on trust and
// ignores key usages, where OpenSSL does not, so this file adds those checks. Each of them can only refuse.

import { unsupported } from "../../internal/errors.ts";
import { plainError } from "../errors.ts";
import { ALTERNATIVE_NAMES, BASIC_CONSTRAINTS, type Certificate, KEY_USAGE, NAME_CONSTRAINTS } from "./certificate.ts";
import { DNS_NAME, nameOf } from "./description.ts";
import type { TrustStore } from "./trust.ts";

export interface Policy {
  trust: TrustStore;
  /** Lists of revoked certificates. If there is any, every issuer must have one. */
  revocations: Uint8Array[];
  /** Whether a trusted certificate ends a path although it is not a root. */
  allowsPartialChain: boolean;
}

const DIGITAL_SIGNATURE = 0x80;
const KEY_ENCIPHERMENT = 0x20;
const KEY_AGREEMENT = 0x08;
const CERTIFICATE_SIGNING = 0x04;

const SERVER_PURPOSE = "1.3.6.1.5.5.7.3.1";
const CLIENT_PURPOSE = "1.3.6.1.5.5.7.3.2";

const MESSAGES: Record<string, string> = {
  CERT_CHAIN_TOO_LONG: "certificate chain too long",
  CERT_HAS_EXPIRED: "certificate has expired",
  CERT_NOT_YET_VALID: "certificate is not yet valid",
  CERT_REJECTED: "certificate rejected",
  CERT_REVOKED: "certificate revoked",
  CERT_SIGNATURE_FAILURE: "certificate signature failure",
  CRL_HAS_EXPIRED: "CRL has expired",
  CRL_SIGNATURE_FAILURE: "CRL signature failure",
  DEPTH_ZERO_SELF_SIGNED_CERT: "self-signed certificate",
  INVALID_PURPOSE: "unsuitable certificate purpose",
  PATH_LENGTH_EXCEEDED: "path length constraint exceeded",
  SELF_SIGNED_CERT_IN_CHAIN: "self-signed certificate in certificate chain",
  UNABLE_TO_GET_CRL: "unable to get certificate CRL",
  UNABLE_TO_GET_ISSUER_CERT: "unable to get issuer certificate",
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: "unable to get local issuer certificate",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: "unable to verify the first certificate",
};

function errorOf(fault: string): Error {
  switch (fault) {
    case "PERMITTED_VIOLATION":
      return plainError("permitted subtree violation", "UNSPECIFIED");
    case "KEY_USAGE_NO_CERTSIGN":
      return plainError("key usage does not include certificate signing", "UNSPECIFIED");
    case "UNHANDLED_CRITICAL_EXTENSION":
      return plainError("unhandled critical extension", "UNSPECIFIED");
    case "UNSUPPORTED_CRL":
      return unsupported("A revocation list that is of version 1, a delta or indirect");
    case "UNSUPPORTED_SIGNATURE_ALGORITHM":
      return unsupported("The algorithm with which a certificate of the peer is signed");
    default:
      return plainError(MESSAGES[fault], fault);
  }
}

function faultOfDates(certificate: Certificate): string | undefined {
  const [from, to] = certificate.validity;
  const now = Date.now();
  return now < from ? "CERT_NOT_YET_VALID" : now > to ? "CERT_HAS_EXPIRED" : undefined;
}

/** Why no path has reached an anchor. */
function faultOfSearch([leaf, ...others]: Certificate[], trust: TrustStore): string {
  const chain = trust.chainOf(leaf, others);
  const last = chain[chain.length - 1];
  const isTrusted = trust.certificates.some((trusted) => trusted.equals(last));
  if (last.isSelfIssued) {
    const untrusted = last === leaf ? "DEPTH_ZERO_SELF_SIGNED_CERT" : "SELF_SIGNED_CERT_IN_CHAIN";
    return (isTrusted && faultOfDates(last)) || untrusted;
  }
  if (last === leaf) return "UNABLE_TO_VERIFY_LEAF_SIGNATURE";
  return isTrusted ? "UNABLE_TO_GET_ISSUER_CERT" : "UNABLE_TO_GET_ISSUER_CERT_LOCALLY";
}

/** A root from before there were basic constraints is an authority too. */
function isAuthority(issuer: Certificate): boolean {
  const isImplied = issuer.isVersion1 ? issuer.isSelfIssued : issuer.extension(KEY_USAGE) !== undefined;
  return issuer.extension(BASIC_CONSTRAINTS) ? issuer.isAuthority : isImplied;
}

/** A host is matched by its common name only if there is no DNS name, and the verifier does not constrain that one. */
function escapesConstraints(leaf: Certificate, issuers: Certificate[]): boolean {
  if (!issuers.some((issuer) => issuer.extension(NAME_CONSTRAINTS))) return false;
  const names = leaf.extension(ALTERNATIVE_NAMES)?.children() ?? [];
  return !names.some((name) => name.tag === DNS_NAME) && nameOf(leaf.subject).CN !== undefined;
}

function faultOfPath(leaf: Certificate, issuers: Certificate[], isServer: boolean): string | undefined {
  if (!leaf.allows(DIGITAL_SIGNATURE | KEY_AGREEMENT | (isServer ? KEY_ENCIPHERMENT : 0))) return "INVALID_PURPOSE";
  const anchor = issuers[issuers.length - 1];
  if (anchor.equals(leaf)) return undefined;
  if (!issuers.every((issuer) => issuer.allows(CERTIFICATE_SIGNING))) return "KEY_USAGE_NO_CERTSIGN";
  const servesPurpose = anchor.purposes?.includes(isServer ? SERVER_PURPOSE : CLIENT_PURPOSE) ?? true;
  if (!servesPurpose || !issuers.every(isAuthority)) return "INVALID_PURPOSE";
  if (issuers.length - 1 > anchor.mostIntermediates) return "PATH_LENGTH_EXCEEDED";
  return isServer && escapesConstraints(leaf, issuers) ? "PERMITTED_VIOLATION" : undefined;
}

function faultOf(sent: Certificate[], policy: Policy, isServer: boolean): string | undefined {
  const [leaf, ...intermediates] = sent;
  if (!leaf) return "UNABLE_TO_GET_ISSUER_CERT";
  let anchors: Certificate[] = [];
  // The set grows while it is walked, until it has every trusted certificate that a path could lead to.
  const reached = new Set(sent);
  for (const certificate of reached) {
    for (const issuer of policy.trust.issuersOf(certificate).filter((it) => !reached.has(it))) {
      reached.add(issuer);
      if (!issuer.isSelfIssued && !policy.allowsPartialChain) intermediates.push(issuer);
      else if (!faultOfDates(issuer)) anchors.push(issuer);
    }
  }
  // A certificate that has signed itself is trusted as it stands, or else by an authority that has its name and key.
  if (leaf.isSelfIssued) {
    const itself = anchors.filter((anchor) => anchor.equals(leaf));
    anchors = itself.length > 0 ? itself : anchors.filter(isAuthority);
  }
  const [whole, restated] = leaf.restate();
  const path = $Tls.verify({
    leaf: whole,
    restated,
    signed: leaf.signed,
    intermediates: intermediates.map((it) => it.raw),
    anchors: anchors.map((it) => it.raw),
    revocations: policy.revocations,
    isServer,
  });
  if (typeof path !== "string") {
    const issuers = path.map((place, index) => (index < path.length - 1 ? intermediates : anchors)[place]);
    return faultOfPath(leaf, issuers, isServer);
  }
  // Another root that merely has the same name says nothing about a certificate that has signed itself.
  const isStranger = leaf.isSelfIssued && path === "CERT_SIGNATURE_FAILURE";
  return path === "UNABLE_TO_GET_ISSUER_CERT_LOCALLY" || isStranger ? faultOfSearch(sent, policy.trust) : path;
}

/** The error that says why the chain which a peer has sent is not trusted, unless it is. Host names are not looked at. */
export function verifyChain(sent: Certificate[], policy: Policy, isServer: boolean): Error | undefined {
  const fault = faultOf(sent, policy, isServer);
  return fault === undefined ? undefined : errorOf(fault);
}
