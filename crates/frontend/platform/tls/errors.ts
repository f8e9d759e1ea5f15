// Errors in the form that Node gives to OpenSSL's, since programs look at their codes.

interface Library {
  name: string;
  number: number;
  prefix: string;
}

const SSL: Library = { name: "SSL routines", number: 20, prefix: "ERR_SSL_" };
export const PEM: Library = { name: "PEM routines", number: 9, prefix: "ERR_OSSL_PEM_" };
export const X509: Library = { name: "x509 certificate routines", number: 11, prefix: "ERR_OSSL_X509_" };
export const ASN1: Library = { name: "asn1 encoding routines", number: 13, prefix: "ERR_OSSL_ASN1_" };
export const PROVIDER: Library = { name: "Provider routines", number: 57, prefix: "ERR_OSSL_" };
export const RSA: Library = { name: "rsa routines", number: 4, prefix: "ERR_OSSL_RSA_" };
export const DECODER: Library = { name: "DECODER routines", number: 60, prefix: "ERR_OSSL_" };

export function libraryError(library: Library, reason: string, number = 0): Error {
  const packed = (library.number * 2 ** 23 + number).toString(16).toUpperCase().padStart(8, "0");
  const code = library.prefix + reason.toUpperCase().replaceAll(" ", "_");
  return Object.assign(new Error(`error:${packed}:${library.name}::${reason}`), {
    library: library.name,
    reason,
    code,
  });
}

export const protocolError = (reason: string, number?: number): Error => libraryError(SSL, reason, number);

/** An error with a code that, unlike Node's own, is not in its stack's heading. */
export function plainError(message: string, code: string, details?: object): Error {
  return Object.assign(new Error(message), { code }, details);
}

const ALERTS: Record<number, string> = {
  10: "ssl/tls alert unexpected message",
  20: "ssl/tls alert bad record mac",
  22: "tlsv1 alert record overflow",
  40: "ssl/tls alert handshake failure",
  42: "ssl/tls alert bad certificate",
  43: "ssl/tls alert unsupported certificate",
  44: "ssl/tls alert certificate revoked",
  45: "ssl/tls alert certificate expired",
  46: "ssl/tls alert certificate unknown",
  47: "ssl/tls alert illegal parameter",
  48: "tlsv1 alert unknown ca",
  49: "tlsv1 alert access denied",
  50: "tlsv1 alert decode error",
  51: "tlsv1 alert decrypt error",
  70: "tlsv1 alert protocol version",
  71: "tlsv1 alert insufficient security",
  80: "tlsv1 alert internal error",
  109: "tlsv13 alert missing extension",
  112: "tlsv1 unrecognized name",
  116: "tlsv13 alert certificate required",
  120: "tlsv1 alert no application protocol",
};

/** OpenSSL numbers each alert's error from here. */
const FIRST_ALERT = 1000;

export function connectionError(failure: number | string): Error {
  if (typeof failure === "string") return protocolError(failure);
  return protocolError(ALERTS[failure] ?? `alert number ${failure}`, FIRST_ALERT + failure);
}
