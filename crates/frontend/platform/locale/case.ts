// `toLocaleLowerCase` and `toLocaleUpperCase`, for the languages that have rules of their own.

import { Service } from "../internal/annex.ts";
import { usualLocale } from "./negotiation.ts";
import { localeList } from "./tags.ts";

const cases = new Service<Record<"lower" | "upper", (tag: string, text: string) => string>>("IcuCase");

function changing(operation: "lower" | "upper"): (text: string, locales: unknown) => string | undefined {
  return (text, locales) => {
    const tag = localeList(locales)[0] ?? usualLocale();
    if (!/^(az|el|lt|tr)\b/.test(tag)) return undefined;
    // A lone surrogate would not survive the trip.
    return text.replace(/[^\ud800-\udfff]+/gu, (stretch) => cases.call(operation, tag, stretch));
  };
}

$Platform.provide("String.toLocaleLowerCase", changing("lower"));
$Platform.provide("String.toLocaleUpperCase", changing("upper"));
