// Formatted text, as pieces that each have a type.

/** A piece of a duration or a relative time also has its unit, and one of a range has the end that it is of. */
export type Part = [type: string, value: string, origin?: string];

export function joined(parts: Part[]): string {
  let text = "";
  for (let at = 0; at < parts.length; at++) text += parts[at][1];
  return text;
}

/** What `formatToParts` gives. `key` is the name of the third property. */
export function asObjects(parts: Part[], key = ""): object[] {
  return parts.map(([type, value, origin]) =>
    origin === undefined ? { type, value } : { type, value, [key]: origin },
  );
}

export const from = (parts: Part[], origin: string): Part[] => parts.map(([type, value]) => [type, value, origin]);

/** A text as a part of some type, with any spaces and marks of direction around it as literals. */
export function trimmed(type: string, text: string): Part[] {
  if (type === "literal") return text ? [[type, text]] : [];
  const [, before, middle, after] = /^([\s\u200e\u200f\u061c]*)(.*?)([\s\u200e\u200f\u061c]*)$/s.exec(text)!;
  const parts: Part[] = [
    ["literal", before],
    [type, middle],
    ["literal", after],
  ];
  return parts.filter((part) => part[1]);
}

/** Fills in a pattern that has `{0}` and perhaps `{1}`. Its own text gets a type. */
export function filled(pattern: string, type: string, ...fillings: Part[][]): Part[] {
  return pattern.split(/\{(\d)\}/).flatMap((piece, at) => (at % 2 ? fillings[Number(piece)] : trimmed(type, piece)));
}
