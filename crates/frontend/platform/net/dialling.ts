// Making a connection: looking its host up, and trying the addresses in turn, as in RFC 8305.

import { ADDRCONFIG } from "../dns/constants.ts";
import { dns } from "../dns/module.ts";
import { checkBoolean, checkFunction, checkInt32, checkNumber, checkString } from "../internal/checks.ts";
import { type Coded, coded, wrongType } from "../internal/errors.ts";
import { checkPort, type Options } from "./arguments.ts";
import { DescriptorTransport, WRITABLE } from "./descriptor.ts";
import { type Endpoint, ETIMEDOUT, socketError } from "./errors.ts";
import { isIP } from "./ip.ts";
import type { SocketStream } from "./socket.ts";
import { TcpTransport } from "./tcp.ts";
import { attach, connected } from "./transport.ts";

/** An endpoint with its version of IP, or 0 for a path. */
interface Candidate extends Endpoint {
  family: number;
}

const SHORTEST_ATTEMPT = 10;

const defaults = { selectsFamily: true, attemptTime: 500 };

const checkAttemptTime = (time: unknown, name: string): number => Math.max(checkInt32(time, name, 1), SHORTEST_ATTEMPT);

export const getDefaultAutoSelectFamily = (): boolean => defaults.selectsFamily;
export const getDefaultAutoSelectFamilyAttemptTimeout = (): number => defaults.attemptTime;

export function setDefaultAutoSelectFamily(value: boolean): void {
  defaults.selectsFamily = checkBoolean(value, "value");
}

export function setDefaultAutoSelectFamilyAttemptTimeout(value: number): void {
  defaults.attemptTime = checkAttemptTime(value, "value");
}

const badAddress = (address: unknown): Coded =>
  coded(TypeError, "ERR_INVALID_IP_ADDRESS", `Invalid IP address: ${address}`);

function portOf({ port }: Options): number {
  if (typeof port === "number" || typeof port === "string") return checkPort(port);
  throw wrongType("options.port", "one of type number or string", port);
}

/** The candidates without repeats, with the two families taking turns. That of the first one starts. */
function alternating(candidates: Candidate[]): Candidate[] {
  const distinct = [...new Map(candidates.map((it) => [it.address, it])).values()];
  const preferred = distinct.filter((it) => it.family === distinct[0].family);
  const others = distinct.filter((it) => it.family !== distinct[0].family);
  return distinct.flatMap((_, turn) => [...preferred.slice(turn, turn + 1), ...others.slice(turn, turn + 1)]);
}

/** One call of `connect`, until its socket is connected or destroyed. */
export class Dialling {
  readonly #socket: SocketStream;
  readonly #options: Options;
  #attemptTime = defaults.attemptTime;
  /** The addresses that have not been tried yet. */
  #candidates: Candidate[] = [];
  readonly #failures: Error[] = [];
  /** The descriptor of the attempt that is under way, and the timer that cuts that short. */
  #descriptor = -1;
  #timer: Timer | undefined;
  #isCancelled = false;

  constructor(socket: SocketStream, options: Options) {
    this.#socket = socket;
    this.#options = options;
  }

  /** It throws if the options are wrong. Any other failure destroys the socket, though never before it has returned. */
  start(): void {
    const options = this.#options;
    if (options.path) return this.#tryOnly({ address: checkString(options.path, "options.path"), family: 0 });
    const { localAddress, localPort, autoSelectFamily, autoSelectFamilyAttemptTimeout: attemptTime } = options;
    const host = checkString(options.host || "localhost", "options.host");
    if (localAddress && !isIP(localAddress)) throw badAddress(localAddress);
    if (localPort) checkNumber(localPort, "options.localPort");
    const port = options.port === undefined ? 0 : portOf(options);
    const selectsFamily = checkBoolean(autoSelectFamily ?? defaults.selectsFamily, "options.autoSelectFamily");
    this.#attemptTime = checkAttemptTime(attemptTime ?? this.#attemptTime, "options.autoSelectFamilyAttemptTimeout");
    const family = isIP(host);
    if (family === 0) this.#lookUp(host, port, selectsFamily && !localAddress);
    else process.nextTick(() => this.#tryOnly({ address: host, port, family }));
  }

  cancel(): void {
    this.#isCancelled = true;
    this.#abandonAttempt();
  }

  #lookUp(host: string, port: number, maySelectFamily: boolean): void {
    const { family, hints, lookup } = this.#options;
    const hasFamily = [4, 6, "IPv4", "IPv6"].includes(family);
    const wantsAll = maySelectFamily && !hasFamily;
    const request = { family, hints: hints || (hasFamily ? 0 : ADDRCONFIG), ...(wantsAll && { all: true }) };
    this.#socket._host = host;
    checkFunction(lookup ?? dns.lookup, "options.lookup")(
      host,
      request,
      (error: Error | null, found: any, version: any) => {
        if (this.#isCancelled) return;
        if (error) {
          this.#socket.emit("lookup", error, undefined, undefined, host);
          return this.#fail(error);
        }
        const answers: Candidate[] = wantsAll && Array.isArray(found) ? found : [{ address: found, family: version }];
        for (const { address, family } of answers) this.#socket.emit("lookup", null, address, family, host);
        this.#tryAnswers(answers, host, port);
      },
    );
  }

  #tryAnswers(answers: Candidate[], host: string, port: number): void {
    const isAddress = (it: Candidate | undefined): boolean => typeof it?.address === "string" && isIP(it.address) !== 0;
    const usable = answers.filter((it) => isAddress(it) && (it.family === 4 || it.family === 6));
    if (usable.length === 0) {
      if (!isAddress(answers[0])) return this.#fail(badAddress(answers[0]?.address));
      const message = `Invalid address family: ${answers[0].family} ${host}:${port}`;
      return this.#fail(Object.assign(coded(RangeError, "ERR_INVALID_ADDRESS_FAMILY", message), { host, port }));
    }
    this.#candidates = alternating(usable.map(({ address, family }) => ({ address, port, family })));
    if (this.#candidates.length > 1) this.#socket.autoSelectFamilyAttemptedAddresses = [];
    this.#tryNext();
  }

  #tryOnly(candidate: Candidate): void {
    this.#candidates = [candidate];
    this.#tryNext();
  }

