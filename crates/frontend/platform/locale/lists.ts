// Joins items into a list.

import { Service } from "../internal/annex.ts";
import { joined, type Part } from "./parts.ts";

const lists = new Service<{
  /** Gives the texts between the items, with nothing in the place of each item. */
  join(tag: string, kind: string, width: string, items: string[]): (string | undefined)[];
}>("IcuLists");

/** Some languages choose a word by how the next item starts, which is all that is passed on of each. */
export function listOf(tag: string, kind: string, width: string, items: Part[][]): Part[] {
  const starts = items.map((item) => joined(item).slice(0, 16));
  let next = 0;
  return lists
    .call("join", tag, kind, width, starts)
    .flatMap((text) => (text === undefined ? items[next++] : [["literal", text]]));
}
