// The globals that Node and the web share, and `process`. Each may have more members than are listed.

interface Console {
  debug(...values: any[]): void;
  error(...values: any[]): void;
  info(...values: any[]): void;
  log(...values: any[]): void;
  warn(...values: any[]): void;
  [name: Unsure]: Unsure;
}
declare var console: Console;

interface HostProcess {
  argv: string[];
  env: Unsure;
  pid: number;
  platform: Unsure;
  cwd(): string;
  exit(status?: Unsure): never;
  [name: Unsure]: Unsure;
}
declare var process: HostProcess;

interface Performance { now(): number; [name: Unsure]: Unsure }
declare var performance: Performance;

declare function queueMicrotask(run: () => void): void;
declare function structuredClone<T>(value: T, options?: Unsure): T;
