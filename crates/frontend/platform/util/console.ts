// A console that writes to streams of the program's choice.

import "./quiet_writing.ts";
import { checkInteger, checkObject, checkOneOf } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";

interface Options {
  stdout?: any;
  stderr?: any;
  ignoreErrors?: boolean;
  colorMode?: boolean | "auto";
  groupIndentation?: number;
  /** The same for both streams, or by stream. */
  inspectOptions?: object | Map<unknown, object>;
}

const METHODS = `log info debug warn error dir time timeEnd timeLog trace assert clear count countReset group groupEnd
  table dirxml groupCollapsed`.split(/\s+/);

/** The runtime's methods for each console. */
const implementations = new WeakMap<object, Record<string, Callback>>([[console, { ...console }]]);

function checkStream(stream: any, name: string): void {
  if (typeof stream?.write === "function") return;
  throw coded(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", `Console expects a writable stream instance for ${name}`);
}

function inspectOptionsFor(stream: unknown, { inspectOptions, colorMode }: Options): object | undefined {
  if (inspectOptions === undefined) return undefined;
  checkObject(inspectOptions, "options.inspectOptions");
  const options: { colors?: boolean } | undefined =
    inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions;
  if (options?.colors === undefined || colorMode === undefined) return options;
  const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
  throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
}

export function Console(this: any, ...given: any[]): unknown {
  if (!(this instanceof Console)) return Reflect.construct(Console, given);
  const isListed = !given[0] || typeof given[0].write === "function";
  const options: Options = isListed ? { stdout: given[0], stderr: given[1], ignoreErrors: given[2] } : given[0];
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode = "auto", groupIndentation = 2 } = options;
  checkStream(stdout, "stdout");
  checkStream(stderr, "stderr");
  checkOneOf(colorMode, "colorMode", ["auto", true, false]);
  const methods = $Platform.console(this, {
    hasColors: colorMode === "auto" ? undefined : colorMode,
    groupIndentation: checkInteger(groupIndentation, "groupIndentation", 0, 1000),
    stdoutOptions: inspectOptionsFor(stdout, options),
    stderrOptions: inspectOptionsFor(stderr, options),
    ignoresErrors: Boolean(ignoreErrors),
  });
  implementations.set(this, methods);
  hide(this, "_stdout", stdout);
  hide(this, "_stderr", stderr);
  // The methods work without a receiver, even those that a subclass overrides.
  const self: Record<string, Callback> = this as any;
  for (const name of METHODS) self[name] = Object.defineProperty(self[name].bind(this), "name", { value: name });
  return undefined;
}

for (const name of METHODS) {
  const holder = {
    [name](this: object, ...values: unknown[]): void {
      implementations.get(this)![name](...values);
    },
  };
  Console.prototype[name] = holder[name];
}

// The global console counts as an instance, though it does not have the prototype.
Object.defineProperty(Console, Symbol.hasInstance, {
  value(this: Callback, value: object): boolean {
    return (
      (this === Console && implementations.has(value)) || Object.prototype.isPrototypeOf.call(this.prototype, value)
    );
  },
});

Object.assign(console, { Console });
