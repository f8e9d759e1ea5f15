// Adds to the runtime's `process` what most programs do without: events, streams and the rest of the system.

import { joinParent } from "../children/channel.ts";
import { readFileSync } from "../fs/contents.ts";
import { checkBoolean } from "../internal/checks.ts";
import { raiseWarning } from "../internal/warnings.ts";
import { parseEnv } from "../util/environment.ts";
import * as control from "./control.ts";
import * as credentials from "./credentials.ts";
import {
  addUncaughtExceptionCaptureCallback,
  emitter,
  hasUncaughtExceptionCaptureCallback,
  setUncaughtExceptionCaptureCallback,
} from "./events.ts";
import { finalization } from "./finalization.ts";
import { ReadStream } from "./input.ts";
import { becomeStream, WriteStream } from "./output.ts";
import * as usage from "./usage.ts";

becomeStream(process.stdout, 1);
becomeStream(process.stderr, 2);
for (const output of [process.stdout, process.stderr]) {
  if (output instanceof WriteStream) emitter.on("SIGWINCH", () => output._refreshSize());
}
joinParent(emitter);

let stdin: ReadStream | undefined;
let title = "node";
let hasSourceMaps = false;

const accessors = {
  get stdin(): ReadStream {
    return (stdin ??= new ReadStream(0));
  },
  get ppid(): number {
    return $System.ids()[4];
  },
  get title(): string {
    return title;
  },
  set title(text: string) {
    title = `${text}`;
    $System.setTitle(title);
  },
  get sourceMapsEnabled(): boolean {
    return hasSourceMaps;
  },
};
Object.defineProperties(process, Object.getOwnPropertyDescriptors(accessors));

/** Calls an object's method of a name, or the one that it has under Node's symbol for that name. */
function callIfThere(target: any, name: string): void {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === "function") method.call(target);
}

Object.assign(process, control, credentials, usage, {
  release: { name: "node", lts: "Lithium" },
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: false,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: false,
    tls: true,
    openssl_is_boringssl: false,
    cached_builtins: true,
    require_module: true,
    dtls: false,
    quic: false,
    typescript: "strip",
  },
  config: { target_defaults: {}, variables: {} },
  debugPort: 9229,
  domain: null,
  _exiting: false,
  finalization,
  emitWarning: raiseWarning,
  addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
  setUncaughtExceptionCaptureCallback,
  ref: (target: unknown): void => callIfThere(target, "ref"),
  unref: (target: unknown): void => callIfThere(target, "unref"),
  openStdin: (): ReadStream => accessors.stdin.resume(),
  _rawDebug: (...values: unknown[]): void => $Platform.print(2, `${$Platform.format({}, ...values)}\n`),
  setSourceMapsEnabled(isEnabled: boolean): void {
    hasSourceMaps = checkBoolean(isEnabled, "enabled");
  },
  loadEnvFile(path?: string): void {
    const variables = parseEnv(String(readFileSync(path ?? ".env")));
    for (const [name, value] of Object.entries(variables)) {
      if (!Object.hasOwn(process.env, name)) process.env[name] = value;
    }
  },
});
