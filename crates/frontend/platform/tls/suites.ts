// The cipher suites, versions and groups that can be used, and how a program's options choose among them.

import { checkString } from "../internal/checks.ts";
import { coded, unsupported } from "../internal/errors.ts";
import { protocolError } from "./errors.ts";

export interface Suite {
  code: number;
  /** OpenSSL's name. */
  name: string;
  standardName: string;
  version: string;
  /** Each word of a cipher list that includes it. */
  words: string[];
}

function modern(code: number, cipher: string): Suite {
  const name = `TLS_${cipher}`;
  return { code, name, standardName: name, version: "TLSv1.3", words: [name] };
}

function older(code: number, signature: string, cipher: string): Suite {
  const isAes = cipher.startsWith("AES");
  const name = `ECDHE-${signature}-${cipher}`;
  const spelled = isAes ? cipher.replace("AES", "AES-") : `${cipher}-SHA256`;
  const standardName = `TLS_ECDHE_${signature}_WITH_${spelled.replaceAll("-", "_")}`;
  const words = [name, `a${signature}`, cipher.split("-")[0], ...(isAes ? ["AES", "AESGCM"] : [])];
  words.push(...`ALL DEFAULT HIGH TLSv1.2 ECDH ECDHE EECDH kECDHE kEECDH`.split(" "));
  return { code, name, standardName, version: "TLSv1.2", words: signature === "RSA" ? words : [...words, signature] };
}

const MODERN = [
  modern(0x1302, "AES_256_GCM_SHA384"),
  modern(0x1303, "CHACHA20_POLY1305_SHA256"),
  modern(0x1301, "AES_128_GCM_SHA256"),
];

const OLDER = [
  older(0xc02c, "ECDSA", "AES256-GCM-SHA384"),
  older(0xc030, "RSA", "AES256-GCM-SHA384"),
  older(0xcca9, "ECDSA", "CHACHA20-POLY1305"),
  older(0xcca8, "RSA", "CHACHA20-POLY1305"),
  older(0xc02b, "ECDSA", "AES128-GCM-SHA256"),
  older(0xc02f, "RSA", "AES128-GCM-SHA256"),
];

export const SUITES: Suite[] = [...MODERN, ...OLDER];

/** How the words for OpenSSL's other suites look. */
const FOREIGN = /\b(AES|ARIA|CAMELLIA|CHACHA20|3?DES|RC4|[ae]?NULL|PSK|[ak]?RSA|DHE?|EDH|SHA|MEDIUM|LOW)|^TLS_AES_/;

/** Follows OpenSSL's language: a term adds suites, or with a sign bans them, removes them or moves them last. */
function select(terms: string[], all: Suite[]): Suite[] {
  let allowed = all;
  let chosen: Suite[] = [];
  for (const term of terms) {
    const sign = /^[!+-]?/.exec(term)![0];
    const words = term.slice(sign.length).split("+");
    const meant = allowed.filter((suite) => words.every((word) => suite.words.includes(word)));
    const others = chosen.filter((suite) => !meant.includes(suite));
    if (sign === "") chosen = [...new Set([...chosen, ...meant])];
    else chosen = sign === "+" ? [...others, ...chosen.filter((suite) => meant.includes(suite))] : others;
    if (sign === "!") allowed = allowed.filter((suite) => !meant.includes(suite));
  }
  return chosen;
}

/** A list that names no suite of TLS 1.3 leaves those as they are. */
export function suitesOf(list: string): Suite[] {
  const terms = list.split(/[:, ]|(?=@)/).filter(Boolean);
  const namesModern = terms.some((term) => term.startsWith("TLS_"));
  const chosenModern = select(namesModern ? terms : [...MODERN.map((suite) => suite.name), ...terms], MODERN);
  const chosenOlder = select(terms, OLDER);
  const isUnderstood = chosenOlder.length > 0 || (namesModern && chosenModern.length > 0);
  if (!isUnderstood && !terms.some((term) => FOREIGN.test(term))) throw protocolError("no cipher match", 185);
  return [...chosenModern, ...chosenOlder];
}

const VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];

export function checkVersion(version: unknown, bound: string): string {
  if (VERSIONS.includes(version as string)) return version as string;
  const message = `${JSON.stringify(version)} is not a valid ${bound} TLS protocol version`;
  throw coded(TypeError, "ERR_TLS_INVALID_PROTOCOL_VERSION", message);
}

/** The least and the greatest version that one of OpenSSL's method names stands for. */
export function versionsOfMethod(method: string, usualLeast: string): [least: string, greatest: string] {
  const [, family] = /^(SSLv(?:2|3|23)|TLS|TLSv1(?:_[12])?)(?:_client|_server)?_method$/.exec(method) ?? [];
  if (family === "TLS") return ["TLSv1", "TLSv1.3"];
  if (family === "SSLv23") return [usualLeast, "TLSv1.2"];
  if (family?.startsWith("TLS")) return [family.replace("_", "."), family.replace("_", ".")];
  const message = family ? `${family} methods disabled` : `Unknown method: ${method}`;
  throw coded(TypeError, "ERR_TLS_INVALID_PROTOCOL_METHOD", message);
}

export const GROUPS = [
  { code: 29, name: "X25519", alias: "X25519", size: 253 },
  { code: 23, name: "prime256v1", alias: "P-256", size: 256 },
  { code: 24, name: "secp384r1", alias: "P-384", size: 384 },
];

export function groupsOf(curves: unknown): number[] {
  const list = checkString(curves, "options.ecdhCurve");
  if (list === "auto") return GROUPS.map((group) => group.code);
  const named = (wanted: string): number[] =>
    GROUPS.filter(({ name, alias }) => [name.toUpperCase(), alias].includes(wanted)).map((group) => group.code);
  const codes = list.toUpperCase().split(":").flatMap(named);
  if (codes.length === 0) throw unsupported(`The curve ${list}`);
  return codes;
}
