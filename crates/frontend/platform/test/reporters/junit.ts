// The XML that continuous integration services read.

import { hostname } from "../../node/os.ts";
import type { EventData, TestEvent } from "../report.ts";
import type { Format } from "./format.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;", "\n": "&#10;" };

/** XML cannot hold most control characters, even escaped. */
const escapeText = (text: unknown, special: RegExp): string =>
  `${text}`.replace(/(?![\t\n\r])\p{Cc}/gu, "").replace(special, (character) => ENTITIES[character]);

/** The lines of an element. Those of its content are indented, so a text that has several is one item. */
function element(name: string, attributes: object, content: string[] = []): string[] {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const tag = [name, ...given.map(([key, value]) => `${key}="${escapeText(value, /[&<"\n]/g)}"`)].join(" ");
  return content.length === 0 ? [`<${tag}/>`] : [`<${tag}>`, ...content.map((line) => `\t${line}`), `</${name}>`];
}

/** What has been reported within a task. */
class Contents {
  readonly lines: string[] = [];
  tests = 0;
  failures = 0;
  skipped = 0;
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

function testCase({ name, file, skip, todo, details }: EventData, time: string, classname: string): string[] {
  const { error } = details!;
  const remarks = Object.entries({ skipped: skip, todo }).filter(([, reason]) => reason);
  const content = remarks.flatMap(([type, message]) => element("skipped", { type, message }));
  if (error) {
    const text = escapeText($Platform.inspect(error, { breakLength: Infinity }), /[&<]/g);
    content.push(...element("failure", { type: error.failureType, message: error.message }, [text]));
  }
  return element("testcase", { name, time, classname, file }, content);
}

export class JunitFormat implements Format {
  /** From the whole run to the task that is being reported. */
  readonly #open = [new Contents("test")];

  describe({ type, data }: TestEvent): string {
    if (type === "test:start") this.#open.push(new Contents(data.name!));
    if (type === "test:pass" || type === "test:fail") this.#close(data);
    if (type === "test:diagnostic")
      this.#open.at(-1)!.lines.push(`<!-- ${data.message!.replaceAll("--", "&#45;&#45;")} -->`);
    return "";
  }

  #close(data: EventData): void {
    const { lines, tests, failures, skipped } = this.#open.pop()!;
    const parent = this.#open.at(-1)!;
    const time = (data.details!.duration_ms / 1000).toFixed(6);
    const attributes = {
      name: data.name,
      time,
      disabled: 0,
      errors: 0,
      tests,
      failures,
      skipped,
      hostname: hostname(),
    };
    for (const line of tests > 0 ? element("testsuite", attributes, lines) : testCase(data, time, parent.name))
      parent.lines.push(line);
    parent.tests++;
    if (data.details!.error) parent.failures++;
    if (data.skip || data.todo) parent.skipped++;
  }

  conclude(): string {
    return `<?xml version="1.0" encoding="utf-8"?>\n${element("testsuites", {}, this.#open[0].lines).join("\n")}\n`;
  }
}
