// Gives classes the looks that Node's own have.

/** Makes the members of an object enumerable, as they are where Node assigns them or the web's standards say so. */
export function exposeMembers(object: object): void {
  for (const name of Object.getOwnPropertyNames(object)) {
    if (name !== "constructor") Object.defineProperty(object, name, { enumerable: true });
  }
}

export function hide(object: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, configurable: true });
}

/** Finishes a class of the web's. */
export function webInterface(Class: { name: string; prototype: object }): void {
  exposeMembers(Class.prototype);
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

/**
 * A function that stands for a class, so that old code can inherit from it with `Parent.call(this)`.
 * `initialize` takes the place of the class's constructor. It is given up to three arguments.
 */
export function callable<Class extends new (options?: any) => object>(
  Class: Class,
  initialize: (instance: InstanceType<Class>, options: any, second?: any, third?: any) => void,
): (new (options?: unknown, second?: unknown, third?: unknown) => InstanceType<Class>) & Omit<Class, "prototype"> {
  function Constructor(
    this: InstanceType<Class>,
    options: unknown,
    second: unknown = undefined,
    third?: unknown,
  ): unknown {
    if (!(this instanceof Constructor)) return Reflect.construct(Constructor, [options, second, third]);
    return initialize(this, options, second, third);
  }
  const { prototype, name: _name, length: _length, ...statics } = Object.getOwnPropertyDescriptors<object>(Class);
  Object.defineProperties(Constructor, statics as PropertyDescriptorMap);
  exposeMembers((Constructor.prototype = (prototype as PropertyDescriptor).value));
  Object.defineProperty(Constructor, "name", { value: Class.name });
  Constructor.prototype.constructor = Constructor;
  return Object.setPrototypeOf(Constructor, Object.getPrototypeOf(Class));
}

/** What a custom inspection gives for an instance that shows some of its accessors. */
export function showAs(instance: object, names: string[], depth: number, options: object): string | object {
  if (depth < 0) return instance;
  const shown = Object.fromEntries(names.map((name) => [name, Reflect.get(instance, name)]));
  const Class = { [instance.constructor.name]: class {} }[instance.constructor.name];
  return $Platform.inspect(Object.assign(new Class(), shown), { ...options, depth });
}

/** The same for one that shows any properties. Its name does not count towards the length of the line. */
export function showWith(instance: object, shown: object, depth: number, options: any): string | object {
  if (depth < 0) return instance;
  const inner = { ...options, depth: options.depth === null ? null : options.depth - 1 };
  return `${instance.constructor.name} ${$Platform.inspect(shown, inner)}`;
}
