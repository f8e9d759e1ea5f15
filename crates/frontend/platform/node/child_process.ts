export { ChildProcess } from "../children/child.ts";
export { exec, execFile } from "../children/collecting.ts";
export { fork, spawn } from "../children/spawning.ts";
export { execFileSync, execSync, spawnSync } from "../children/synchronous.ts";
