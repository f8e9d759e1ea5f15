const section = (id: number, ...items: number[][]) => {
  const body = [items.length, ...items.flat()];
  return [id, body.length, ...body];
};
const text = (name: string) => [name.length, ...Buffer.from(name)];
const code = (...bytes: number[]) => [bytes.length + 2, 0, ...bytes, 0x0b];
const [I32, I64] = [0x7f, 0x7e];

const bytes = Uint8Array.from([
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...section(1, [0x60, 1, I32, 1, I32], [0x60, 2, I32, I32, 1, I32], [0x60, 1, I64, 1, I64]),
  ...section(2, [...text("host"), ...text("twice"), 0, 0]),
  ...section(3, [1], [0], [0], [2]),
  ...section(4, [0x70, 0, 2]),
  ...section(5, [1, 1, 3]),
  ...section(6, [I32, 1, 0x41, 7, 0x0b]),
  ...section(
    7,
    ...["divide", "callHost", "load", "square"].map((name, index) => [...text(name), 0, index + 1]),
    [...text("table"), 1, 0],
    [...text("memory"), 2, 0],
    [...text("counter"), 3, 0],
  ),
  ...section(10, code(0x20, 0, 0x20, 1, 0x6d), code(0x20, 0, 0x10, 0), code(0x20, 0, 0x2d, 0, 0), code(0x20, 0, 0x20, 0, 0x7e)),
]);

function report(attempt: () => unknown): void {
  try {
    console.log(attempt());
  } catch (error: any) {
    console.log("threw", error.name);
  }
}

const wasm = (globalThis as any).WebAssembly;
const twice = (value: number) => {
  if (value < 0) throw new SyntaxError("from the host");
  return value === 1 ? exported.divide(100, 4) : value * 2;
};
const { module, instance } = await wasm.instantiate(bytes, { host: { twice } });
const exported: any = instance.exports;
console.log(wasm.Module.imports(module), wasm.Module.exports(module).length, wasm.validate(bytes), wasm.validate(bytes.slice(0, 20)));
console.log(exported.divide(7, 2), exported.callHost(21), exported.callHost(1), exported.square(2n ** 31n), exported.divide.length);
report(() => exported.divide(1, 0));
report(() => exported.callHost(-1));
report(() => exported.load(65536));
report(() => exported.square(2));

const first = exported.memory.buffer;
new Uint8Array(first)[9] = 99;
console.log(exported.load(9), exported.memory.grow(1), first.byteLength, exported.memory.buffer.byteLength, exported.load(9));
report(() => exported.memory.grow(2));
exported.counter.value += 1;
exported.table.set(1, exported.divide);
console.log(exported.counter.value, exported.table.get(0), exported.table.get(1) === exported.divide);
report(() => new wasm.Instance(module, { host: {} }));
report(() => new wasm.Module(bytes.slice(0, 20)));
