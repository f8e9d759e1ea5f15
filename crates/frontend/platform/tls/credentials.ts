// The keys and certificates in the options of a secure context.

import { bytesOf } from "../buffer/encodings.ts";
import { checkString } from "../internal/checks.ts";
import { libraryError, PEM, plainError, X509 } from "./errors.ts";
import { readPfx } from "./keys/pfx.ts";
import { keyInPem } from "./keys/private_keys.ts";
import { Certificate } from "./x509/certificate.ts";
import { pemBlocks } from "./x509/der.ts";
import { TrustStore } from "./x509/trust.ts";

export type Options = Record<string, any>;

/** A certificate that this end can show. */
export interface Identity {
  leaf: Certificate;
  /** The runtime's pair of the chain and its key. */
  certified: object;
}

/** Most of these options are one item, a list, or anything false for none. */
const listOf = (option: unknown): any[] => (Array.isArray(option) ? option : option ? [option] : []);

function textOf(pem: unknown, name: string): string {
  return typeof pem === "string" ? pem : $Bytes.decode(bytesOf(pem, "utf8", name), "latin1");
}

const passphraseOf = (given: unknown): string => checkString(given ?? "", "options.passphrase");

export function authoritiesOf(ca: unknown): Certificate[] {
  return listOf(ca).flatMap((pem) => Certificate.allIn(textOf(pem, "options.ca")));
}

export function revocationsOf(crl: unknown): Uint8Array[] {
  return listOf(crl).flatMap((pem) => {
    const blocks = pemBlocks(textOf(pem, "options.crl")).filter((block) => block.label === "X509 CRL");
    if (blocks.length === 0) throw plainError("Failed to parse CRL", "ERR_CRYPTO_OPERATION_FAILED");
    return blocks.map((block) => block.bytes);
  });
}

function identityOf(key: object, chain: Certificate[]): Identity | undefined {
  const certified = $Tls.certify(
    key,
    chain.map((certificate) => certificate.raw),
  );
  return certified && { leaf: chain[0], certified };
}

/** A certificate that comes alone is sent with those of its issuers that are among the authorities. */
export function identitiesOf(options: Options, authorities: Certificate[]): Identity[] {
  const chains = listOf(options.cert).map((pem) => {
    const chain = Certificate.allIn(textOf(pem, "options.cert"));
    if (chain.length === 0) throw libraryError(PEM, "no start line", 108);
    return chain.length > 1 ? chain : new TrustStore(authorities).chainOf(chain[0]);
  });
  const keys = listOf(options.key).map((key) => {
    const isWrapped = Array.isArray(options.key) && key?.pem !== undefined;
    const text = textOf(isWrapped ? key.pem : key, "options.key");
    return keyInPem(text, passphraseOf(key.passphrase ?? options.passphrase));
  });
  const identities = chains.flatMap((chain) => keys.flatMap((key) => identityOf(key, chain) ?? []));
  if (identities.length < Math.min(chains.length, keys.length)) throw libraryError(X509, "key values mismatch", 116);
  return identities;
}

/** The identity in each archive, and its other certificates, which Node trusts too. */
export function archivesOf(options: Options): { identity: Identity; issuers: Certificate[] }[] {
  return listOf(options.pfx).map((pfx) => {
    const bytes = bytesOf(pfx.buf ?? pfx, "utf8", "options.pfx");
    const { key, certificates } = readPfx(bytes, passphraseOf(pfx.passphrase ?? options.passphrase));
    for (const leaf of certificates) {
      const issuers = certificates.filter((other) => other !== leaf);
      const identity = identityOf(key, [leaf, ...issuers]);
      if (identity) return { identity, issuers };
    }
    throw plainError("Unable to load certificate from PFX data", "ERR_CRYPTO_OPERATION_FAILED");
  });
}
