// The runtime's TLS, which only transforms bytes. Certificates and keys are in DER.

interface ChainRequest {
  /** The peer's certificate, restated in a form that the verifier takes. */
  leaf: Uint8Array;
  /** The part of the restatement that a signature would cover, and the same part of the original. */
  restated: Uint8Array;
  signed: Uint8Array;
  intermediates: Uint8Array[];
  anchors: Uint8Array[];
  revocations: Uint8Array[];
  /** Whether the peer is the server. */
  isServer: boolean;
}

/** What a handshake has settled. The suite and the group are the protocol's own numbers. */
interface Agreement {
  suite: number;
  group: number;
  isResumed: boolean;
  protocol: ArrayBuffer | undefined;
  /** The certificates that the peer has sent. Only its having the first one's key has been checked. */
  chain: ArrayBuffer[];
}

declare const $Tls: {
  /** A private key, if it is of a kind that can sign here. */
  loadKey(encoded: Uint8Array): object | undefined;
  /** An identity, if the key is that of the chain's first certificate. */
  certify(key: object, chain: Uint8Array[]): object | undefined;
  /** The suites decide the versions of the protocol. */
  settings(identities: object[], suites: number[], groups: number[], prefersOwnOrder: boolean): object;
  /** The places of the leaf's issuers among the intermediates and last among the anchors, or else a fault's name. */
  verify(request: ChainRequest): number[] | string;

  connect(settings: object, name: string | undefined, protocols: Uint8Array[], session: object | undefined): object;
  /** A server's connection, which waits for the client's hello and then for `accept`. */
  listen(): object;
  hello(connection: object): { name: string | undefined; protocols: ArrayBuffer[] };
  /** With the names of some issuers, even none, it asks the client for a certificate. */
  accept(
    connection: object,
    settings: object,
    protocols: Uint8Array[],
    issuers: Uint8Array[] | undefined,
    requiresCertificate: boolean,
  ): void;
  /** Gives the plain bytes that the records complete. */
  receive(connection: object, records: Uint8Array): ArrayBuffer | undefined;
  send(connection: object, plain: Uint8Array): void;
  /** Tells the peer that no more will be sent. */
  end(connection: object): void;
  close(connection: object): void;
  /** The records that are ready to go to the peer. */
  outgoing(connection: object): ArrayBuffer | undefined;
  /** Bits, from the lowest: a hello waits, the handshake is over, the peer has ended, it has failed, it has a session. */
  status(connection: object): number;
  /** The number of the peer's alert, or else OpenSSL's words for the fault. */
  failure(connection: object): number | string;
  agreement(connection: object): Agreement;
  takeSession(connection: object): object | undefined;
  /** The lines of the key log since the last call. */
  takeSecrets(connection: object): string[];
  exportKey(connection: object, into: Uint8Array, label: Uint8Array, context: Uint8Array | undefined): void;
};
