export const LIST = ["./one.ts", "./two.ts"] as const;
