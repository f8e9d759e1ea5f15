// Streams emit their events in Node's order, and report each way of failing.
import { compose, Duplex, duplexPair, finished, PassThrough, Readable, Transform, Writable } from "node:stream";
import { bytes } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

const EVENTS = ["pause", "resume", "drain", "end", "prefinish", "finish", "unpipe", "error", "close"];
let log: unknown[] = [];

function watch<Stream extends Readable | Writable>(name: string, stream: Stream): Stream {
  for (const event of EVENTS) {
    stream.on(event, (error: any) => log.push(`${name}.${event}${event === "error" ? `(${error.code ?? error.message})` : ""}`));
  }
  return stream;
}

async function check(title: string, scenario: () => unknown): Promise<void> {
  log = [];
  try {
    log.push(JSON.stringify(await scenario()));
  } catch (error: any) {
    log.push(`threw ${error.code ?? error.message}`);
  }
  for (let round = 0; round < 5; round++) await new Promise((resolve) => setImmediate(resolve));
  console.log(`${title}:`, log.filter(Boolean).join(" "));
}

const slowSink = (): Writable =>
  new Writable({
    highWaterMark: 1,
    write(chunk, _encoding, done) {
      log.push(`${chunk}`);
      setImmediate(done);
    },
  });

async function* shout(source: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}

await check("back pressure", () => void watch("r", Readable.from(["a", "b"])).pipe(watch("w", slowSink())));

await check("sized reads", () => {
  const source = new Readable({ read() {} });
  for (const chunk of ["ab", "cde", "f", null]) source.push(chunk);
  source.unshift("_");
  return [source.read(), source.read(3), source.read(9), source.read()].map(String);
});

await check("corked writes go together", () => {
  const sink = new Writable({
    writev(writes, done) {
      log.push(writes.map(({ chunk }) => chunk).join("+"));
      done();
    },
  });
  watch("w", sink).cork();
  sink.write("a", () => log.push("first"));
  sink.end("b", () => log.push("ended"));
});

await check("destroyed with writes waiting", () => {
  const sink = watch("w", slowSink());
  for (const chunk of "ab") sink.write(chunk, (error: any) => log.push(`${chunk}:${error?.code}`));
  sink.destroy();
});

await check("destroyed while constructing", () => {
  const source = new Readable({
    construct: (done) => void setImmediate(done),
    destroy(error, done) {
      log.push("released");
      done(error);
    },
  });
  watch("r", source).destroy(new Error("early"));
  finished(source, (error) => log.push(`finished(${error?.message})`));
});

await check("no half-open duplex", () => {
  watch("d", new Duplex({ allowHalfOpen: false, read() {} })).resume().push(null);
});

await check("a failing flush", () => {
  const failing = new Transform({ transform: (chunk, _, done) => done(null, chunk), flush: (done) => done(new Error("torn")) });
  return pipeline(["a"], watch("t", failing), watch("w", slowSink()));
});

await check("an aborted pipeline", () => {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  return pipeline(new PassThrough(), watch("w", slowSink()), { signal: controller.signal });
});

await check("a sink that is left open", async () => {
  const sink = slowSink();
  await pipeline(Readable.from(["a"]), shout, sink, { end: false });
  return sink.writableEnded;
});

await check("composed", () => compose(new PassThrough(), shout).end("quiet").toArray());

await check("a consumer that returns early", () => {
  watch("d", Duplex.from(async () => {})).write("lost");
});

await check("a pair", async () => {
  const [left, right] = duplexPair();
  left.end("ping");
  return [...(await bytes(right))];
});

await check("leaving an iteration", async () => {
  const source = Readable.from([1, 2, 3]);
  for await (const _ of source.iterator({ destroyOnReturn: false })) break;
  for await (const value of source) return [value, source.destroyed];
});

await check("inheriting the old way", () => {
  function Counter(this: any): void {
    Readable.call(this, { objectMode: true });
    this.left = 2;
  }
  Object.setPrototypeOf(Counter.prototype, Readable.prototype)._read = function (this: any): void {
    this.push(this.left-- || null);
  };
  return Reflect.construct(Counter, []).toArray();
});

await check("a bad mark", () => new Readable({ highWaterMark: -1 }));
await check("a bad encoding", () => slowSink().write("a", "morse" as BufferEncoding));
