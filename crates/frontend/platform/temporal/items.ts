// The state of Temporal's objects. Each holds an *item* of the annex's, which does all the arithmetic.

import { Service } from "../internal/annex.ts";
import type { Options } from "../internal/options.ts";
import { linkedTemporal, type View } from "./link.ts";

export type Kind =
  | "Duration"
  | "Instant"
  | "PlainDate"
  | "PlainDateTime"
  | "PlainMonthDay"
  | "PlainTime"
  | "PlainYearMonth"
  | "ZonedDateTime";

export type Item = object;

export const temporal = new Service<{
  /** These two give an identifier. Unless the text must be one already, it may be that of a date. */
  calendar(text: string, isIdentifier: boolean): string;
  zone(text: string, isIdentifier: boolean): string;
  checkOffset(text: string): void;
  checkZoned(text: string): void;
  fromIso(kind: Kind, fields: Options): Item;
  fromEpoch(nanoseconds: string, place: [zone: string, calendar: string] | undefined): Item;
  fromFields(kind: Kind, fields: Options, options: Options): Item;
  duration(units: number[]): Item;
  /** With no kind, the text is that of a `relativeTo`. */
  parse(kind: Kind | undefined, text: string, options: Options): Item;
  with(item: Item, fields: Options, options: Options): Item;
  fields(item: Item): Options;
  hoursInDay(item: Item): number;
  add(item: Item, duration: Item, subtracts: boolean, options: Options): Item;
  difference(item: Item, other: Item, isSince: boolean, options: Options): Item;
  round(item: Item, options: Options): Item;
  total(item: Item, unit: string, options: Options): number;
  compare(left: Item, right: Item, options: Options): number;
  equals(left: Item, right: Item): boolean;
  transition(item: Item, isNext: boolean): Item | undefined;
  convert(item: Item, kind: Kind): Item;
  withTime(item: Item, time: Item | undefined): Item;
  withCalendar(item: Item, calendar: string): Item;
  inZone(item: Item, zone: string, time: Item | undefined, options: Options): Item;
  completeDate(item: Item, fields: Options): Item;
  text(item: Item, options: Options): string;
}>("TemporalRs");

export class State implements View {
  readonly kind: Kind;
  readonly item: Item;
  #fields: Options | undefined;

  constructor(kind: Kind, item: Item) {
    this.kind = kind;
    this.item = item;
  }

  get fields(): Options {
    return (this.#fields ??= Object.setPrototypeOf(temporal.call("fields", this.item), null));
  }
}

/** As a parent class, it lets its child give private fields to an object that exists already. */
function Existing(object: object): object {
  return object;
}

/** Temporal's classes have no parent in common, so their instances get their state from outside. */
class Stamp extends (Existing as unknown as new (object: object) => object) {
  readonly #state: State;

  constructor(object: object, state: State) {
    super(object);
    this.#state = state;
  }

  static stateOf(value: any): State | undefined {
    return typeof value === "object" && value !== null && #state in value ? value.#state : undefined;
  }
}

export const stateOf = Stamp.stateOf;
linkedTemporal.view = stateOf;

export const stamp = (object: object, kind: Kind, item: Item): object => new Stamp(object, new State(kind, item));

export const prototypes = {} as Record<Kind, object>;

export const wrap = (kind: Kind, item: Item): object => stamp(Object.create(prototypes[kind]), kind, item);

/** The state of a method's receiver. */
export function own(receiver: unknown, kind: Kind): State {
  const state = stateOf(receiver);
  if (state?.kind === kind) return state;
  throw new TypeError(`Method of Temporal.${kind} called on incompatible receiver`);
}
