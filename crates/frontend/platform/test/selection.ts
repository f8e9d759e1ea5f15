// Which tests `--test-name-pattern` and `--test-skip-pattern` leave in.

import type { Orders } from "./relay.ts";
import type { Task } from "./task.ts";

/** The tasks from the outermost to this one. */
const lineage = (task: Task): Task[] => (task.parent ? [...lineage(task.parent), task] : []);

/** A pattern may match the name of a task or of one around it, or their names with spaces between. */
function matches(task: Task, patterns: [string, string][]): boolean {
  const names = lineage(task).map(({ name }) => name);
  const texts = [...names, names.join(" ")];
  return patterns.some(([source, flags]) => texts.some((text) => new RegExp(source, flags).test(text)));
}

export function isSelected(task: Task, orders: Orders): boolean {
  if (matches(task, orders.skipped)) return false;
  if (orders.names.length === 0 || matches(task, orders.names)) return true;
  return task.children.some((child) => isSelected(child, orders));
}
