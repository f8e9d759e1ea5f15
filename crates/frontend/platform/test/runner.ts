// `run`: runs each test file in a process of its own, and joins their events into one report.

import { checkArray, checkObject } from "../internal/checks.ts";
import { unsupported } from "../internal/errors.ts";
import { spawn } from "../node/child_process.ts";
import { Readable } from "../node/stream.ts";
import { availableParallelism } from "../os/machine.ts";
import { posix } from "../path/both.ts";
import type { AbortSignal } from "../web/abort.ts";
import { failure } from "./failure.ts";
import { eventsIn, ORDERS_VARIABLE, type Orders } from "./relay.ts";
import { Counts, closingEvents, type TestEvent } from "./report.ts";

type Patterns = string | RegExp | (string | RegExp)[];

interface RunOptions {
  files: string[];
  cwd?: string;
  env?: object;
  argv?: string[];
  execArgv?: string[];
  /** How many files run at once. `true` is one for each processor but one. */
  concurrency?: number | boolean;
  /** How long one file may take. */
  timeout?: number;
  signal?: AbortSignal;
  testNamePatterns?: Patterns;
  testSkipPatterns?: Patterns;
}

const OPTIONS = "files cwd env argv execArgv concurrency timeout signal testNamePatterns testSkipPatterns".split(" ");

/** A text may be written as a literal, with slashes and flags. */
function readPatterns(given: Patterns = []): [string, string][] {
  return [given].flat().map((pattern) => {
    const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/s.exec(`${pattern}`) ?? [];
    const checked = new RegExp(source, flags);
    return [checked.source, checked.flags];
  });
}

/** Reports a file as if it were a test: one that has no tests of its own, or that fails apart from them. */
function fileEvents(name: string, file: string, duration: number, problem: string | undefined): TestEvent[] {
  const place = { nesting: 0, name, file, line: 1, column: 1 };
  const error = problem && failure(problem, "testCodeFailure");
  const details = { duration_ms: Number(duration.toFixed(6)), type: "test", ...(error && { error }) };
  const result = { type: error ? "test:fail" : "test:pass", data: { ...place, details } };
  return [{ type: "test:start", data: place }, result];
}

/** One file's run. Its events are kept until those of the files before it have been given. */
class FileRun {
  readonly events: any = new Readable({ objectMode: true, read() {} });
  readonly #counts = new Counts();
  #hasPlan = false;

  async perform(name: string, options: RunOptions, orders: Orders): Promise<void> {
    const { cwd = process.cwd(), execArgv = [], argv = [], timeout, signal } = options;
    const file = posix.resolve(cwd, name);
    const env = { ...(options.env ?? process.env), [ORDERS_VARIABLE]: JSON.stringify(orders) };
    const start = performance.now();
    const settings = { cwd, env, timeout, signal, stdio: ["ignore", "pipe", "pipe"] };
    const child: any = spawn(process.execPath, [...execArgv, file, ...argv], settings);
    const ending = new Promise<string | undefined>((resolve) => {
      child.on("error", (error: Error) => resolve(error.message));
      child.on("close", (status: number, signal: string) => {
        if (signal) resolve(child.killed ? `test timed out after ${timeout}ms` : `test was ended by ${signal}`);
        else resolve(status === 0 ? undefined : "test failed");
      });
    });
    await Promise.all([
      eachLine(child.stdout, (line) => {
        for (const event of eventsIn(line, file)) this.#pass(event);
      }),
      eachLine(child.stderr, (line) =>
        this.#pass({ type: "test:stderr", data: { nesting: 0, file, message: `${line}\n` } }),
      ),
    ]);
    const problem = await ending;
    const isExplained = this.#hasPlan && (problem === undefined || !this.#counts.isSuccess);
    for (const event of isExplained ? [] : fileEvents(name, file, performance.now() - start, problem))
      this.#pass(event);
    this.events.push(null);
  }

  /** The file's own plan is left out, since the whole run has one. */
  #pass(event: TestEvent): void {
    this.#counts.add(event);
    if (event.type === "test:plan" && event.data.nesting === 0) this.#hasPlan = true;
    else this.events.push(event);
  }
}

async function eachLine(stream: any, take: (line: string) => void): Promise<void> {
  let rest = "";
  for await (const text of stream.setEncoding("utf8")) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const line of lines) take(line);
  }
  if (rest) take(rest);
}

async function* eventsOf(options: RunOptions, orders: Orders): AsyncGenerator<TestEvent> {
  const { files, concurrency = 1 } = options;
  const [start, counts] = [performance.now(), new Counts()];
  const runs = files.map(() => new FileRun());
  const waiting = runs.entries();
  const takeTurns = async (): Promise<void> => {
    for (const [index, run] of waiting)
      await run.perform(files[index], options, orders).catch((it) => run.events.destroy(it));
  };
  const lanes = concurrency === true ? availableParallelism() - 1 : Number(concurrency);
  for (let lane = 0; lane < Math.max(1, Math.min(lanes, files.length)); lane++) takeTurns();
  for (const run of runs) {
    for await (const event of run.events) {
      counts.add(event);
      if (event.data.nesting === 0 && event.data.details) event.data.testNumber = counts.topLevel;
      yield event;
    }
  }
  yield { type: "test:plan", data: { nesting: 0, count: counts.topLevel } };
  yield* closingEvents(counts, performance.now() - start);
}

/** The stream has each event as a chunk, and also emits it by its type. */
export function run(options: RunOptions): object {
  const [unknown] =
    Object.entries(checkObject(options, "options")).find(([key, value]) => value && !OPTIONS.includes(key)) ?? [];
  if (unknown) throw unsupported(`The option \`${unknown}\` of \`run\``);
  checkArray(options.files, "options.files");
  const orders = { names: readPatterns(options.testNamePatterns), skipped: readPatterns(options.testSkipPatterns) };
  const stream: any = new Readable({ objectMode: true, read() {} });
  const feed = async (): Promise<void> => {
    for await (const event of eventsOf(options, orders)) {
      stream.emit(event.type, event.data);
      stream.push(event);
    }
    stream.push(null);
  };
  feed().catch((error) => stream.destroy(error));
  return stream;
}
