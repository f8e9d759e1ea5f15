// https://tc39.es/ecma402/#durationformat-objects

import { linkedTemporal } from "../temporal/link.ts";
import { DURATION_UNITS, readDurationUnits } from "../temporal/units.ts";
import { DurationFormatter } from "./durations.ts";
import { defined, installFormatter } from "./intl.ts";
import { asObjects, joined } from "./parts.ts";

/** How many nanoseconds each unit has, from the days down. */
const NANOSECONDS = [86400e9, 3600e9, 60e9, 1e9, 1e6, 1e3, 1].map(BigInt);

/** https://tc39.es/ecma402/#sec-todurationrecord */
function unitsOf(given: unknown): number[] {
  if (typeof given === "string") throw new RangeError("Invalid Duration : a string");
  const own = linkedTemporal.view?.(given);
  if (own?.kind === "Duration") return DURATION_UNITS.map((name) => own.fields[name]);
  const values = readDurationUnits(given).map((value) => value ?? 0);
  const time = values.slice(3).reduce((sum, value, at) => sum + BigInt(Math.abs(value)) * NANOSECONDS[at], 0n);
  const isMixed = values.some((value) => value < 0) && values.some((value) => value > 0);
  const isTooLong =
    values.slice(0, 3).some((value) => Math.abs(value) >= 2 ** 32) || time >= 2n ** 53n * NANOSECONDS[3];
  if (isMixed || isTooLong) throw new RangeError("Invalid Duration");
  return values;
}

class DurationFormat {
  readonly #formatter: DurationFormatter;

  constructor(locales = undefined, options = undefined) {
    this.#formatter = new DurationFormatter(locales, options);
  }

  resolvedOptions(): object {
    return defined(this.#formatter.resolved);
  }

  format(duration: unknown): string {
    return joined(this.#formatter.parts(unitsOf(duration)));
  }

  formatToParts(duration: unknown): object[] {
    return asObjects(this.#formatter.parts(unitsOf(duration)), "unit");
  }
}
installFormatter(DurationFormat);
