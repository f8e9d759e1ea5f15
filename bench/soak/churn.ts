// Allocates for a number of seconds with a steady live set, and prints the resident size once a minute.

interface Entry { name: string; parts: number[]; read: () => string; bytes: Uint8Array; next?: Entry }

const seconds = Number(process.argv[2] ?? 600);
const live = new Map<number, Entry>();
const notes = new WeakMap<Entry, string>();

function make(serial: number): Entry {
  const name = `entry ${serial} `.repeat(1 + (serial % 9));
  const parts = Array.from({ length: serial % 997 === 0 ? 5000 : serial % 23 }, (_, index) => index * 0.5);
  return { name, parts, read: () => name.toUpperCase(), bytes: new Uint8Array(serial % 300) };
}

async function churn(serial: number): Promise<void> {
  const entry = make(serial);
  entry.next = serial % 5 === 0 ? entry : undefined;
  notes.set(entry, JSON.stringify({ [`key${serial}`]: entry.read().replace(/\d+/g, "#"), big: String(BigInt(serial) ** 3n) }));
  live.set((serial * 7919) % 50000, entry);
}

const start = Date.now();
for (let serial = 0, minute = 1; Date.now() - start <= seconds * 1000 + 100; serial++) {
  await churn(serial);
  if (Date.now() - start >= minute * 60000) {
    console.log(`minute ${minute++}: ${serial} entries made, ${Math.round(process.memoryUsage().rss / 2 ** 20)} MiB`);
  }
}
