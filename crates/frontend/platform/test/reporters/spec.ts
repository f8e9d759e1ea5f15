// The reporter for people: a line for each test, and the errors at the end.

import { posix } from "../../path/both.ts";
import { styleText } from "../../util/styles.ts";
import { isFailure } from "../failure.ts";
import type { EventData, TestEvent } from "../report.ts";
import { type Format, indent } from "./format.ts";

function remarkOf({ skip, todo, expectFailure }: EventData): string {
  if (skip) return ` # ${skip === true ? "SKIP" : skip}`;
  if (todo) return ` # ${todo === true ? "TODO" : todo}`;
  return expectFailure ? " # EXPECTED FAILURE" : "";
}

function resultLine(data: EventData): string {
  const { duration_ms: duration, error } = data.details!;
  const failing = data.todo ? ["yellow", "⚠"] : ["red", "✖"];
  const [color, symbol] = data.skip ? ["gray", "﹣"] : error ? failing : ["green", "✔"];
  const time = duration ? ` ${styleText("gray", `(${duration}ms)`)}` : "";
  return styleText(color, `${symbol} ${data.name}${time}${remarkOf(data)}`);
}

export function describeFailure(data: EventData): string {
  const { error } = data.details!;
  const colors = styleText("red", "") !== "";
  const cause = $Platform.inspect(isFailure(error) ? error.cause : error, { colors, breakLength: Infinity });
  return `${resultLine(data)}\n${indent(cause, "  ")}\n`;
}

function explain(data: EventData): string {
  const { file, line, column } = data;
  const place = file ? `test at ${posix.relative(process.cwd(), file)}:${line}:${column}\n` : "";
  return `\n${place}${describeFailure(data)}`;
}

export class SpecFormat implements Format {
  /** The tests that have started. One gets a heading only if it turns out to have subtests. */
  readonly #started: EventData[] = [];
  readonly #failures: EventData[] = [];

  describe({ type, data }: TestEvent): string {
    const margin = "  ".repeat(data.nesting);
    if (type === "test:stdout" || type === "test:stderr") return data.message!;
    if (type === "test:start") this.#started.push(data);
    if (type === "test:diagnostic") return `${margin}${styleText("blue", `ℹ ${data.message}`)}\n`;
    if (type !== "test:pass" && type !== "test:fail") return "";
    if (type === "test:fail" && data.details!.error!.failureType !== "subtestsFailed") this.#failures.push(data);
    const parents = this.#started.splice(0).filter(({ nesting }) => nesting < data.nesting);
    const headings = parents.map(({ nesting, name }) => `${"  ".repeat(nesting)}▶ ${name}\n`);
    return `${headings.join("")}${margin}${resultLine(data)}\n`;
  }

  conclude(): string {
    if (this.#failures.length === 0) return "";
    return `\n${styleText("red", "✖ failing tests:")}\n${this.#failures.map(explain).join("")}`;
  }
}
