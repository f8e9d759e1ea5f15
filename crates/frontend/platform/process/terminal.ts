// What a terminal can do.

export type Variables = Record<string, string | undefined>;

export const isatty = (descriptor: number): boolean =>
  Number.isInteger(descriptor) && $System.terminalSize(descriptor) !== undefined;

/** The bits of colour that the environment allows. */
export function colorDepth(env: Variables = process.env): number {
  if (env.FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") return 1;
  if (/^(truecolor|24bit)$/.test(env.COLORTERM ?? "")) return 24;
  return /256/.test(env.TERM ?? "") ? 8 : env.TERM || env.COLORTERM ? 4 : 1;
}
