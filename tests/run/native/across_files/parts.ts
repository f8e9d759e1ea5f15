export type Vector = [x: f32, y: f32];
export declare function toupper(code: int): int;
export function doubled(this: number): number {
  return this * 2;
}
export const length = (vector: Vector) => Math.hypot(vector.x, vector.y);
export class Late {
  constructor(public minutes: u8) {}
}
export namespace Bank {
  const secret = "kept";
  function fail() {
    throw Late(261);
  }
}
