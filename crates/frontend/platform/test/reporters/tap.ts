// https://testanything.org/tap-version-13-specification.html

import type { Failure } from "../failure.ts";
import type { EventData, TestEvent } from "../report.ts";
import { type Format, indent } from "./format.ts";

const ESCAPES: Record<string, string> = { "\b": "b", "\f": "f", "\t": "t", "\n": "n", "\r": "r", "\v": "v" };

const escapeText = (text: string): string => text.replace(/[\b\f\t\n\r\v\\#]/g, (it) => `\\${ESCAPES[it] ?? it}`);

/** The lines of one key of YAML. `outer` has the objects that the value is within. */
function yaml(key: string, value: unknown, outer: unknown[] = []): string[] {
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (typeof value === "string" && value.includes("\n")) return [`${key}: |-`, indent(value, "  ")];
  if (typeof value !== "object") return [`${key}: ${$Platform.inspect(value, { breakLength: Infinity })}`];
  if (outer.includes(value)) return [`${key}: <Circular>`];
  const members = Object.entries(value).flatMap(([name, member]) => yaml(name, member, [...outer, value]));
  return [`${key}:`, ...members.map((member) => indent(member, "  "))];
}

function errorLines({ failureType, message, code, cause }: Failure): string[] {
  const error: any = cause instanceof Error ? cause : {};
  const name = error.name === "Error" ? undefined : error.name;
  const { expected, actual, operator } = error;
  const fields = { failureType, error: message, code: error.code ?? code, name, expected, actual, operator };
  const lines = Object.entries(fields).flatMap(([key, value]) => yaml(key, value));
  const frames = `${error.stack}`.match(/(?<=^ {4}at ).*/gm);
  return frames ? [...lines, "stack: |-", indent(frames.join("\n"), "  ")] : lines;
}

function directiveOf({ skip, todo, expectFailure }: EventData): string {
  const [word, reason] = skip ? ["SKIP", skip] : todo ? ["TODO", todo] : ["EXPECTED FAILURE", expectFailure];
  if (!reason) return "";
  return ` # ${word}${reason === true ? "" : ` ${escapeText(`${reason}`)}`}`;
}

function result(data: EventData): string {
  const { duration_ms: duration, type, error } = data.details!;
  const place = error && data.file && `${data.file}:${data.line}:${data.column}`;
  const facts = [...yaml("duration_ms", duration), ...yaml("type", type), ...yaml("location", place)];
  const block = ["---", ...facts, ...(error ? errorLines(error) : []), "..."].join("\n");
  return `${error ? "not ok" : "ok"} ${data.testNumber} - ${escapeText(data.name!)}${directiveOf(data)}\n${indent(block, "  ")}`;
}

function textOf({ type, data }: TestEvent): string | undefined {
  if (type === "test:start") return `# Subtest: ${escapeText(data.name!)}`;
  if (type === "test:stdout" || type === "test:stderr") return `# ${escapeText(data.message!.slice(0, -1))}`;
  if (type === "test:plan") return `1..${data.count}`;
  if (type === "test:diagnostic") return `# ${escapeText(data.message!)}`;
  return type === "test:pass" || type === "test:fail" ? result(data) : undefined;
}

export class TapFormat implements Format {
  #heading = "TAP version 13\n";

  describe(event: TestEvent): string {
    const text = textOf(event);
    return text === undefined ? "" : `${this.conclude()}${indent(text, "    ".repeat(event.data.nesting))}\n`;
  }

  /** The heading, if that is yet to be given. */
  conclude(): string {
    const heading = this.#heading;
    this.#heading = "";
    return heading;
  }
}
