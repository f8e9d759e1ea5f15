import { KILO } from "./settings.ts";

export function doubled(): number | string {
  try {
    return KILO * 2;
  } catch (error) {
    return (error as Error).name;
  }
}

// This runs before `KILO` is initialised.
export const early = doubled();
