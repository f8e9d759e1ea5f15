import { early } from "./early.ts";

export const before = early;
export const KILO = 1 << 10;
export const NAME = `${KILO / 4}k`;
export let level = 1;
export function raise(): void {
  level = 2;
}
export enum Kind {
  Small = 1,
  Large = KILO,
}
