// https://tc39.es/ecma402/#sec-setnumberformatdigitoptions

import { boundedCount, choiceOption, type Options, ROUNDING_MODES } from "../../internal/options.ts";

export interface Rounding {
  minimumIntegerDigits: number;
  minimumFractionDigits?: number;
  maximumFractionDigits?: number;
  minimumSignificantDigits?: number;
  maximumSignificantDigits?: number;
  roundingIncrement: number;
  roundingMode: string;
  roundingPriority: string;
  trailingZeroDisplay: string;
}

type Limits = [least: number, most: number];

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

function fractionLimits(givenLeast: unknown, givenMost: unknown, [usualLeast, usualMost]: Limits): Limits {
  const least = boundedCount(givenLeast, "minimumFractionDigits", 0, 100);
  const most = boundedCount(givenMost, "maximumFractionDigits", 0, 100);
  if (least === undefined) return [Math.min(usualLeast, most ?? usualLeast), most ?? usualMost];
  if (least > most!) throw new RangeError("maximumFractionDigits value is out of range.");
  return [least, most ?? Math.max(usualMost, least)];
}

function significantLimits(givenLeast: unknown, givenMost: unknown): Limits {
  const least = boundedCount(givenLeast, "minimumSignificantDigits", 1, 21) ?? 1;
  return [least, boundedCount(givenMost, "maximumSignificantDigits", least, 21) ?? 21];
}

/** `usual` has the digits of the fraction, if the options say nothing of those. */
export function readRounding(options: Options, usual: Limits, isCompact: boolean): Rounding {
  const minimumIntegerDigits = boundedCount(options.minimumIntegerDigits, "minimumIntegerDigits", 1, 21) ?? 1;
  const { minimumFractionDigits, maximumFractionDigits, minimumSignificantDigits, maximumSignificantDigits } = options;
  const roundingIncrement = boundedCount(options.roundingIncrement, "roundingIncrement", 1, 5000) ?? 1;
  if (!INCREMENTS.includes(roundingIncrement)) throw new RangeError("roundingIncrement value is out of range.");
  const roundingMode = choiceOption(options, "roundingMode", ROUNDING_MODES) ?? "halfExpand";
  let roundingPriority = choiceOption(options, "roundingPriority", "auto morePrecision lessPrecision") ?? "auto";
  const trailingZeroDisplay = choiceOption(options, "trailingZeroDisplay", "auto stripIfInteger") ?? "auto";

  const hasSignificant = minimumSignificantDigits !== undefined || maximumSignificantDigits !== undefined;
  const hasFraction = minimumFractionDigits !== undefined || maximumFractionDigits !== undefined;
  const needsBoth = roundingPriority !== "auto";
  let significant: Limits | undefined;
  let fraction: Limits | undefined;
  if (needsBoth || hasSignificant) significant = significantLimits(minimumSignificantDigits, maximumSignificantDigits);
  if (needsBoth || (!hasSignificant && (hasFraction || !isCompact))) {
    const limits: Limits = roundingIncrement === 1 ? usual : [usual[0], usual[0]];
    fraction = fractionLimits(minimumFractionDigits, maximumFractionDigits, limits);
  }
  if (!significant && !fraction) {
    significant = [1, 2];
    fraction = [0, 0];
    roundingPriority = "morePrecision";
  }
  if (roundingIncrement !== 1) {
    if (significant) throw new TypeError("RoundingType is not fractionDigits");
    if (fraction![0] !== fraction![1]) throw new RangeError("maximumFractionDigits value is out of range.");
  }
  return {
    minimumIntegerDigits,
    minimumFractionDigits: fraction?.[0],
    maximumFractionDigits: fraction?.[1],
    minimumSignificantDigits: significant?.[0],
    maximumSignificantDigits: significant?.[1],
    roundingIncrement,
    roundingMode,
    roundingPriority,
    trailingZeroDisplay,
  };
}
