// What CLDR says of a locale and ICU4X does not.

import { FACTS } from "./table.ts";

/** The value of one fact for the nearest locale that the table lists, if it has that fact. */
export function factOf(name: string, tag: string): string | undefined {
  const [language, ...others] = tag.split("-u-")[0].split("-");
  const values = Object.entries(FACTS[name] ?? {});
  for (const locale of [...others.reverse().map((other) => `${language}-${other}`), language, "und"]) {
    const found = values.find(([, locales]) => ` ${locales} `.includes(` ${locale} `));
    if (found) return found[0];
  }
  return undefined;
}
