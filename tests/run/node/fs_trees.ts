// Copying, removing, listing and searching folders, with links and names that are not UTF-8 in them.
import fs from "node:fs";
import os from "node:os";

const dir = fs.realpathSync(fs.mkdtempSync(`${os.tmpdir()}/trees-`));
process.chdir(dir);
process.on("exit", () => fs.rmSync(dir, { recursive: true }));

async function attempt(label: string, work: () => unknown): Promise<void> {
  try {
    console.log(label, await work());
  } catch (error: any) {
    console.log(label, error.code, error.message.replaceAll(dir, "."));
  }
}
const modeOf = (path: string) => (fs.statSync(path).mode & 0o777).toString(8);
const recursive = true;

fs.mkdirSync("src/lib/deep", { recursive });
fs.mkdirSync("src/.cache");
for (const name of ["a.ts", "b.js", "lib/c.ts", "lib/c.test.ts", "lib/deep/d.ts", ".cache/e.ts"]) {
  fs.writeFileSync(`src/${name}`, name);
}
fs.symlinkSync("lib", "src/alias");
fs.chmodSync("src/lib", 0o750);
fs.utimesSync("src/a.ts", 1000, 2000.5);

console.log(fs.globSync("src/**/*.ts"));
console.log(fs.globSync(["src/*.{js,ts}", "src/lib/!(*.test).ts", "src/[a-b]*/"]).sort());
console.log(fs.globSync("**", { cwd: "src", exclude: ["lib/**", "*.js"] }));
console.log(fs.globSync("src/**/d.ts", { followSymlinks: true } as object).sort());
console.log(await Array.fromAsync(fs.promises.glob("src/**/*.ts", { exclude: (name) => name === "deep" })));

await attempt("copy", () => fs.promises.cp("src", "out", { recursive, preserveTimestamps: true }));
console.log(modeOf("out/lib"), fs.statSync("out/a.ts").mtimeMs, fs.readlinkSync("out/alias") === `${dir}/src/lib`);
fs.writeFileSync("out/a.ts", "edited");
await attempt("keep", () => fs.cpSync("src/a.ts", "out/a.ts", { force: false }));
await attempt("clash", () => fs.cpSync("src/a.ts", "out/a.ts", { force: false, errorOnExist: true }));
console.log(fs.readFileSync("out/a.ts", "utf8"));
await attempt("into itself", () => fs.cpSync("src", "src/lib/again", { recursive }));
await attempt("onto itself", () => fs.promises.cp("src/lib/c.ts", "src/alias/c.ts"));
await attempt("late filter", () => fs.cpSync("src", "never", { recursive, filter: (async () => true) as any }));
await attempt("bad switch", () => fs.cpSync("src", "never", { recursive: 1 as any }));
await attempt("folder", () => fs.rmSync("out"));
await attempt("bad retries", () => fs.promises.rm("out", { recursive, maxRetries: -1 }));
await attempt("remove", () => fs.promises.rm("out", { recursive }));
console.log(fs.readdirSync("."), fs.readdirSync("src/lib"));
await attempt("real path", () => fs.realpathSync("src/alias/none/file"));

const odd = Buffer.from("odd/\xff\xfe", "latin1");
fs.mkdirSync(odd, { recursive });
fs.writeFileSync(Buffer.concat([odd, Buffer.from("/\xe9", "latin1")]), "kept");
fs.cpSync("odd", "even", { recursive });
console.log(fs.readdirSync("even", { recursive, encoding: "hex" }), fs.readdirSync("even"));
fs.writeFileSync("lone-\udc80", "");
console.log(fs.existsSync("lone-\ufffd"), fs.existsSync(Buffer.from("lone-\x80", "latin1")));
fs.rmSync("odd", { recursive });

const folder = fs.opendirSync("src/lib", { recursive });
const pending = folder.read();
await attempt("busy", () => folder.readSync());
const names = [(await pending)!.name];
for await (const entry of folder) names.push(entry.name);
console.log(names.sort());

{
  using scratch = fs.mkdtempDisposableSync("scratch-");
  fs.writeFileSync(`${scratch.path}/file`, "");
}
console.log(fs.readdirSync("."));
