import type { Done } from "../../stream/base.ts";
import { Transform } from "../../stream/duplex.ts";
import type { TestEvent } from "../../test/report.ts";
import { DotFormat } from "../../test/reporters/dot.ts";
import type { Format } from "../../test/reporters/format.ts";
import { JunitFormat } from "../../test/reporters/junit.ts";
import { SpecFormat } from "../../test/reporters/spec.ts";
import { TapFormat } from "../../test/reporters/tap.ts";

/** It may be called with `new` or without. */
export function spec(): object {
  const format = new SpecFormat();
  return new Transform({
    writableObjectMode: true,
    transform: (event: TestEvent, _encoding: string, done: Done) => done(null, format.describe(event)),
    flush: (done: Done) => done(null, format.conclude()),
  });
}

const reporter = (Class: new () => Format) =>
  async function* (events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
    const format = new Class();
    for await (const event of events) yield format.describe(event);
    yield format.conclude();
  };

export const dot = reporter(DotFormat);
export const junit = reporter(JunitFormat);
export const tap = reporter(TapFormat);
