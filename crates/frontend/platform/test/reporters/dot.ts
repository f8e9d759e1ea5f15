// The shortest reporter: a character for each test, and the errors at the end.

import { styleText } from "../../util/styles.ts";
import type { EventData, TestEvent } from "../report.ts";
import type { Format } from "./format.ts";
import { describeFailure } from "./spec.ts";

export class DotFormat implements Format {
  readonly #failures: EventData[] = [];
  #column = 0;

  describe({ type, data }: TestEvent): string {
    if (type !== "test:pass" && type !== "test:fail") return "";
    if (type === "test:fail") this.#failures.push(data);
    this.#column = (this.#column + 1) % Math.max(Reflect.get(process.stdout, "columns") ?? 20, 20);
    return `${type === "test:pass" ? styleText("green", ".") : styleText("red", "X")}${this.#column === 0 ? "\n" : ""}`;
  }

  conclude(): string {
    if (this.#failures.length === 0) return "\n";
    return `\n\n${styleText("red", "Failed tests:")}\n\n${this.#failures.map(describeFailure).join("")}`;
  }
}
