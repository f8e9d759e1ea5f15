export function format(...values: Unsure[]): string;
export function formatWithOptions(...values: Unsure[]): string;
export function stripVTControlCharacters(...values: Unsure[]): string;
export function styleText(...values: Unsure[]): string;
export function isDeepStrictEqual(...values: Unsure[]): boolean;
