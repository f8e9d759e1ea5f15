// How much room text takes on a terminal.

import { stripVTControlCharacters } from "../util/styles.ts";

export interface Position {
  cols: number;
  rows: number;
}

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Me}\p{Mn}\p{Emoji_Modifier}]/u;
const SOFT_HYPHEN = "\xad";

/** Emoji, and the blocks that https://www.unicode.org/reports/tr11 calls wide or full-width. */
const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3041-\u3247\u3250-\ua4c6\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6\u{16fe0}-\u{1b2fb}\u{1f200}-\u{1f265}\u{20000}-\u{3fffd}]/u;

function widthOfCharacter(character: string): number {
  if (character >= " " && character <= "~") return 1;
  return INVISIBLE.test(character) && character !== SOFT_HYPHEN ? 0 : WIDE.test(character) ? 2 : 1;
}

export function widthOf(text: string): number {
  let width = 0;
  for (const character of stripVTControlCharacters(text)) width += widthOfCharacter(character);
  return width;
}

/** Where the cursor is once some text has been written from the start of a row. */
export function positionAfter(text: string, columns: number, tabSize: number): Position {
  let rows = 0;
  let offset = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === "\n") {
      rows += Math.max(Math.ceil(offset / columns), 1);
      offset = 0;
    } else if (character === "\t") {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = widthOfCharacter(character);
      // A wide character does not fit in the last column, which then stays empty.
      offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
    }
  }
  return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
}
