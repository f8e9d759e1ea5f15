// Periods of the day, such as "in the evening". ICU4X knows only those before and after noon.

import { unsupported } from "../../internal/errors.ts";
import type { Components } from "./components.ts";

export function checkPeriods(tag: string): void {
  if (!/^en\b/.test(tag)) throw unsupported("`dayPeriod` in a language other than English");
}

/** It is noon as long as the fields that are shown cannot tell the time from that. */
export function periodAt(wallTime: number, { dayPeriod, minute, second }: Components): string {
  const time = new Date(wallTime);
  const hour = time.getUTCHours();
  if (hour === 12 && !(minute && time.getUTCMinutes()) && !(second && time.getUTCSeconds())) {
    return dayPeriod === "narrow" ? "n" : "noon";
  }
  if (hour >= 21) return "at night";
  return `in the ${hour < 12 ? "morning" : hour < 18 ? "afternoon" : "evening"}`;
}
