// Declarations that other files add to, or that export in ways that only a declaration file can.
import checks, { Level, type Levels } from "checks";
import type { Kind } from "kinds";
import { Shelf } from "./shelf.ts";

declare module "./shelf.ts" {
  namespace Shelf {
    let capacity: number;
  }
}

Shelf.capacity = 3;
export const kind: Kind = "list";
export const level: Levels = Level.High;
export const verdict = checks.try(() => Reflect.tagOf(Shelf));
