// Secure contexts: what one end shows, what it trusts, and what it will speak.

import { checkInt32, checkString } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, unsupported, wrongType } from "../internal/errors.ts";
import { archivesOf, authoritiesOf, type Identity, identitiesOf, type Options, revocationsOf } from "./credentials.ts";
import { defaults } from "./defaults.ts";
import { checkVersion, groupsOf, type Suite, suitesOf, versionsOfMethod } from "./suites.ts";
import type { Certificate } from "./x509/certificate.ts";
import { defaultTrust, TrustStore } from "./x509/trust.ts";
import type { Policy } from "./x509/verification.ts";

/** The bits of `secureOptions` that choose something here. The others concern features that are always off. */
const SERVER_PREFERENCE = 0x400000;
const FORBIDDING: Record<string, number> = { "TLSv1.2": 0x8000000, "TLSv1.3": 0x20000000 };

const ENGINE_OPTIONS = ["clientCertEngine", "privateKeyEngine", "privateKeyIdentifier"];
const REFUSED_OPTIONS = [...ENGINE_OPTIONS, "pskCallback", "sigalgs", "ticketKeys", "requestOCSP"];

function checkOptions(options: Options): void {
  for (const name of ENGINE_OPTIONS) {
    if (typeof (options[name] ?? "") === "string") continue;
    throw wrongType(`options.${name}`, "of type string or one of null or undefined", options[name]);
  }
  checkInt32(options.sessionTimeout ?? 0, "options.sessionTimeout", 0);
  checkString(options.sessionIdContext ?? "", "options.sessionIdContext");
  const refused = REFUSED_OPTIONS.find((name) => options[name]);
  if (refused) throw unsupported(`The TLS option \`${refused}\``);
}

function versionsOf({ secureProtocol, minVersion, maxVersion }: Options): [least: string, greatest: string] {
  const bound = minVersion ?? maxVersion ?? undefined;
  if (secureProtocol && bound !== undefined) {
    const [version, method] = [bound, secureProtocol].map((it) => JSON.stringify(it));
    const message = `TLS protocol version ${version} conflicts with secureProtocol ${method}`;
    throw coded(TypeError, "ERR_TLS_PROTOCOL_VERSION_CONFLICT", message);
  }
  const least = checkVersion(minVersion ?? defaults.DEFAULT_MIN_VERSION, "minimum");
  const greatest = checkVersion(maxVersion ?? defaults.DEFAULT_MAX_VERSION, "maximum");
  return secureProtocol ? versionsOfMethod(secureProtocol, least) : [least, greatest];
}

/** Nearly every context has the same list, and a client makes a context for each connection. */
let lastCiphers: [list: string, suites: Suite[]] | undefined;

function allowedSuites(options: Options): number[] {
  const [least, greatest] = versionsOf(options);
  const list = checkString(options.ciphers ?? "", "options.ciphers") || defaults.DEFAULT_CIPHERS;
  if (lastCiphers?.[0] !== list) lastCiphers = [list, suitesOf(list)];
  const isAllowed = ({ version }: Suite): boolean =>
    version >= least && version <= greatest && !(options.secureOptions & FORBIDDING[version]);
  return lastCiphers[1].filter(isAllowed).map((suite) => suite.code);
}

/** What programs know as the `context` of a `SecureContext`. */
export class Context {
  readonly identities: Identity[];
  readonly #suites: number[];
  readonly #groups: number[];
  readonly #prefersOwnOrder: boolean;
  readonly #revocations: Uint8Array[];
  readonly #allowsPartialChain: boolean;
  /** Without it, the default roots are trusted. */
  ownTrust: TrustStore | undefined;
  /** The runtime's settings, by the context whose identities they have. */
  readonly #settings = new WeakMap<Context, object>();

  constructor(options: Options) {
    checkOptions(options);
    this.#suites = allowedSuites(options);
    this.#groups = groupsOf(options.ecdhCurve ?? defaults.DEFAULT_ECDH_CURVE);
    this.#prefersOwnOrder = Boolean(options.honorCipherOrder || options.secureOptions & SERVER_PREFERENCE);
    this.#allowsPartialChain = Boolean(options.allowPartialTrustChain);
    const authorities = authoritiesOf(options.ca);
    this.ownTrust = options.ca ? new TrustStore(authorities) : undefined;
    this.identities = identitiesOf(options, authorities);
    this.#revocations = revocationsOf(options.crl);
    for (const { identity, issuers } of archivesOf(options)) {
      this.identities.push(identity);
      if (issuers.length > 0) this.#alsoTrust(issuers);
    }
  }

  get policy(): Policy {
    const trust = this.ownTrust ?? defaultTrust();
    return { trust, revocations: this.#revocations, allowsPartialChain: this.#allowsPartialChain };
  }

  /** A server's name may choose another context's identities, but never its versions or its suites. */
  settings(shown: Context = this): object {
    let settings = this.#settings.get(shown);
    if (settings) return settings;
    if (this.#suites.length === 0) {
      throw unsupported("TLS below version 1.2, or with only ciphers other than ECDHE with AES-GCM or ChaCha20,");
    }
    const identities = (shown.identities.length > 0 ? shown : this).identities.map((identity) => identity.certified);
    settings = $Tls.settings(identities, this.#suites, this.#groups, this.#prefersOwnOrder);
    this.#settings.set(shown, settings);
    return settings;
  }

  addCACert(pem: unknown): void {
    this.#alsoTrust(authoritiesOf(pem));
  }

  #alsoTrust(certificates: Certificate[]): void {
    this.ownTrust = new TrustStore([...this.policy.trust.certificates, ...certificates]);
  }
}

export const SecureContext = callable(
  class SecureContext {
    declare context: Context;
  },
  (instance, options?: Options) => {
    instance.context = new Context(options ?? {});
  },
);

export const createSecureContext = (options?: Options): { context: Context } => new SecureContext(options);

/** The context within what a program has passed as one. */
export function contextOf(given: any): Context {
  const context = given.context ?? given;
  if (context instanceof Context) return context;
  throw coded(TypeError, "ERR_TLS_INVALID_CONTEXT", "context must be a SecureContext");
}
