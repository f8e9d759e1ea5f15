// The transport of a connection of TCP.

import { coded } from "../internal/errors.ts";
import { DescriptorTransport } from "./descriptor.ts";
import type { Address } from "./transport.ts";

/** Once a connection has been silent for its delay, Node has it probed this often, a second apart, before giving up. */
const KEEP_ALIVE_PROBES = 10;
/** The longest delay that Linux takes, in seconds. */
const LONGEST_KEEP_ALIVE_DELAY = 32767;

export function addressOf(socket: number, isRemote: boolean): Address | undefined {
  const found = socket < 0 ? undefined : $Sockets.address(socket, isRemote);
  return found && { address: found[0], family: found[1], port: found[2] };
}

export class TcpTransport extends DescriptorTransport {
  override close(resets: boolean): void {
    if (resets) this.#setOption("linger", 0);
    super.close(resets);
  }

  override localAddress(): Address | undefined {
    return addressOf(this.fd, false);
  }

  override remoteAddress(): Address | undefined {
    return addressOf(this.fd, true);
  }

  override setNoDelay(isOn: boolean): void {
    this.#setOption("noDelay", Number(isOn));
  }

  override setKeepAlive(isOn: boolean, delay: number): void {
    this.#setOption("keepAlive", Number(isOn));
    if (!isOn || delay <= 0) return;
    this.#setOption("keepAliveDelay", Math.min(delay, LONGEST_KEEP_ALIVE_DELAY));
    this.#setOption("keepAliveInterval", 1);
    this.#setOption("keepAliveCount", KEEP_ALIVE_PROBES);
  }

  get typeOfService(): number {
    return $Sockets.typeOfService(this.fd);
  }

  set typeOfService(type: number) {
    this.#setOption("typeOfService", type);
  }

  #setOption(option: SocketOption, value: number): void {
    if (this.fd >= 0) $Sockets.setOption(this.fd, option, value);
  }
}

/** Takes over a socket or a pipe that the process already has. */
export function adoptTransport(descriptor: number): DescriptorTransport {
  const kind = $Descriptors.kindOf(descriptor);
  if (kind !== "TCP" && kind !== "PIPE") throw coded(TypeError, "ERR_INVALID_FD_TYPE", `Unsupported fd type: ${kind}`);
  return new (kind === "TCP" ? TcpTransport : DescriptorTransport)($Descriptors.adopt(descriptor));
}
