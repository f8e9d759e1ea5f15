const offset = 7;

export function scale(value: number): number {
  return value * 3 + offset;
}
