type Encoding = "utf8" | "utf-8" | "ascii" | "latin1" | "hex" | "base64";
export function execSync(command: string, options: { encoding: Encoding; [other: string]: Unsure }): string;
export function execSync(...values: Unsure[]): Unsure;
