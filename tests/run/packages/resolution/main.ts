// Packages are found by their manifests, and the two module systems load each other.
import { createRequire } from "node:module";
import { own } from "#own";
import { kind } from "dual";
import { part } from "dual/parts/first";
import legacy from "@old/legacy";

const require = createRequire(import.meta.url);
console.log(own, kind, part, require("dual").kind, legacy);
for (const load of [() => require("dual/hidden.js"), () => require("absent")]) {
  try {
    load();
  } catch (error) {
    console.log(error instanceof Error);
  }
}
