import { connect } from "../tls/connect.ts";
import { createSecureContext, SecureContext } from "../tls/context.ts";
import { defaults } from "../tls/defaults.ts";
import { convertALPNProtocols } from "../tls/protocols.ts";
import { createServer, Server } from "../tls/server.ts";
import { TLSSocket } from "../tls/socket.ts";
import { SUITES } from "../tls/suites.ts";
import { getCACertificates, setDefaultCACertificates, systemTrust } from "../tls/x509/trust.ts";

export { connect, convertALPNProtocols, createSecureContext, createServer, SecureContext, Server, TLSSocket };
export { getCACertificates, setDefaultCACertificates };
export { rootCertificates } from "../tls/roots.ts";

export const { CLIENT_RENEG_LIMIT, CLIENT_RENEG_WINDOW, checkServerIdentity } = defaults;
export const { DEFAULT_CIPHERS, DEFAULT_ECDH_CURVE, DEFAULT_MAX_VERSION, DEFAULT_MIN_VERSION } = defaults;

export const getCiphers = (): string[] => SUITES.map((suite) => suite.name.toLowerCase()).sort();
export const getCertificateCompressionAlgorithms = (): string[] => [];

const tls = Object.assign(defaults, {
  getCiphers,
  getCertificateCompressionAlgorithms,
  getCACertificates,
  setDefaultCACertificates,
  convertALPNProtocols,
  createSecureContext,
  SecureContext,
  TLSSocket,
  Server,
  createServer,
  connect,
});

export default Object.defineProperty(tls, "rootCertificates", { get: () => systemTrust().texts, enumerable: true });
