// Compares revisions of a document: tables of numbers, indexing into strings, and a report made with join and padStart.

type Change = { type: "same" | "added" | "removed"; line: string };

let seed = 99;
function below(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
}

const WORDS = "the quick compiler reads every line and writes small native programs without fuss".split(" ");
const sentence = (): string => Array.from({ length: 4 + below(8) }, () => WORDS[below(WORDS.length)]).join(" ");

function revise(lines: string[]): string[] {
  const revised = lines.slice();
  for (let edits = 0; edits < 25; edits++) {
    const at = below(revised.length);
    const kind = below(3);
    if (kind === 0) revised.splice(at, 1);
    else if (kind === 1) revised.splice(at, 0, sentence());
    else revised[at] = revised[at].replace(WORDS[below(WORDS.length)], WORDS[below(WORDS.length)].toUpperCase());
  }
  return revised;
}

function diff(before: string[], after: string[]): Change[] {
  const common: number[][] = [];
  for (let i = 0; i <= before.length; i++) common.push(new Array<number>(after.length + 1).fill(0));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] === after[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const changes: Change[] = [];
  let [i, j] = [0, 0];
  while (i < before.length || j < after.length) {
    if (i < before.length && j < after.length && before[i] === after[j]) {
      changes.push({ type: "same", line: before[i++] });
      j++;
    } else if (j === after.length || (i < before.length && common[i + 1][j] >= common[i][j + 1])) {
      changes.push({ type: "removed", line: before[i++] });
    } else {
      changes.push({ type: "added", line: after[j++] });
    }
  }
  return changes;
}

function distance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] === to[j - 1] ? 0 : 1));
    }
    above = row;
  }
  return above[to.length];
}

const SIGNS = { same: " ", added: "+", removed: "-" };
let lines = Array.from({ length: 300 }, sentence);
let [edited, characters] = [0, 0];
for (let revision = 0; revision < 300; revision++) {
  const next = revise(lines);
  const changes = diff(lines, next);
  changes.forEach((change, index) => {
    const following = changes[index + 1];
    if (change.type !== "same" && following) edited += distance(change.line, following.line);
  });
  characters += changes.map(({ type, line }, at) => `${String(at).padStart(4)} ${SIGNS[type]}${line}`).join("\n").length;
  lines = next;
}
console.log(`${lines.length} lines, edit distance ${edited}, ${characters} characters of reports`);
