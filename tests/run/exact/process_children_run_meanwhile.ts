// Children run while the program goes on: with pipes, with limits, and with a channel of JSON lines.
import { exec, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

const text = async (stream: any): Promise<string> => (await stream.toArray()).join("");
const closing = (child: any): Promise<unknown> => new Promise((resolve) => child.on("close", (...how: unknown[]) => resolve(how)));

const upper = spawn("tr", ["a-z", "A-Z"]);
const count = spawn("wc", ["-c"], { stdio: [upper.stdout, "pipe", "ignore"] });
upper.stdin.end("x".repeat(1e6));
console.log((await text(count.stdout)).trim(), count.stdin, count.stderr);
upper.stdout.destroy();

const waiting = spawn("cat");
await once(waiting, "spawn");
console.log(waiting.kill("SIGINT"), await closing(waiting), waiting.killed, waiting.kill());

const missing = spawn("no-such-program", ["a"]);
missing.on("error", (error: any) => console.log(error.message, error.errno, error.path, error.spawnargs));
console.log(await closing(missing), missing.pid);

const run = promisify(exec);
const report = ({ message, code, killed, signal, stdout }: any): void => console.log({ message, code, killed, signal, stdout });
console.log(await run("echo $WORD; pwd >&2", { cwd: "/", env: { WORD: "hello" } }));
await run("echo out; echo bad >&2; exit 3").catch(report);
await run("exec sleep 60", { timeout: 1 }).catch(report);
await run("exec yes", { maxBuffer: 5 }).catch(report);
await promisify(execFile)("cat", { signal: AbortSignal.abort() }).catch(report);

const echo = spawn("sh", ["-c", "exec cat <&$NODE_CHANNEL_FD >&$NODE_CHANNEL_FD"], { stdio: ["ignore", "ignore", "ignore", "ipc"] });
const ended = closing(echo);
for (const message of [{ a: [1, "é\n"] }, "text"]) {
  echo.send(message);
  console.log((await once(echo, "message"))[0]);
}
echo.kill();
console.log(await ended, echo.connected);
echo.send("late", (error: any) => console.log(error.code));
