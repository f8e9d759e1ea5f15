// How the process of one test file and the runner that has started it talk to each other.
//
// The runner puts its orders in a variable. The events come back on standard output, one to a line after a mark, so they
// stay in order with what the tests print.

import { type Failure, failure } from "./failure.ts";
import type { TestEvent } from "./report.ts";
import type { Format } from "./reporters/format.ts";

export const ORDERS_VARIABLE = "TSIR_TEST_ORDERS";
const MARK = "\u001etest-event ";

export interface Orders {
  /** Each pattern as its source and flags. */
  names: [string, string][];
  skipped: [string, string][];
}

/** What the runner asks, if one has started this process. The processes that the tests start do not see it. */
export function takeOrders(): Orders | undefined {
  const text = process.env[ORDERS_VARIABLE];
  delete process.env[ORDERS_VARIABLE];
  return text === undefined ? undefined : JSON.parse(text);
}

/** A value that JSON can hold, and otherwise how it is shown. */
function plain(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return value === undefined ? value : $Platform.inspect(value, {});
  }
}

function packFailure({ failureType, cause }: Failure): object {
  if (!(cause instanceof Error)) return { failureType, value: plain(cause) };
  const { name, message, stack } = cause;
  const members = Object.fromEntries(Object.entries(cause).map(([key, value]) => [key, plain(value)]));
  const shown = $Platform.inspect(cause, { breakLength: Infinity });
  return { failureType, members: { ...members, name, message, stack }, shown };
}

function unpackFailure({ failureType, value, members, shown }: any): Failure {
  if (!members) return failure(value, failureType);
  const cause = Object.defineProperty(new Error(), Symbol.for("nodejs.util.inspect.custom"), { value: () => shown });
  return failure(Object.assign(cause, members), failureType);
}

export class RelayFormat implements Format {
  describe({ type, data }: TestEvent): string {
    const error = data.details?.error;
    const details = error ? { ...data.details, error: packFailure(error) } : data.details;
    return `${MARK}${JSON.stringify({ type, data: { ...data, details } })}\n`;
  }

  conclude(): string {
    return "";
  }
}

/** What one line of a test file's output holds: the text that its tests have printed, then perhaps an event. */
export function eventsIn(line: string, file: string): TestEvent[] {
  const [text, packed] = line.split(MARK);
  const printed = (message: string): TestEvent => ({ type: "test:stdout", data: { nesting: 0, file, message } });
  if (packed === undefined) return [printed(`${text}\n`)];
  const event = JSON.parse(packed);
  if (event.data.details?.error) event.data.details.error = unpackFailure(event.data.details.error);
  return text ? [printed(`${text}\n`), event] : [event];
}
