// The shortest list of changes between two sequences, by Myers's "An O(ND) Difference Algorithm and Its Variations".

import { checkString } from "../internal/checks.ts";

/** 1 marks what only the first sequence has, -1 what only the second has, and 0 what they share. */
export type Edit = [side: -1 | 0 | 1, item: string];

/** Gives the item to show for two that count as the same, and nothing for two that differ. */
type Match = (left: string, right: string) => string | undefined;

/** The search takes the square of this in memory. Past it, whatever is left counts as all changed. */
const MOST_CHANGES = 4000;

const exactly: Match = (left, right) => (left === right ? left : undefined);

/** Whether the best path to a diagonal takes an item of the second sequence, given how far the last round got. */
function comesFromAbove(last: Int32Array, index: number): boolean {
  return index === 0 || (index < last.length && last[index - 1] < last[index]);
}

export function edits(first: ArrayLike<string>, second: ArrayLike<string>, match: Match = exactly): Edit[] {
  // Round `n` says how far into the first sequence `n` changes get, when `index` of them take from that.
  const rounds: Int32Array[] = [];
  let best = { index: 0, taken: 0 };
  for (let changes = 0; changes <= MOST_CHANGES && best.taken < first.length + second.length; changes++) {
    const last = rounds.at(-1);
    const round = new Int32Array(changes + 1);
    best = { index: 0, taken: -1 };
    for (let index = 0; index <= changes; index++) {
      let left = !last ? 0 : comesFromAbove(last, index) ? last[index] : last[index - 1] + 1;
      let right = left + changes - 2 * index;
      while (left < first.length && right < second.length && match(first[left], second[right]) !== undefined) {
        left++;
        right++;
      }
      round[index] = left;
      if (left <= first.length && right <= second.length && left + right > best.taken)
        best = { index, taken: left + right };
    }
    rounds.push(round);
  }
  return pathTo(best.index, rounds, first, second, match);
}

/** Walks back from a diagonal of the last round. */
function pathTo(
  index: number,
  rounds: Int32Array[],
  first: ArrayLike<string>,
  second: ArrayLike<string>,
  match: Match,
): Edit[] {
  let left = rounds.at(-1)?.[index] ?? 0;
  let right = Math.max(left + rounds.length - 1 - 2 * index, 0);
  const reversed: Edit[] = [];
  for (let at = second.length - 1; at >= right; at--) reversed.push([-1, second[at]]);
  for (let at = first.length - 1; at >= left; at--) reversed.push([1, first[at]]);
  for (let changes = rounds.length - 1; changes >= 0; changes--) {
    const last = rounds[changes - 1];
    const isFromAbove = last && comesFromAbove(last, index);
    const start = !last ? 0 : isFromAbove ? last[index] : last[--index] + 1;
    while (left > start) reversed.push([0, match(first[--left], second[--right])!]);
    if (last) reversed.push(isFromAbove ? [-1, second[--right]] : [1, first[--left]]);
  }
  return reversed.reverse();
}

function checkSequence(value: unknown, name: string): ArrayLike<string> {
  return Array.isArray(value) ? value.map((item, at) => checkString(item, `${name}[${at}]`)) : checkString(value, name);
}

export function diff(actual: unknown, expected: unknown): Edit[] {
  return actual === expected ? [] : edits(checkSequence(actual, "actual"), checkSequence(expected, "expected"));
}
