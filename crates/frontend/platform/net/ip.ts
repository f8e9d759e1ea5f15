// IP addresses as text.

const DOT = 0x2e;
const ZERO = 0x30;

/** The 32 bits of four decimal numbers with dots between, none with a leading zero. */
export function parseIPv4(text: string): number | undefined {
  let address = 0;
  let parts = 0;
  let part = -1;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : DOT;
    if (code === DOT && part >= 0) {
      address = address * 256 + part;
      parts++;
      part = -1;
    } else if (code >= ZERO && code <= ZERO + 9 && part !== 0) {
      part = Math.max(part, 0) * 10 + code - ZERO;
      if (part > 255) return undefined;
    } else {
      return undefined;
    }
  }
  return parts === 4 ? address : undefined;
}

/** The groups of 16 bits on one side of a `::`. Those at the end of an address may be written as IPv4. */
function groupsOf(text: string, isAtEnd: boolean): number[] | undefined {
  const words = text === "" ? [] : text.split(":");
  const dotted = isAtEnd && words.length > 0 ? parseIPv4(words.at(-1)!) : undefined;
  if (dotted !== undefined) words.pop();
  if (!words.every((word) => /^[\da-f]{1,4}$/i.test(word))) return undefined;
  const groups = words.map((word) => Number.parseInt(word, 16));
  return dotted === undefined ? groups : [...groups, dotted >>> 16, dotted & 0xffff];
}

/** The eight groups of an address, which may end in `%` and a zone. */
export function parseIPv6(text: string): number[] | undefined {
  if (!text.includes(":")) return undefined;
  const halves = text.replace(/%[\da-z.:-]+$/i, "").split("::");
  const head = groupsOf(halves[0], halves.length === 1);
  if (halves.length === 1) return head?.length === 8 ? head : undefined;
  const tail = groupsOf(halves[1], true);
  if (halves.length > 2 || !head || !tail || head.length + tail.length > 7) return undefined;
  return [...head, ...new Array<number>(8 - head.length - tail.length).fill(0), ...tail];
}

export const isIPv4 = (text: unknown): boolean => parseIPv4(`${text}`) !== undefined;
export const isIPv6 = (text: unknown): boolean => parseIPv6(`${text}`) !== undefined;
export const isIP = (text: unknown): 0 | 4 | 6 => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

/** The shortest form, as the system writes it: an address of IPv4 that is embedded in it stays dotted. */
export function formatIPv6(groups: number[]): string {
  if (
    groups.slice(0, 5).every((group) => group === 0) &&
    (groups[5] === 0xffff || (groups[5] === 0 && groups[6] > 0))
  ) {
    const dotted = groups.slice(6).flatMap((group) => [group >> 8, group & 0xff]);
    return `::${groups[5] === 0 ? "" : "ffff:"}${dotted.join(".")}`;
  }
  const text = `:${groups.map((group) => group.toString(16)).join(":")}:`;
  const runs: string[] = text.match(/:(?:0:){2,}/g) ?? [];
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best), "");
  return (longest ? text.replace(longest, "::") : text).replace(/^:(?!:)|(?<!:):$/g, "");
}
