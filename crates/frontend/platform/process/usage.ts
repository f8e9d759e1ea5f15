// What this process has used, and how much memory it may.

import { checkNumber, checkObject } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import { linesOf } from "./system_files.ts";

interface CpuUsage {
  user: number;
  system: number;
}

const RESOURCES = `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize minorPageFault
  majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches
  involuntaryContextSwitches`.split(/\s+/);

function checkTime(time: unknown, name: string): number {
  const microseconds = checkNumber(time, name);
  if (microseconds >= 0 && microseconds <= Number.MAX_SAFE_INTEGER) return microseconds;
  throw coded(RangeError, "ERR_INVALID_ARG_VALUE", `The property '${name}' is invalid. Received ${microseconds}`);
}

function timesSince(before: CpuUsage | undefined, ofThread: boolean): CpuUsage {
  const earlier = before ? checkObject(before, "prevValue") : { user: 0, system: 0 };
  const [user, system] = $System.usage(ofThread);
  return {
    user: user - checkTime(earlier.user, "prevValue.user"),
    system: system - checkTime(earlier.system, "prevValue.system"),
  };
}

export const cpuUsage = (before?: CpuUsage): CpuUsage => timesSince(before, false);
export const threadCpuUsage = (before?: CpuUsage): CpuUsage => timesSince(before, true);

export function resourceUsage(): Record<string, number> {
  return Object.fromEntries($System.usage(false).map((count, at) => [RESOURCES[at], count]));
}

/** A figure of this process's control group, from the file that either version of those has for it. */
function groupFigure(unified: string, legacy: string): number {
  const path =
    linesOf("/proc/self/cgroup")
      .find((line) => line.startsWith("0::"))
      ?.slice(3) ?? "";
  const [text] = [...linesOf(`/sys/fs/cgroup${path}/${unified}`), ...linesOf(`/sys/fs/cgroup/memory/${legacy}`)];
  const figure = text === "max" ? Infinity : Number(text ?? 0);
  return figure < 2 ** 62 ? figure : 2 ** 64;
}

export const constrainedMemory = (): number => groupFigure("memory.max", "memory.limit_in_bytes");

export function availableMemory(): number {
  const line = linesOf("/proc/meminfo").find((line) => line.startsWith("MemAvailable:"));
  const free = 1024 * Number(line?.split(/\s+/)[1] ?? 0);
  const limit = constrainedMemory();
  return limit === 0
    ? free
    : Math.max(Math.min(free, limit - groupFigure("memory.current", "memory.usage_in_bytes")), 0);
}

export function getActiveResourcesInfo(): string[] {
  const [timeouts, immediates] = $Platform.awaitedTimers();
  return [...new Array(timeouts).fill("Timeout"), ...new Array(immediates).fill("Immediate")];
}
