// `mock` and `t.mock`: what makes mocks, and restores them all.

import { checkBoolean, checkFunction, checkInteger, checkObject } from "../../internal/checks.ts";
import { wrongType, wrongValue } from "../../internal/errors.ts";
import { FunctionMock } from "./functions.ts";
import { PropertyMock } from "./properties.ts";
import { MockTimers } from "./timers.ts";

/** The implementation may be left out, and the options then take its place. */
function settingsOf([first, second]: unknown[]): [implementation: unknown, options: Record<string, any>] {
  const isOmitted = typeof first === "object" && first !== null;
  return isOmitted ? [undefined, first] : [first, checkObject(second ?? {}, "options")];
}

const timesOf = ({ times = Infinity }: Record<string, any>): number =>
  times === Infinity ? times : checkInteger(times, "options.times", 1);

function checkMember(owner: unknown, key: unknown, keyName: string): void {
  if (typeof owner !== "function") checkObject(Array.isArray(owner) ? {} : owner, "object");
  if (typeof key !== "string" && typeof key !== "symbol") throw wrongType(keyName, "one of type string or symbol", key);
}

function findProperty(owner: object | null, key: PropertyKey): PropertyDescriptor | undefined {
  if (owner === null) return undefined;
  return Object.getOwnPropertyDescriptor(owner, key) ?? findProperty(Object.getPrototypeOf(owner), key);
}

export class MockTracker {
  #mocks: { restore(): void }[] = [];
  #timers: MockTimers | undefined;

  get timers(): MockTimers {
    return (this.#timers ??= new MockTimers());
  }

  fn(...given: unknown[]): Callback {
    const isOmitted = typeof given[0] === "object" && given[0] !== null;
    // biome-ignore lint/complexity/useArrowFunction: the mock may be used as a constructor
    const [original = function (): void {}, ...rest] = isOmitted ? [undefined, ...given] : given;
    const [implementation = original, options] = settingsOf(rest);
    return this.#wrap(checkFunction(original, "original"), implementation, options);
  }

  #wrap(original: Callback, implementation: unknown, options: object, undo?: () => void): Callback {
    const proxy = FunctionMock.wrap(original, checkFunction(implementation, "implementation"), timesOf(options), undo);
    this.#mocks.push(proxy.mock);
    return proxy;
  }

  method(owner: object, key: PropertyKey, ...rest: unknown[]): Callback {
    checkMember(owner, key, "methodName");
    const [implementation, options] = settingsOf(rest);
    const { getter = false, setter = false } = options;
    if (checkBoolean(getter, "options.getter") && checkBoolean(setter, "options.setter")) {
      throw wrongValue("options.setter", setter, "cannot be used with 'options.getter'");
    }
    const part = getter ? "get" : setter ? "set" : "value";
    const property = findProperty(owner, key);
    const original = property?.[part];
    if (typeof original !== "function") throw wrongValue("methodName", original, "must be a method");
    const undo = (): void => void Object.defineProperty(owner, key, property!);
    const proxy = this.#wrap(original, implementation ?? original, options, undo);
    Object.defineProperty(owner, key, { ...property, [part]: proxy });
    return proxy;
  }

  #accessor(kind: string, owner: object, key: PropertyKey, rest: unknown[]): Callback {
    const [implementation, options] = settingsOf(rest);
    if (options[kind] === false) throw wrongValue(`options.${kind}`, false, "cannot be false");
    return this.method(owner, key, implementation, { ...options, [kind]: true });
  }

  getter(owner: object, key: PropertyKey, ...rest: unknown[]): Callback {
    return this.#accessor("getter", owner, key, rest);
  }

  setter(owner: object, key: PropertyKey, ...rest: unknown[]): Callback {
    return this.#accessor("setter", owner, key, rest);
  }

  property(owner: object, key: PropertyKey, ...rest: unknown[]): object {
    checkMember(owner, key, "propertyName");
    const mock = new PropertyMock(owner, key, rest.length > 0 ? rest[0] : Reflect.get(owner, key));
    this.#mocks.push(mock);
    return new Proxy(owner, {
      get: (target, name, receiver) => (name === "mock" ? mock : Reflect.get(target, name, receiver)),
    });
  }

  /** The latest goes first, so that what has been mocked twice ends as it began. */
  restoreAll(): void {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset(): void {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}
