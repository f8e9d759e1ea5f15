// Draws what `orders.ts` has printed, as SVG. Each argument is a file of that, named for what has run it.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const [WIDTH, HEIGHT, MARGIN] = [560, 260, 56];
const COLOURS = ["#0a7d33", "#1f5fbf", "#8a8a8a", "#d07a00"];
const MILLISECONDS = [1, 10, 100, 1000];

const runs = process.argv.slice(2).map((file) => ({
  name: basename(file).replace(/[&<]/g, (special) => `&#${special.charCodeAt(0)};`),
  rows: readFileSync(file, "utf8").trim().split("\n").map((line) => line.split(" ").map(Number)),
}));
const seconds = Math.max(...runs.flatMap(({ rows }) => rows.map(([time]) => time)));
const x = (time: number): string => (MARGIN + (WIDTH * time) / seconds).toFixed(1);
const y = (pause: number): string => (20 + HEIGHT * (1 - Math.log10(Math.max(pause, 0.5) * 2) / Math.log10(2000))).toFixed(1);

console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH + MARGIN + 140}" height="${HEIGHT + 50}" font-family="sans-serif" font-size="12">`);
console.log(`<rect width="100%" height="100%" fill="white"/>`);
for (const pause of MILLISECONDS) {
  console.log(`<path d="M${x(0)} ${y(pause)}h${WIDTH}" stroke="#ddd"/><text x="${MARGIN - 6}" y="${y(pause)}" dy="4" text-anchor="end">${pause} ms</text>`);
}
for (const time of [0, seconds / 2, seconds]) {
  console.log(`<text x="${x(time)}" y="${HEIGHT + 40}" text-anchor="middle">${time} s</text>`);
}
runs.forEach(({ name, rows }, index) => {
  const colour = COLOURS[index % COLOURS.length];
  console.log(`<polyline fill="none" stroke="${colour}" points="${rows.map(([time, pause]) => `${x(time)},${y(pause)}`).join(" ")}"/>`);
  console.log(`<text x="${WIDTH + MARGIN + 10}" y="${30 + 18 * index}" fill="${colour}">${name}</text>`);
});
console.log("</svg>");
