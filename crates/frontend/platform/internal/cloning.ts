// How the instances of the platform's classes are cloned. Their state is in private fields, which the runtime cannot copy.

/** By prototype: what gives a name in `unpackers` and some data that can be cloned, or nothing if the class cannot be. */
export const packers = new Map<object, ((original: any) => [string, unknown]) | undefined>();
export const unpackers = new Map<string, (data: any) => object>();

$Platform.provide("packers", packers);
$Platform.provide("unpack", ([name, data]: [string, unknown]): object => {
  if (!unpackers.has(name)) throw new Error(`Unable to deserialize a ${name}, whose class this thread has not loaded`);
  return unpackers.get(name)!(data);
});

export function cloneBy<Instance extends object, Data>(
  { name, prototype }: { name: string; prototype: Instance },
  pack: (original: Instance) => Data,
  unpack: (data: Data) => Instance,
): void {
  packers.set(prototype, (original) => [name, pack(original)]);
  unpackers.set(name, unpack);
}

export function refuseToClone({ prototype }: { prototype: object }): void {
  packers.set(prototype, undefined);
}