  #tryNext(): void {
    if (this.#isCancelled) return;
    const candidate = this.#candidates.shift();
    if (!candidate) return this.#fail(this.#allFailures());
    const { address, port, family } = candidate;
    if (family !== 0 && this.#socket.blockList?.check(address, `ipv${family}`)) {
      this.#failures.push(coded(Error, "ERR_IP_BLOCKED", `IP(${address}) is blocked by net.BlockList`));
      return this.#tryNext();
    }
    this.#socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);
    if (family !== 0) this.#socket.emit("connectionAttempt", address, port, family);
    if (this.#isCancelled) return;
    try {
      this.#descriptor = $Sockets.open(family);
      if (family !== 0) this.#bind(family);
      $Sockets.connect(this.#descriptor, address, port);
    } catch (error) {
      return this.#moveOn(candidate, error);
    }
    $Descriptors.watch(this.#descriptor, WRITABLE, () => this.#conclude(candidate), true);
    if (this.#candidates.length > 0)
      this.#timer = $setTimeout(() => this.#moveOn(candidate, ETIMEDOUT), this.#attemptTime);
  }

  #bind(family: number): void {
    const { localAddress, localPort } = this.#options;
    if (!localAddress && !localPort) return;
    const local = {
      address: localAddress || (family === 4 ? "0.0.0.0" : "::"),
      port: localPort ? checkPort(localPort) : 0,
    };
    try {
      $Sockets.setOption(this.#descriptor, "reuseAddress", 1);
      $Sockets.bind(this.#descriptor, local.address, local.port);
    } catch (error) {
      throw socketError(error, "bind", local);
    }
  }

  #conclude(candidate: Candidate): void {
    const descriptor = this.#descriptor;
    try {
      $Sockets.checkConnected(descriptor);
    } catch (error) {
      return this.#moveOn(candidate, error);
    }
    $clearTimeout(this.#timer);
    $Descriptors.watch(descriptor, 0, () => {}, false);
    this.#descriptor = -1;
    this.#socket[attach](new (candidate.family === 0 ? DescriptorTransport : TcpTransport)(descriptor));
    this.#socket[connected]();
  }

  #moveOn(candidate: Candidate, cause: unknown): void {
    const { address, port, family } = candidate;
    const error = (cause as Coded).syscall === "bind" ? (cause as Coded) : socketError(cause, "connect", candidate);
    this.#abandonAttempt();
    this.#failures.push(error);
    if (cause === ETIMEDOUT) this.#socket.emit("connectionAttemptTimeout", address, port, family);
    else if (family !== 0) this.#socket.emit("connectionAttemptFailed", address, port, family, error);
    this.#tryNext();
  }

  #abandonAttempt(): void {
    $clearTimeout(this.#timer);
    if (this.#descriptor >= 0) $Descriptors.close(this.#descriptor);
    this.#descriptor = -1;
  }

  #allFailures(): Error {
    const [first] = this.#failures as Coded[];
    return this.#failures.length === 1
      ? first
      : Object.assign(new AggregateError(this.#failures), { code: first.code });
  }

  #fail(error: Error): void {
    process.nextTick(() => this.#isCancelled || this.#socket.destroy(error));
  }
}
