// What the tab key does when there is a `completer`.

import type { Editor } from "./editor.ts";
import { widthOf } from "./widths.ts";

/** The candidates, among which an empty one ends a group, and the end of the line that they would replace. */
type Completions = [candidates: string[], stem: string];

const GAP = 2;

function commonStart(texts: string[]): string {
  let common = texts[0] ?? "";
  for (const text of texts) while (!text.startsWith(common)) common = common.slice(0, -1);
  return common;
}

function tabulate(candidates: string[], columns: number): string {
  const width = GAP + candidates.reduce((most, candidate) => Math.max(most, widthOf(candidate)), 0);
  const inRow = columns === Infinity ? 1 : Math.max(Math.floor(columns / width), 1);
  const rows: string[][] = [[]];
  for (const candidate of candidates) {
    if (candidate === "") rows.push([], []);
    else if (rows[rows.length - 1].length === inRow) rows.push([candidate]);
    else rows[rows.length - 1].push(candidate);
  }
  const padded = (cell: string, index: number, row: string[]): string =>
    index === row.length - 1 ? cell : cell + " ".repeat(width - widthOf(cell));
  return rows.map((row) => row.map(padded).join("")).join("\r\n");
}

function apply(editor: Editor, [candidates, stem]: Completions, isRepeated: boolean): void {
  const { reader } = editor;
  if (!candidates?.length) return;
  const common = commonStart(candidates.filter(Boolean));
  if (!stem.startsWith(common)) {
    if (common.startsWith(stem)) editor.insert(common.slice(stem.length));
    else editor.replace(reader.cursor - stem.length, reader.cursor, common);
  } else if (isRepeated) {
    reader._writeToOutput(`\r\n${tabulate(candidates, reader.columns)}\r\n\r\n`);
    editor.redraw();
  }
}

/** Completes as far as all candidates agree or, at a second press, lists them. Input rests while the completer works. */
export function complete(editor: Editor, completer: Callback, isRepeated: boolean): void {
  const { reader } = editor;
  const answer = (error: unknown, completions?: Completions): void => {
    if (!reader.closed) reader.resume();
    if (error) reader._writeToOutput(`Tab completion error: ${$Platform.inspect(error, {})}`);
    else apply(editor, completions!, isRepeated);
  };
  const start = reader.line.slice(0, reader.cursor);
  reader.pause();
  if (completer.length === 2) return void completer.call(reader, start, answer);
  const outcome = completer.call(reader, start) as Completions | Promise<Completions>;
  if (outcome instanceof Promise) outcome.then((completions) => answer(null, completions), answer);
  else answer(null, outcome);
}
