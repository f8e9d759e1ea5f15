// `net.BlockList`. Each rule is an interval of IPv6, in which an address of IPv4 stands as `::ffff:` and its 32 bits.

import { checkArray, checkInteger, checkString } from "../internal/checks.ts";
import { showAs } from "../internal/classes.ts";
import { cloneBy } from "../internal/cloning.ts";
import { inspectCustom, wrongType, wrongValue } from "../internal/errors.ts";
import { isIP, parseIPv4, parseIPv6 } from "./ip.ts";
import { SocketAddress } from "./socket_address.ts";

type Address = string | SocketAddress;

interface Rule {
  /** As `rules` lists it. */
  text: string;
  first: bigint;
  last: bigint;
  /** A range or a subnet of IPv6 that only happens to cover the mapped addresses is no rule about IPv4. */
  coversIPv4: boolean;
}

const MAPPED = 0xffffn << 32n;
const isMapped = (point: bigint): boolean => point >> 32n === 0xffffn;

function addressOf(address: Address, family: unknown, name: string): SocketAddress {
  if (SocketAddress.isSocketAddress(address)) return address;
  return new SocketAddress({ address: checkString(address, name), family: checkString(family, "family") });
}

function pointOf({ address, family }: SocketAddress): bigint {
  if (family === "ipv4") return MAPPED | BigInt(parseIPv4(address)!);
  return parseIPv6(address)!.reduce((point, group) => (point << 16n) | BigInt(group), 0n);
}

function ruleOf(kind: string, start: SocketAddress, ending: string, first: bigint, last: bigint): Rule {
  const text = `${kind}: ${start.family === "ipv4" ? "IPv4" : "IPv6"} ${start.address}${ending}`;
  return { text, first, last, coversIPv4: kind === "Subnet" || (isMapped(first) && isMapped(last)) };
}

function addressRule(given: Address, family: unknown): Rule {
  const address = addressOf(given, family, "address");
  return ruleOf("Address", address, "", pointOf(address), pointOf(address));
}

function rangeRule(givenStart: Address, givenEnd: Address, family: unknown): Rule {
  const start = addressOf(givenStart, family, "start");
  const end = addressOf(givenEnd, family, "end");
  if (pointOf(start) > pointOf(end)) throw wrongValue("start", start, "must come before end");
  return ruleOf("Range", start, `-${end.address}`, pointOf(start), pointOf(end));
}

function subnetRule(given: Address, prefix: number, family: unknown): Rule {
  const network = addressOf(given, family, "network");
  const bits = network.family === "ipv4" ? 32 : 128;
  const hosts = (1n << BigInt(bits - checkInteger(prefix, "prefix", 0, bits))) - 1n;
  return ruleOf("Subnet", network, `/${prefix}`, pointOf(network) & ~hosts, pointOf(network) | hosts);
}

function cidrRule(cidr: string): Rule {
  const slash = checkString(cidr, "cidr").lastIndexOf("/");
  if (slash < 0) throw wrongValue("cidr", cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  const prefix = cidr.slice(slash + 1);
  if (!/^\d+$/.test(prefix)) throw wrongValue("cidr", cidr, "prefix length must be a valid integer");
  return subnetRule(cidr.slice(0, slash), Number(prefix), cidr.includes(":") ? "ipv6" : "ipv4");
}

/** Gives nothing for a text that is no rule. */
function parseRule(text: string): Rule | undefined {
  const [, kind, family, start, end] = /^(Address|Range|Subnet): (IPv[46]) ([^/-]+)(?:[/-](.+))?$/.exec(text) ?? [];
  if (kind === "Address") return addressRule(start, family);
  if (kind === "Range") return rangeRule(start, end, family);
  return kind === "Subnet" ? subnetRule(start, Number(end), family) : undefined;
}

export class BlockList {
  /** By their texts, the oldest first. */
  #rules = new Map<string, Rule>();

  static isBlockList(value: unknown): value is BlockList {
    return typeof value === "object" && value !== null && #rules in value;
  }

  static {
    cloneBy(
      BlockList,
      (original) => original.#rules,
      (rules) => {
        const clone = new BlockList();
        clone.#rules = rules;
        return clone;
      },
    );
  }

  #add(rules: Rule[]): void {
    for (const rule of rules) this.#rules.set(rule.text, rule);
  }

  addAddress(address: Address, family = "ipv4"): void {
    this.#add([addressRule(address, family)]);
  }

  addAddresses(addresses: Address[], family = "ipv4"): void {
    this.#add(checkArray(addresses, "addresses").map((address) => addressRule(address as Address, family)));
  }

  addRange(start: Address, end: Address, family = "ipv4"): void {
    this.#add([rangeRule(start, end, family)]);
  }

  addSubnet(network: Address, prefix: number, family = "ipv4"): void {
    this.#add([subnetRule(network, prefix, family)]);
  }

  addCIDR(cidr: string): void {
    this.#add([cidrRule(cidr)]);
  }

  addCIDRs(cidrs: string[]): void {
    this.#add(checkArray(cidrs, "cidrs").map((cidr) => cidrRule(cidr as string)));
  }

  removeAddress(address: Address, family = "ipv4"): void {
    this.#rules.delete(addressRule(address, family).text);
  }

  removeRange(start: Address, end: Address, family = "ipv4"): void {
    this.#rules.delete(rangeRule(start, end, family).text);
  }

  removeSubnet(network: Address, prefix: number, family = "ipv4"): void {
    this.#rules.delete(subnetRule(network, prefix, family).text);
  }

  removeCIDR(cidr: string): void {
    this.#rules.delete(cidrRule(cidr).text);
  }

  clear(): void {
    this.#rules.clear();
  }

  check(given: Address, family = "ipv4"): boolean {
    if (!SocketAddress.isSocketAddress(given)) {
      const version = isIP(checkString(given, "address"));
      if (checkString(family, "family").toLowerCase() !== `ipv${version}` || version === 0) return false;
    }
    const address = addressOf(given, family, "address");
    const point = pointOf(address);
    const applies = (rule: Rule): boolean => rule.coversIPv4 || address.family === "ipv6";
    return this.#rules.values().some((rule) => rule.first <= point && point <= rule.last && applies(rule));
  }

  /** The newest first. */
  get rules(): string[] {
    return [...this.#rules.keys()].reverse();
  }

  get size(): number {
    return this.#rules.size;
  }

  toJSON(): string[] {
    return this.rules;
  }

  fromJSON(data: string | string[]): void {
    const texts: unknown = typeof data === "string" ? JSON.parse(data) : data;
    if (!Array.isArray(texts) || !texts.every((text) => typeof text === "string")) {
      throw wrongType("data", "of type string or string[]", data);
    }
    this.#add(texts.flatMap((text) => parseRule(text) ?? []));
  }

  [inspectCustom](depth: number, options: object): string | object {
    return depth < 0 ? "[BlockList]" : showAs(this, ["rules"], depth, options);
  }
}

/** The option of a socket or a server. */
export function checkBlockList(list: unknown): BlockList | undefined {
  if (!list || BlockList.isBlockList(list)) return (list as BlockList | undefined) || undefined;
  throw wrongType("options.blockList", "an instance of net.BlockList", list);
}
