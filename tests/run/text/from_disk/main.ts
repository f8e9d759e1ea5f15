// Modules that do not exist until the program runs. They share the modules that it has.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { pathToFileURL } from "node:url";
import { bump, count } from "./state.ts";

const folder = mkdtempSync(`${tmpdir()}/from-disk-`);
const require = createRequire(`${folder}/`);
const write = (name: string, text: string) => writeFileSync(`${folder}/${name}`, text);
const load = (name: string) => import(pathToFileURL(folder) + name);
const failure = (error: any) => error.code ?? error.name;
try {
  mkdirSync(`${folder}/node_modules/plugin`, { recursive: true });
  write("node_modules/plugin/package.json", '{ "exports": { "./sub": "./inner.js" } }');
  write("node_modules/plugin/inner.js", "exports.sep = require('path').sep; exports.events = typeof require('events');");
  write(
    "config.mts",
    `import { bump, count } from ${JSON.stringify(`${import.meta.dirname}/state.ts`)};
     import { rmSync } from "node:fs";
     import { sep, events } from "plugin/sub";
     export const seen = (): number => count;
     export default [bump(), sep, events, await 1];
     export { rmSync };`,
  );
  bump();
  const config = await load("/config.mts");
  bump();
  console.log(config.default, config.seen(), count, config.rmSync === rmSync, config === (await load("/config.mts")));
  console.log((await load("/config.mts?again")).default[0]);

  write("settings.cjs", "module.exports = 1");
  const name = `./${"settings.cjs".toLowerCase()}`;
  console.log(require(name));
  write("settings.cjs", "module.exports = 2");
  console.log(require(name));
  delete require.cache[require.resolve(name)];
  console.log(require(name));

  write("broken.mjs", "export const = 1");
  write("throws.mjs", "throw new RangeError()");
  write("lacks.mjs", "import './missing.mjs'");
  for (const bad of ["/broken.mjs", "/throws.mjs", "/missing.mjs", "/lacks.mjs"]) console.log(await load(bad).catch(failure));
} finally {
  rmSync(folder, { recursive: true });
}
