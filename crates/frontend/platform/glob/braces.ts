// Expands the braces of a pattern, as a shell does: `a{b,c}` and `a{1..3}`.

/** Finds the brace that closes the one at `start`, and the choices between the two. */
function groupAt(pattern: string, start: number): { choices: string[]; end: number } | undefined {
  const choices = [];
  let choiceStart = start + 1;
  let depth = 0;
  for (let at = choiceStart; at < pattern.length; at++) {
    const character = pattern[at];
    if (depth === 0 && (character === "," || character === "}")) {
      choices.push(pattern.slice(choiceStart, at));
      choiceStart = at + 1;
      if (character === "}") return { choices, end: at + 1 };
    } else if (character === "{") depth++;
    else if (character === "}") depth--;
  }
  return undefined;
}

function sequenceOf(text: string): string[] | undefined {
  const found = /^(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?$/.exec(text) ?? /^([a-z])\.\.([a-z])(?:\.\.-?(\d+))?$/i.exec(text);
  if (!found) return undefined;
  const ends = found.slice(1, 3);
  const isOfLetters = Number.isNaN(Number(ends[0]));
  const [first, last] = ends.map((end) => (isOfLetters ? end.charCodeAt(0) : Number(end)));
  const step = (Number(found[3]) || 1) * (last < first ? -1 : 1);
  const width = ends.some((end) => /^-?0\d/.test(end)) ? Math.max(ends[0].length, ends[1].length) : 0;
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => {
    const member = first + index * step;
    if (isOfLetters) return String.fromCharCode(member);
    return member < 0 ? `-${String(-member).padStart(width - 1, "0")}` : String(member).padStart(width, "0");
  });
}

export function expandBraces(pattern: string): string[] {
  for (let start = pattern.indexOf("{"); start >= 0; start = pattern.indexOf("{", start + 1)) {
    const group = pattern[start - 1] === "$" ? undefined : groupAt(pattern, start);
    const choices =
      group && (group.choices.length > 1 ? group.choices.flatMap(expandBraces) : sequenceOf(group.choices[0]));
    if (!choices) continue;
    const endings = expandBraces(pattern.slice(group.end));
    return choices.flatMap((choice) => endings.map((ending) => pattern.slice(0, start) + choice + ending));
  }
  return [pattern];
}
