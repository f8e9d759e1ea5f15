type Encoding = "utf8" | "utf-8" | "ascii" | "latin1" | "hex" | "base64";
export function readFile(file: Unsure, options: Encoding | { encoding: Encoding; flag?: Unsure }): Promise<string>;
export function readFile(...values: Unsure[]): Promise<Unsure>;
