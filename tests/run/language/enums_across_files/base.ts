export enum Unit {
  Metre = "m",
}
export const FIRST = 10;
