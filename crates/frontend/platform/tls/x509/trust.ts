// Sets of trusted certificates, and the one that is used when a program names none.

import { bytesOfView } from "../../buffer/encodings.ts";
import { checkArray, checkString } from "../../internal/checks.ts";
import { wrongType, wrongValue } from "../../internal/errors.ts";
import { emitWarning } from "../../internal/warnings.ts";
import { plainError } from "../errors.ts";
import { Certificate } from "./certificate.ts";
import { pemOf } from "./der.ts";

/** Where the common distributions keep their roots. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** No valid path is longer, and a peer must not make the search long. */
const MOST_ISSUERS = 10;

export class TrustStore {
  readonly certificates: Certificate[] = [];
  readonly #bySubject = new Map<string, Certificate[]>();
  #texts: readonly string[] | undefined = undefined;

  constructor(certificates: Certificate[]) {
    for (const certificate of certificates) {
      const namesakes = this.#bySubject.get(certificate.subjectKey) ?? [];
      if (namesakes.some((other) => other.equals(certificate))) continue;
      this.#bySubject.set(certificate.subjectKey, [...namesakes, certificate]);
      this.certificates.push(certificate);
    }
  }

  /** The certificates in PEM. */
  get texts(): readonly string[] {
    return (this.#texts ??= Object.freeze(this.certificates.map(({ raw }) => pemOf("CERTIFICATE", raw))));
  }

  /** Those that may have issued a certificate, going by names alone. */
  issuersOf(certificate: Certificate): Certificate[] {
    return this.#bySubject.get(certificate.issuerKey) ?? [];
  }

  /** A leaf with its issuers, from here or from among some others. It goes by names alone, and so proves nothing. */
  chainOf(leaf: Certificate, others: Certificate[] = []): Certificate[] {
    const chain = [leaf];
    for (let last = leaf; !last.isSelfIssued && chain.length <= MOST_ISSUERS; chain.push(last)) {
      const { issuerKey } = last;
      last = this.issuersOf(last)[0] ?? others.find((other) => other.subjectKey === issuerKey);
      if (!last || chain.includes(last)) break;
    }
    return chain;
  }
}

function readBundle(path: string): Certificate[] {
  const descriptor = $Files.open(path, 0, 0);
  try {
    return Certificate.allIn($Bytes.decode(new Uint8Array($Files.readAll(descriptor)), "latin1"));
  } finally {
    $Files.close(descriptor);
  }
}

function readSystemRoots(): Certificate[] {
  for (const path of process.env.SSL_CERT_FILE ? [process.env.SSL_CERT_FILE] : BUNDLES) {
    try {
      return readBundle(path);
    } catch {
      // Another distribution's place is tried. With no roots at all, nothing is trusted.
    }
  }
  return [];
}

/** As on Node, changing the variable while the program runs has no effect. */
const EXTRA_PATH = process.env.NODE_EXTRA_CA_CERTS;

function readExtraRoots(): Certificate[] {
  try {
    return EXTRA_PATH ? readBundle(EXTRA_PATH) : [];
  } catch (error) {
    emitWarning(`Ignoring extra certs from \`${EXTRA_PATH}\`, load failed: ${(error as Error).message}`);
    return [];
  }
}

let system: TrustStore | undefined;
let extra: TrustStore | undefined;
let usual: TrustStore | undefined;

export const systemTrust = (): TrustStore => (system ??= new TrustStore(readSystemRoots()));
const extraTrust = (): TrustStore => (extra ??= new TrustStore(readExtraRoots()));

export function defaultTrust(): TrustStore {
  return (usual ??= new TrustStore([...systemTrust().certificates, ...extraTrust().certificates]));
}

/** No roots are bundled here, so the system's stand for those too. */
export function getCACertificates(type: string = "default"): readonly string[] {
  if (checkString(type, "type") === "default") return defaultTrust().texts;
  if (type === "system" || type === "bundled") return systemTrust().texts;
  if (type === "extra") return extraTrust().texts;
  throw wrongValue("type", type);
}

export function setDefaultCACertificates(certs: unknown[]): void {
  const certificates = checkArray(certs, "certs").flatMap((pem, index) => {
    if (typeof pem === "string") return Certificate.allIn(pem);
    if (ArrayBuffer.isView(pem)) return Certificate.allIn($Bytes.decode(bytesOfView(pem), "latin1"));
    throw wrongType(`certs[${index}]`, "of type string or an instance of ArrayBufferView", pem);
  });
  if (certs.length > 0 && certificates.length === 0) {
    throw plainError("No valid certificates found in the provided array", "ERR_CRYPTO_OPERATION_FAILED");
  }
  usual = new TrustStore(certificates);
}
