type Encoding = "utf8" | "utf-8" | "ascii" | "latin1" | "hex" | "base64";
export function readFileSync(file: Unsure, options: Encoding | { encoding: Encoding; flag?: Unsure }): string;
export function readFileSync(...values: Unsure[]): Unsure;
export function existsSync(...values: Unsure[]): boolean;
export function openSync(...values: Unsure[]): number;
export function readSync(...values: Unsure[]): number;
export function writeSync(...values: Unsure[]): number;
