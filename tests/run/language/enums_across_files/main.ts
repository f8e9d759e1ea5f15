// Members that take constants from another file: numbers count on and map back, and strings do not map back.
import { FIRST, Unit } from "./base.ts";

enum Mixed {
  Start = FIRST * 2,
  Next,
  Last,
  Length = Unit.Metre,
}
enum Words {
  default,
  static,
}
console.log(Mixed, Words);
