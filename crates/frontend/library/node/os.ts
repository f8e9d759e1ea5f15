import { readFileSync } from "../fs/contents.ts";
import { signals } from "../internal/signals.ts";

export const EOL = "\n";
export const devNull = "/dev/null";
export const constants = {
  signals,
  errno: Object.fromEntries($System.errors().map(([errno, code]) => [code, -errno])),
};

export const arch = (): string => process.arch;
export const platform = (): string => process.platform;
export const endianness = (): string => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? "LE" : "BE");
export const availableParallelism = (): number => $System.parallelism();

export const type = (): string => $System.uname()[0];
export const hostname = (): string => $System.uname()[1];
export const release = (): string => $System.uname()[2];
export const version = (): string => $System.uname()[3];
export const machine = (): string => $System.uname()[4];

export const homedir = (): string => process.env.HOME ?? $System.user()[1];

export function tmpdir(): string {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

export function userInfo(): object {
  const [[username, homedir, shell], [, uid, , gid]] = [$System.user(), $System.ids()];
  return { __proto__: null, uid, gid, username, homedir, shell };
}

const kernel = (file: string): string => readFileSync(`/proc/${file}`, "utf8") as string;
const field = (text: string, name: string): string => new RegExp(`^${name}\\s*: *(.*)`, "m").exec(text)?.[1] ?? "";

export const totalmem = (): number => parseInt(field(kernel("meminfo"), "MemTotal"), 10) * 1024;
export const freemem = (): number => parseInt(field(kernel("meminfo"), "MemAvailable"), 10) * 1024;
export const uptime = (): number => parseFloat(kernel("uptime"));
export const loadavg = (): number[] => kernel("loadavg").split(" ", 3).map(Number);

export function cpus(): object[] {
  const descriptions = kernel("cpuinfo").split("\n\n");
  return (kernel("stat").match(/^cpu\d.*/gm) ?? []).map((line, number) => {
    const [, user, nice, sys, idle, , irq] = line.split(" ").map((ticks) => Number(ticks) * 10);
    const model = field(descriptions[number], "model name");
    return {
      model,
      speed: parseInt(field(descriptions[number], "cpu MHz"), 10) || 0,
      times: { user, nice, sys, idle, irq },
    };
  });
}
