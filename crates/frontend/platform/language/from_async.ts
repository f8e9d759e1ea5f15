// https://tc39.es/ecma262/#sec-array.fromasync

const { asyncIterator, iterator } = Symbol;

function methodOf(items: any, key: symbol): Callback | undefined {
  const method = items[key] ?? undefined;
  if (method !== undefined && typeof method !== "function") throw new TypeError(`${String(key)} is not a function`);
  return method;
}

async function fromAsync(this: any, items: any, change?: Callback, receiver?: unknown): Promise<unknown> {
  if (change !== undefined && typeof change !== "function") throw new TypeError(`${String(change)} is not a function`);
  const asynchronous = methodOf(items, asyncIterator);
  const iterate = asynchronous ?? methodOf(items, iterator);
  const length = iterate ? undefined : Math.min(Math.max(Math.trunc(+items.length) || 0, 0), Number.MAX_SAFE_INTEGER);
  const list = Reflect.construct($Platform.isConstructor(this) ? this : Array, iterate ? [] : [length]) as {
    length: number;
  };
  let count = 0;
  const add = (value: unknown): unknown =>
    Object.defineProperty(list, count++, { value, writable: true, enumerable: true, configurable: true });
  if (iterate) {
    const source = { [asynchronous ? asyncIterator : iterator]: () => iterate.call(items) };
    for await (const item of source as unknown as Iterable<unknown>)
      add(change ? await change.call(receiver, item, count) : item);
  } else {
    while (count < length!) add(change ? await change.call(receiver, await items[count], count) : await items[count]);
  }
  list.length = count;
  return list;
}

$Platform.provide("Array.fromAsync", fromAsync);
