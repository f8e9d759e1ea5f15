// The web's streams: back-pressure, buffers that readers bring, teeing, piping, and how errors travel.
const failure = (promise: Promise<unknown>) => promise.catch((error) => `${error.name} ${error.code} ${error.message}`);
const settle = () => new Promise((resolve) => setImmediate(resolve));

let pulls = 0;
const endless = new ReadableStream({ pull: (controller) => controller.enqueue(++pulls) }, { highWaterMark: 3 });
const blocked = new WritableStream({ write: () => new Promise(() => {}) }, new CountQueuingStrategy({ highWaterMark: 2 }));
endless.pipeTo(blocked);
await settle();
console.log(pulls, endless, await failure(endless.cancel()));

let next = 0;
const counting = new ReadableStream({
  type: "bytes",
  pull(controller: any) {
    controller.byobRequest.view[0] = ++next;
    controller.byobRequest.respond(1);
  },
  cancel: (reasons) => console.log("cancelled", reasons),
});
const [left, right] = counting.tee();
const byob = left.getReader({ mode: "byob" }) as any;
const brought = new Uint16Array(2);
console.log(await byob.read(brought, { min: 2 }), brought.buffer.byteLength);
const plain = right.getReader();
console.log(await plain.read(), await plain.read());
await Promise.all([byob.cancel("left"), plain.cancel("right")]);

const upper = new TransformStream({
  transform: (text: string, controller) => controller.enqueue(text.toUpperCase()),
  flush: (controller) => controller.enqueue("!"),
});
const halves = (ReadableStream as any).from(["é\ud83d", "\ude00z"]);
const texts = halves.pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream()).pipeThrough(upper);
console.log(await Array.fromAsync(texts));

const source = new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel: (why) => console.log(why.message) });
console.log(await failure(source.pipeTo(new WritableStream({ write: () => Promise.reject(new Error("full")) }))));
const sink = new WritableStream({ abort: (why) => console.log("aborted", why.name) });
console.log(await failure(new ReadableStream().pipeTo(sink, { signal: AbortSignal.abort() })), sink);

function* lines() {
  try {
    yield* ["a", "b", "c"];
  } finally {
    console.log("returned");
  }
}
for await (const line of (ReadableStream as any).from(lines())) if (line === "b") break;

for (const format of ["gzip", "deflate", "deflate-raw", "brotli"] as any[]) {
  const packed = new Blob(["ab".repeat(5e4)]).stream().pipeThrough(new CompressionStream(format));
  console.log(format, (await new Response(packed.pipeThrough(new DecompressionStream(format))).text()).length);
}
const corrupt = new Blob(["not compressed"]).stream().pipeThrough(new DecompressionStream("gzip"));
console.log(await failure(corrupt.getReader().read()));
