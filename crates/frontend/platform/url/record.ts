// https://url.spec.whatwg.org/#url-representation

export const DEFAULT_PORTS = new Map([
  ["ftp", 21],
  ["file", null],
  ["http", 80],
  ["https", 443],
  ["ws", 80],
  ["wss", 443],
]);

export class UrlRecord {
  scheme: string;
  username = "";
  password = "";
  host: string | null = null;
  port: number | null = null;
  /** It is kept as it is written, so it starts with a slash unless it is empty or opaque. */
  path = "";
  hasOpaquePath = false;
  query: string | null = null;
  fragment: string | null = null;

  constructor(scheme: string) {
    this.scheme = scheme;
  }

  get isSpecial(): boolean {
    return DEFAULT_PORTS.has(this.scheme);
  }

  get hasCredentials(): boolean {
    return this.username !== "" || this.password !== "";
  }

  /** Whether it may have a user, a password and a port. */
  get takesCredentials(): boolean {
    return Boolean(this.host) && this.scheme !== "file";
  }

  get hostAndPort(): string {
    return this.port === null ? (this.host ?? "") : `${this.host}:${this.port}`;
  }

  /** https://url.spec.whatwg.org/#concept-url-serializer */
  toString(): string {
    const { username, password, path, query, fragment } = this;
    const credentials = this.hasCredentials ? `${username}${password && `:${password}`}@` : "";
    // With no host, a path that starts with two slashes would be read back as one.
    const authority = this.host !== null ? `//${credentials}${this.hostAndPort}` : path.startsWith("//") ? "/." : "";
    return `${this.scheme}:${authority}${path}${query === null ? "" : `?${query}`}${fragment === null ? "" : `#${fragment}`}`;
  }
}
