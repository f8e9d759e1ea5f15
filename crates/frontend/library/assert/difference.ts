// How two texts differ, line by line.

type Line = [mark: " " | "+" | "-", text: string];

/** Past this many pairs of lines, no more shared ones are looked for. */
const MOST_PAIRS = 4_000_000;
const MOST_SHARED_SHOWN = 5;

function align(actual: string[], expected: string[]): Line[] {
  const same = (left: number, right: number): boolean =>
    left < actual.length &&
    right < expected.length &&
    actual[left].replace(/,$/, "") === expected[right].replace(/,$/, "");
  const width = expected.length + 1;
  const longest = new Uint32Array(actual.length * width < MOST_PAIRS ? (actual.length + 1) * width : 0);
  for (let left = longest.length > 0 ? actual.length - 1 : -1; left >= 0; left--) {
    for (let right = expected.length - 1, at = left * width + right; right >= 0; right--, at--) {
      longest[at] = same(left, right) ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  const lines: Line[] = [];
  for (let left = 0, right = 0; left < actual.length || right < expected.length; ) {
    const at = left * width + right;
    if (same(left, right)) lines.push([" ", [actual[left++], expected[right++]].sort()[1]]);
    else if (left < actual.length && !(longest[at + width] < longest[at + 1])) lines.push(["+", actual[left++]]);
    else lines.push(["-", expected[right++]]);
  }
  return lines;
}

export function difference(actual: string, expected: string): string {
  const [shown, shared]: string[][] = [[], []];
  let skips = false;
  for (const [mark, text] of align(actual.split("\n"), expected.split("\n"))) {
    if (mark === " ") {
      shared.push(`  ${text}`);
      continue;
    }
    if (shared.length > MOST_SHARED_SHOWN + 2)
      skips = shared.splice(MOST_SHARED_SHOWN, shared.length - MOST_SHARED_SHOWN - 1, "...").length > 0;
    shown.push(...shared.splice(0), `${mark} ${text}`);
  }
  return `+ actual - expected\n${skips ? "... Skipped lines\n" : ""}\n${[...shown, ...shared.slice(0, MOST_SHARED_SHOWN)].join("\n")}`;
}
