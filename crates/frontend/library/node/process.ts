import "../process/process.ts";

export const {
  arch, argv, argv0, chdir, cpuUsage, cwd, emitWarning, env, execArgv, execPath, exit, exitCode, getegid, geteuid, getgid, getuid, hrtime, kill, loadEnvFile, memoryUsage, nextTick, pid, platform, ppid, release, stderr, stdin, stdout, title, umask, uptime, version, versions,
} = process as Record<string, unknown>;

export default process;
