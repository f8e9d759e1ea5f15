// Makes the program behave as a worker, if its thread is one.

import { coded } from "../internal/errors.ts";
import { becomeWorker } from "../messaging/thread.ts";
import { send, unwrap } from "../messaging/transfer.ts";
import type { StreamLike } from "../stream/base.ts";
import { Readable } from "../stream/readable.ts";
import type { Briefing, Report } from "./briefing.ts";

/** Whether the program has had all this from its start. One that has loaded it later would, as a worker, run from its own top. */
export let canStartWorkers = false;

function isCloneable(value: unknown): boolean {
  try {
    return Boolean($Ports.pack(value));
  } catch {
    return false;
  }
}

/** A clone of an error has only its class, its message, its stack and its cause. */
function reportOf(error: unknown): Report {
  if ($Platform.classOf(error) !== "Error")
    return ["failure", isCloneable(error) ? error : $Platform.inspect(error, {}), {}];
  const { name, message, stack } = error as Error;
  const properties = Object.entries(error as Error).filter(([, value]) => isCloneable(value));
  const whole = isCloneable(error) ? error : Object.assign(new Error(message), { stack });
  return ["failure", whole, { name, ...Object.fromEntries(properties) }];
}

function inputFrom({ input }: Briefing): StreamLike {
  const stream: StreamLike = new Readable({ read: () => (input ? input.ref() : stream.push(null)) });
  input?.on("message", (chunk) => {
    input.unref();
    stream.push(chunk);
  });
  input?.unref();
  return stream;
}

function adaptProcess(briefing: Briefing): void {
  process.argv = [process.execPath, briefing.shown, ...briefing.argv];
  process.execArgv = briefing.execArgv;
  let stdin: StreamLike | undefined;
  Object.defineProperty(process, "stdin", {
    get: () => (stdin ??= inputFrom(briefing)),
    enumerable: true,
    configurable: true,
  });
  for (const name of "abort chdir execve initgroups setegid seteuid setgid setgroups setuid umask".split(" ")) {
    const usual = Reflect.get(process, name);
    const refuse = (mask: unknown): unknown => {
      if (name === "umask" && mask === undefined) return usual();
      throw coded(TypeError, "ERR_WORKER_UNSUPPORTED_OPERATION", `process.${name}() is not supported in workers`);
    };
    Reflect.set(process, name, Object.assign(refuse, { disabled: name !== "umask" }));
  }
}

function runScript(text: string): void {
  const module = { id: "[worker eval]", exports: {} };
  const require = $Platform.requireOf(`${process.cwd()}/${module.id}`);
  Object.assign(globalThis, { module, exports: module.exports, require, __filename: module.id, __dirname: "." });
  $TextCompiler.run(text, module.id);
}

/** It is called once all the platform's classes exist, since the worker's data may be of any. */
export function arrive(): void {
  const [id, control] = $Threads.workplace() ?? [];
  const briefing: Briefing | undefined = control && unwrap($Ports.receive(control)!).data;
  // The runtime starts in the module whose URL it is given. With `null` it starts as usual, and with nothing not at all.
  $Platform.provide("start of a worker", (): string | null | undefined => {
    canStartWorkers = true;
    if (!briefing) return null;
    send(control!, ["online"]);
    if (briefing.text !== undefined) runScript(briefing.text);
    return briefing.url;
  });
  if (!briefing) return;
  becomeWorker(id!, briefing.port, briefing);
  adaptProcess(briefing);
  $Platform.provide("failure of a worker", (error: unknown) => send(control!, reportOf(error)));
}
