// What a reporter does, apart from where its text goes.

import type { TestEvent } from "../report.ts";

export interface Format {
  /** The text for one event, which may be none. */
  describe(event: TestEvent): string;
  conclude(): string;
}

export const indent = (text: string, margin: string): string => margin + text.replaceAll("\n", `\n${margin}`);
