export function numericDate(_tag: string, _set: string, pattern: string): string {
  return pattern;
}
