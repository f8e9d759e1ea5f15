// `net.SocketAddress`.

import { checkObject, checkString, checkUint32 } from "../internal/checks.ts";
import { showAs } from "../internal/classes.ts";
import { cloneBy } from "../internal/cloning.ts";
import { coded, inspectCustom, wrongValue } from "../internal/errors.ts";
import { checkPort } from "./arguments.ts";
import { formatIPv6, isIPv4, parseIPv6 } from "./ip.ts";

export type Family = "ipv4" | "ipv6";

const HTTP_PORT = 80;
const FLOW_LABEL_BITS = 0xfffff;

function normalAddress(address: string, family: Family): string {
  if (family === "ipv4" && isIPv4(address)) return address;
  const groups = family === "ipv6" && parseIPv6(address);
  if (groups) return formatIPv6(groups);
  throw coded(Error, "ERR_INVALID_ADDRESS", "Invalid socket address");
}

export class SocketAddress {
  readonly #address: string;
  readonly #port: number;
  readonly #family: Family;
  readonly #flowlabel: number;

  constructor(options: object = {}) {
    const { family = "ipv4", address, port = 0, flowlabel = 0 } = checkObject(options, "options");
    const name = typeof family?.toLowerCase === "function" ? family.toLowerCase() : family;
    if (name !== "ipv4" && name !== "ipv6") throw wrongValue("options.family", family);
    const text = checkString(
      address === undefined ? (name === "ipv4" ? "127.0.0.1" : "::") : address,
      "options.address",
    );
    this.#port = checkPort(port, "options.port");
    this.#flowlabel = checkUint32(flowlabel, "options.flowlabel") & (name === "ipv6" ? FLOW_LABEL_BITS : 0);
    this.#family = name;
    this.#address = normalAddress(text, name);
  }

  static isSocketAddress(value: unknown): value is SocketAddress {
    return typeof value === "object" && value !== null && #address in value;
  }

  /** Node reads the text as the host of an HTTP URL. So it takes any form of IPv4 that those may have, and drops port 80. */
  static parse(input: string): SocketAddress | undefined {
    const [, name, digits] = /^(\[.*\]|[^:]*)(?::(\d*))?$/.exec(checkString(input, "input")) ?? [];
    const host = name && $Urls.host(name);
    const port = Number(digits ?? 0) === HTTP_PORT ? 0 : Number(digits ?? 0);
    if (!host || port > 0xffff) return undefined;
    if (host.startsWith("[")) return new SocketAddress({ address: host.slice(1, -1), port, family: "ipv6" });
    return isIPv4(host) ? new SocketAddress({ address: host, port }) : undefined;
  }

  get address(): string {
    return this.#address;
  }

  get port(): number {
    return this.#port;
  }

  get family(): Family {
    return this.#family;
  }

  get flowlabel(): number {
    return this.#flowlabel;
  }

  toJSON(): object {
    return { address: this.#address, port: this.#port, family: this.#family, flowlabel: this.#flowlabel };
  }

  [inspectCustom](depth: number, options: object): string | object {
    return showAs(this, ["address", "port", "family", "flowlabel"], depth, options);
  }
}
cloneBy(
  SocketAddress,
  (original) => original.toJSON(),
  (fields) => new SocketAddress(fields),
);
