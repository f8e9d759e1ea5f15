// The globals that Node and the web share, and `process`.

interface Console {
  debug(...values: any[]): void;
  error(...values: any[]): void;
  info(...values: any[]): void;
  log(...values: any[]): void;
  warn(...values: any[]): void;
}
declare var console: Console;

interface HostProcess {
  argv: string[];
  env: { [name: string]: string | undefined };
  pid: number;
  platform: Unsure;
  cwd(): string;
  exit(status?: Unsure): never;
}
declare var process: HostProcess;

interface Performance { now(): number }
declare var performance: Performance;

declare function queueMicrotask(run: () => void): void;
