// What the annex knows of numbers.

import { Service } from "../../internal/annex.ts";
import type { Part } from "../parts.ts";
import type { Rounding } from "./rounding.ts";

/** A number's digits as they are shown, and the power of ten that a word such as "million" stands for. */
export type Shown = [digits: string, exponent: number];

export interface Written {
  parts: Part[];
  isZero: boolean;
  shown: Shown;
  /** What goes around the parts in a compact form. */
  pattern?: string;
}

export const numbers = new Service<{
  numberingSystem(tag: string): string;
  signs(tag: string): [minus: string, plus: string, approximately: string];
  /** In the second, `{1}` is the sign. */
  percentPatterns(tag: string): [unsigned: string, signed: string];
  currencyDigits(code: string): number;
  /** In the patterns, `{1}` is the symbol. */
  currency(
    tag: string,
    code: string,
    display: string,
    isAccounting: boolean,
  ): { symbol: string; positive: string; negative?: string };
  /** The form of a compact notation is `short` or `long`. */
  notation(tag: string, form: string, grouping: string, rounding: Rounding): object;
  /** It multiplies the number by a power of ten, and leaves its sign out. */
  write(notation: object, decimal: string, scale: number): Written;
  pluralCategories(tag: string, isOrdinal: boolean): string[];
  pluralCategory(tag: string, isOrdinal: boolean, start: Shown, end: Shown | undefined): string;
}>("IcuNumbers");

export const currencyNames = new Service<{
  name(tag: string, code: string): string | undefined;
  amount(tag: string, code: string, shown: Shown): [pattern: string, name: string];
  codes(tag: string): string[];
}>("IcuCurrencyNames");
