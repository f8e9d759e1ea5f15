// Bad arguments are refused, in Node's words, before anything happens.
import { execFileSync, execSync, spawnSync } from "node:child_process";

const loose = process as any;

function attempt(name: string, work: () => unknown): void {
  try {
    console.log(name, "gives", work());
  } catch (error: any) {
    console.log(name, "throws", error.name, error.code, error.message);
  }
}

for (const code of ["ENOENT", "", " 2 ", 1.5, true, 2 ** 53, null]) {
  attempt("exitCode", () => {
    loose.exitCode = code;
    return process.exitCode;
  });
}
attempt("exit", () => loose.exit({}));

// Signal 0 only asks whether a process exists.
for (const pid of [NaN, null, undefined, 1.5, "x", `${process.pid}`]) attempt("kill", () => loose.kill(pid, 0));
attempt("kill", () => process.kill(process.pid, "sigterm"));
attempt("kill", () => process.kill(process.pid, 987));
attempt("umask", () => loose.umask("u=rwx"));
attempt("hrtime", () => loose.hrtime([1]));
attempt("cpuUsage", () => loose.cpuUsage({ user: -1, system: 0 }));
attempt("nextTick", () => loose.nextTick("text"));
attempt("setuid", () => loose.setuid({}));
attempt("setgroups", () => loose.setgroups(["no such group"]));
attempt("execve", () => loose.execve("/bin/true", [1]));
attempt("emitWarning", () => loose.emitWarning("text", 1));
attempt("write", () => loose.stdout.write("text", "morse"));
attempt("env", () => Object.defineProperty(process.env, "NAME", { get: () => "" }));
attempt("env", () => {
  process.env.CUT = "before\0after";
  return process.env.CUT;
});

const options: any[] = [
  null,
  { uid: "0" },
  { shell: 1 },
  { detached: "false" },
  { argv0: "a\0" },
  { timeout: -1 },
  { maxBuffer: NaN },
  { killSignal: 100 },
  { stdio: ["ipc"] },
  { stdio: [{}] },
  { input: 1 },
  { env: { NAME: "\0" } },
];
for (const option of options) attempt("spawnSync", () => spawnSync("true", [], option).status);
attempt("spawnSync", () => spawnSync("", []));
attempt("execFileSync", () => execFileSync("echo", ["\0"]));
attempt("execSync", () => execSync("exit 3"));

const outcome = (result: any): unknown[] => [result.error?.code, result.status, result.signal];
attempt("missing", () => outcome(spawnSync("no such program")));
attempt("slow", () => outcome(spawnSync("sleep", ["30"], { timeout: 20, killSignal: "sigkill" as any })));
attempt("loud", () => spawnSync("sh", ["-c", "echo abc; echo abc >&2"], { maxBuffer: 6 }).error?.message);
attempt("far descriptor", () => {
  const stdio = [...new Array(9).fill("ignore"), "pipe"];
  return [String(spawnSync("sh", ["-c", "echo far >&9"], { stdio }).output[9]), outcome(spawnSync("no such program", { stdio }))];
});
attempt("detached", () => {
  const script = 'read pid name state parent group session rest < /proc/$$/stat; test "$pid" = "$session"';
  return [true, false].map((detached) => spawnSync("sh", ["-c", script], { detached } as object).status);
});
