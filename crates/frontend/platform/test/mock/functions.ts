// A function that records its calls, and whose behaviour a test can change.

import { checkFunction, checkInteger } from "../../internal/checks.ts";

export interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

/** What the `mock` property of such a function is. */
export class FunctionMock {
  #calls: Call[] = [];
  #implementation: Callback;
  /** By the index of a call, what takes the place of that for it alone. */
  readonly #once = new Map<number, Callback>();
  readonly #undo: () => void;
  /** After so many calls it is restored. */
  readonly #times: number;

  /** Gives a proxy of the original. `undo` puts that back where it was taken from, if it was. */
  static wrap(original: Callback, implementation: Callback, times: number, undo?: () => void): any {
    const mock: FunctionMock = new FunctionMock(
      implementation,
      times,
      undo ?? (() => mock.mockImplementation(original)),
    );
    return new Proxy(original, {
      apply: (_, receiver, given) =>
        mock.#call(given, receiver, undefined, (run) => Reflect.apply(run, receiver, given)),
      construct: (_, given, newTarget) =>
        mock.#call(given, undefined, original, (run) => Reflect.construct(run, given, newTarget)),
      get: (target, key, receiver) => (key === "mock" ? mock : Reflect.get(target, key, receiver)),
    });
  }

  private constructor(implementation: Callback, times: number, undo: () => void) {
    this.#implementation = implementation;
    this.#times = times;
    this.#undo = undo;
  }

  #call(given: unknown[], receiver: unknown, target: unknown, invoke: (run: Callback) => any): any {
    const index = this.#calls.length;
    const run = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    let result: unknown;
    let error: unknown;
    try {
      return (result = invoke(run));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const call = { arguments: given, error, result, stack: new Error(), target, this: target ? result : receiver };
      this.#calls.push(Object.setPrototypeOf(call, null));
    }
  }

  get calls(): Call[] {
    return this.#calls.slice();
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: unknown): void {
    this.#implementation = checkFunction(implementation, "implementation");
  }

  mockImplementationOnce(implementation: unknown, onCall: unknown = this.#calls.length): void {
    const run = checkFunction(implementation, "implementation");
    this.#once.set(checkInteger(onCall, "onCall", this.#calls.length), run);
  }

  mockReturnValue(value: unknown): void {
    this.#implementation = () => value;
  }

  mockResolvedValue(value: unknown): void {
    this.#implementation = () => Promise.resolve(value);
  }

  mockRejectedValue(reason: unknown): void {
    this.#implementation = () => Promise.reject(reason);
  }

  mockThrownValue(error: unknown): void {
    this.#implementation = () => {
      throw error;
    };
  }

  restore(): void {
    this.#undo();
  }

  resetCalls(): void {
    this.#calls = [];
  }
}
