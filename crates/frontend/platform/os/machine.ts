// The machine's kernel, processors, memory and network.

import { ifPossible } from "../fs/failures.ts";
import { now, system } from "../fs/work.ts";

export const arch = (): string => process.arch;
export const platform = (): string => process.platform;
export const endianness = (): string => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? "LE" : "BE");
export const availableParallelism = (): number => $System.parallelism();

export const type = (): string => $System.uname()[0];
export const hostname = (): string => $System.uname()[1];
export const release = (): string => $System.uname()[2];
export const version = (): string => $System.uname()[3];
export const machine = (): string => $System.uname()[4];

/** The text of one of the kernel's files, which is empty where they are hidden. */
function kernel(path: string): string {
  const descriptor = now(ifPossible(system($Files.open, path, 0, 0)));
  if (descriptor === undefined) return "";
  try {
    return $Bytes.decode(new Uint8Array($Files.readAll(descriptor)), "utf8");
  } finally {
    $Files.close(descriptor);
  }
}

const field = (text: string, name: string): string | undefined =>
  new RegExp(`^${name}\\s*: *(.*)`, "m").exec(text)?.[1];
const memory = (name: string): number => parseInt(field(kernel("/proc/meminfo"), name) ?? "0", 10) * 1024;

export const totalmem = (): number => memory("MemTotal");
export const freemem = (): number => memory("MemAvailable");
export const uptime = (): number => parseFloat(kernel("/proc/uptime") || "0");
export const loadavg = (): number[] => (kernel("/proc/loadavg") || "0 0 0").split(" ", 3).map(Number);

const MILLISECONDS_PER_TICK = 10;

export function cpus(): object[] {
  const descriptions = kernel("/proc/cpuinfo").split("\n\n");
  return (kernel("/proc/stat").match(/^cpu\d.*/gm) ?? []).map((line, index) => {
    const [name, ...ticks] = line.split(" ");
    const [user, nice, sys, idle, , irq] = ticks.map((count) => Number(count) * MILLISECONDS_PER_TICK);
    const kilohertz = Number(kernel(`/sys/devices/system/cpu/${name}/cpufreq/scaling_cur_freq`));
    const model = field(descriptions[index] ?? "", "model name") ?? "unknown";
    return { model, speed: Math.floor(kilohertz / 1000), times: { user, nice, sys, idle, irq } };
  });
}

export function networkInterfaces(): object {
  const interfaces: Record<string, object[]> = {};
  for (const [name, address, netmask, mac, prefix, scopeid, internal] of $Machine.addresses()) {
    const family = address.includes(":") ? "IPv6" : "IPv4";
    const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefix}` };
    interfaces[name] ??= [];
    interfaces[name].push(family === "IPv6" ? { ...entry, scopeid } : entry);
  }
  return interfaces;
}
