// The events of https://html.spec.whatwg.org/ and https://websockets.spec.whatwg.org/ that carry more than a type.
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { webInterface } from "../internal/classes.ts";
import { Event } from "./event.ts";
import { dictionary, illegalInvocation, notAnInstance, requireCount, scalarString } from "./idl.ts";

/** A `MessagePort` has this property. */
export const IS_PORT: unique symbol = Symbol("isPort");

const DETAILS = Symbol("details");

/** Gives a class an accessor for each of the details that its constructor keeps. */
function exposeDetails(Class: { name: string; prototype: object }, names: string[]): void {
  for (const name of names) {
    const get = function (this: any): unknown {
      if (!this?.[DETAILS] || !(name in this[DETAILS])) throw illegalInvocation();
      return this[DETAILS][name];
    };
    Object.defineProperty(Class.prototype, name, { get, configurable: true });
  }
  webInterface(Class);
}

function optionsOf(count: number, given: unknown, className: string): Record<string, any> {
  requireCount(count, 1, `${className} constructor`);
  return dictionary(given, `${className} constructor`);
}

function messageOf({
  data = null,
  origin = "",
  lastEventId = "",
  source = null,
  ports = [],
}: Record<string, any>): object {
  const where = "MessageEvent constructor";
  const checkPort = (port: any, name: string): unknown => {
    if (port?.[IS_PORT]) return port;
    throw notAnInstance(port, "MessagePort", where, `eventInitDict.${name}`);
  };
  if (source !== null) checkPort(source, "source");
  if (typeof ports?.[Symbol.iterator] !== "function") {
    throw new TypeError(`${where}: eventInitDict.ports (${$Platform.inspect(ports, {})}) is not iterable.`);
  }
  const list = [...ports].map((port, index) => checkPort(port, `ports[${index}]`));
  return { data, origin: scalarString(origin), lastEventId: `${lastEventId}`, source, ports: Object.freeze(list) };
}

export class MessageEvent extends Event {
  [DETAILS]: object;

  constructor(type: string, init: unknown = undefined) {
    const options = optionsOf(arguments.length, init, "MessageEvent");
    super(type, options);
    this[DETAILS] = messageOf(options);
  }

  initMessageEvent(type: string, ...rest: any[]): void {
    requireCount(arguments.length, 1, "MessageEvent.initMessageEvent");
    const [bubbles, cancelable, data, origin, lastEventId, source, ports] = rest;
    this.initEvent(type, bubbles, cancelable);
    this[DETAILS] = messageOf({ data, origin, lastEventId, source, ports });
  }
}
exposeDetails(MessageEvent, ["data", "origin", "lastEventId", "source", "ports"]);

/** The event of a message that has come, whose data may be `undefined`. */
export function messageEvent(data: unknown, ports: object[], origin = ""): MessageEvent {
  const event = new MessageEvent("message");
  event[DETAILS] = { data, origin, lastEventId: "", source: null, ports: Object.freeze(ports) };
  return event;
}

export class CloseEvent extends Event {
  readonly [DETAILS]: object;

  constructor(type: string, init: unknown = undefined) {
    const options = optionsOf(arguments.length, init, "CloseEvent");
    super(type, options);
    const { wasClean, code, reason = "" } = options;
    this[DETAILS] = { wasClean: Boolean(wasClean), code: code & 0xffff, reason: scalarString(reason) };
  }
}
exposeDetails(CloseEvent, ["wasClean", "code", "reason"]);

export class ErrorEvent extends Event {
  readonly [DETAILS]: object;

  constructor(type: string, init: unknown) {
    const options = optionsOf(arguments.length, init, "ErrorEvent");
    super(type, options);
    const { message = "", filename = "", lineno, colno, error } = options;
    const place = { filename: scalarString(filename), lineno: lineno >>> 0, colno: colno >>> 0 };
    this[DETAILS] = { message: `${message}`, ...place, error };
  }
}
exposeDetails(ErrorEvent, ["message", "filename", "lineno", "colno", "error"]);
