// Time zones, as `Intl` names them. Their rules are the system's.

import { Service } from "../../internal/annex.ts";
import { locales } from "../tags.ts";

const names = new Service<{
  name(tag: string, style: string, zone: string, offset: number, seconds: number): string;
}>("IcuZoneNames");

/** Node keeps the names that these places had when CLDR began. Each pair has today's first. */
const OLD_NAMES = `Africa/Asmara Africa/Asmera America/Argentina/Buenos_Aires America/Buenos_Aires
  America/Argentina/Catamarca America/Catamarca America/Argentina/Cordoba America/Cordoba America/Argentina/Jujuy America/Jujuy
  America/Argentina/Mendoza America/Mendoza America/Atikokan America/Coral_Harbour America/Indiana/Indianapolis America/Indianapolis
  America/Kentucky/Louisville America/Louisville America/Nuuk America/Godthab Asia/Ho_Chi_Minh Asia/Saigon Asia/Kathmandu Asia/Katmandu
  Asia/Kolkata Asia/Calcutta Asia/Yangon Asia/Rangoon Atlantic/Faroe Atlantic/Faeroe Europe/Kyiv Europe/Kiev Pacific/Chuuk Pacific/Truk
  Pacific/Kanton Pacific/Enderbury Pacific/Pohnpei Pacific/Ponape`.split(/\s+/);

export function shownName(zone: string): string {
  const at = OLD_NAMES.indexOf(zone);
  return at % 2 === 0 ? OLD_NAMES[at + 1] : zone;
}

export class Zone {
  /** It is empty for the local zone. */
  readonly #identifier: string;
  /** In seconds, if it never changes. */
  readonly #offset: number | undefined;

  constructor(name: string | undefined) {
    const [, sign, hours, minutes = "00"] = /^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(name ?? "") ?? [];
    if (sign) {
      this.#offset = (sign === "-" ? -60 : 60) * (60 * Number(hours) + Number(minutes)) || 0;
      this.#identifier = `${this.#offset < 0 ? "-" : "+"}${hours}:${minutes}`;
      return;
    }
    this.#identifier =
      name === undefined ? "" : (locales.call("canonicalZone", name)?.replace(/^Etc\/(UTC|GMT)$/, "UTC") ?? "?");
    if (this.#identifier && $Zones.offset(this.#identifier, 0) === undefined)
      throw new RangeError(`Invalid time zone specified: ${name}`);
  }

  get name(): string {
    const local = (): string =>
      locales.call("canonicalZone", $Zones.local())?.replace(/^Etc\/(UTC|GMT)$/, "UTC") ?? "UTC";
    return shownName(this.#identifier || local());
  }

  /** How many seconds it is ahead. */
  offsetAt(time: number): number {
    return this.#offset ?? $Zones.offset(this.#identifier || undefined, time)!;
  }

  nameAt(time: number, tag: string, style: string): string {
    return names.call("name", tag, style, this.name, this.offsetAt(time), Math.floor(time / 1000));
  }
}
