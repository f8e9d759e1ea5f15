// `process.finalization`: callbacks that run at the program's end, for the objects that are still alive then.

import { checkFunction } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { emitter } from "./events.ts";

interface Registration {
  target: WeakRef<object>;
  event: string;
  callback: Callback;
}

const registrations = new Set<Registration>();
const heardEvents = new Set<string>();

function runAll(event: string): void {
  for (const registration of registrations) {
    if (registration.event !== event) continue;
    registrations.delete(registration);
    const target = registration.target.deref();
    if (target) registration.callback(target, event);
  }
}

function add(event: string, target: object, callback: Callback): void {
  if (Object(target) !== target) throw wrongType("obj", "of type object", target);
  registrations.add({ target: new WeakRef(target), event, callback: checkFunction(callback, "fn") });
  if (!heardEvents.has(event)) emitter.on(event, () => runAll(event));
  heardEvents.add(event);
}

export const finalization = {
  register: (target: object, callback: Callback): void => add("exit", target, callback),
  registerBeforeExit: (target: object, callback: Callback): void => add("beforeExit", target, callback),
  unregister(target: object): void {
    for (const registration of registrations) {
      if ((registration.target.deref() ?? target) === target) registrations.delete(registration);
    }
  },
};
