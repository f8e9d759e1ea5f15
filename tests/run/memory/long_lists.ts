// A long list is built, cut and dropped, while an array grows past the size at which its pages are moved.
interface Link { value: number; next: Link | null }

let head: Link | null = null;
for (let value = 0; value < 3000; value++) head = { value, next: head };
let middle = head as Link;
while (middle.value > 1500) middle = middle.next as Link;
const tail = middle.next;
middle.next = null;
head = null;

const queue: (number | Link)[] = [];
let total = 0;
for (let step = 0; step < 400_000; step++) {
  queue.push(step % 1000 === 0 ? { value: step, next: tail } : step);
  if (step % 7 === 0) queue.shift();
}
for (const entry of queue) total += typeof entry === "number" ? entry : entry.value + (entry.next as Link).value;
for (let link = tail; link; link = link.next) total += link.value;
console.log(queue.length, total, middle.value);
