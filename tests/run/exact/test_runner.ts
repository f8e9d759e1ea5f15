// `node:test`, with its report held back until the end and stripped of times and places.
// exit: 1
import assert from "node:assert";
import { writeSync } from "node:fs";
import { after, afterEach, before, beforeEach, describe, it, test } from "node:test";
import { stripVTControlCharacters } from "node:util";

const log: unknown[] = [];
let report = "";
process.stdout.write = (text: any) => Boolean((report += text));
process.on("exit", () => {
  const lines = stripVTControlCharacters(report).replace(/ \([\d.]+ms\)/g, "").split("\n");
  writeSync(1, `${log.join("\n")}\n${lines.filter((line) => /^ *[✔✖﹣⚠▶ℹ']/.test(line) && !line.includes("duration")).join("\n")}\n`);
});

describe("suite", () => {
  before(() => log.push("before"));
  after(() => log.push("after"));
  beforeEach((t) => log.push(`start ${t.name}`));
  afterEach((t: any) => log.push(`end ${t.fullName} ${t.passed}`));
  it("passes", (t) => t.diagnostic("note"));
  describe("inner", () => void it("calls back", (_, done) => void setImmediate(done, "failed")));
  it.skip("skipped", () => void log.push("never"));
});
test("todo", { todo: "later" }, () => assert.fail());
test("subtests", async (t) => {
  await t.test("awaited", () => {});
  t.test("left behind", () => new Promise(() => {}));
});
test("too slow", { timeout: 1 }, (t) => new Promise((resolve) => t.signal.addEventListener("abort", resolve as any)));
test("plan", (t) => {
  t.plan(2);
  t.assert.ok(true);
});
test("thrown elsewhere", () => new Promise(() => setImmediate(() => assert.fail())));

const counter = { count: (step: number) => step };
test("mocks", (t) => {
  const count = t.mock.method(counter, "count", () => 7, { times: 1 });
  log.push([counter.count(1), counter.count(2), count.mock.calls[0].arguments]);
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: 100 });
  setTimeout(() => log.push(`fired at ${Date.now()}`), 5000);
  t.mock.timers.tick(4999);
  log.push(new Date().getTime());
  t.mock.timers.tick(1);
});
test("mocks are restored", () => assert.ok(Date.now() > 1e9));
