// Paths of Windows.

import { checkString } from "../internal/checks.ts";
import { partsOf, simplify, stepsBetween } from "./common.ts";

export const sep = "\\";
export const delimiter = ";";

const SEPARATORS = /[\\/]+/;
const ROOT = /^(?:([a-z]:)|[\\/]{2}([^\\/]+)[\\/]+([^\\/]+))?([\\/]?)/i;

function split(path: string): { device: string; isRooted: boolean; rest: string } {
  const [root, drive = "", server, share, separator] = ROOT.exec(checkString(path, "path"))!;
  const device = server ? `\\\\${server}\\${share}` : drive;
  return { device, isRooted: Boolean(server || separator), rest: path.slice(root.length) };
}

export const { basename, dirname, extname, parse, format } = partsOf("\\/", (path) => ROOT.exec(path)![0].length);

export const isAbsolute = (path: string): boolean => split(path).isRooted;

export function normalize(path: string): string {
  const { device, isRooted, rest } = split(path);
  const tail = simplify(rest.split(SEPARATORS), isRooted).join(sep) || (isRooted ? "" : ".");
  return device + (isRooted ? sep : "") + tail + (tail && /[\\/]$/.test(path) ? sep : "");
}

export function join(...paths: string[]): string {
  return normalize(paths.filter((path) => checkString(path, "path") !== "").join(sep));
}

export function resolve(...paths: string[]): string {
  let [drive, names, isDone]: [string, string[], boolean] = ["", [], false];
  for (const { device, isRooted, rest } of [process.cwd(), ...paths].map(split).reverse()) {
    if (device && drive && device.toLowerCase() !== drive.toLowerCase()) continue;
    drive ||= device;
    if (!isDone) names = [...rest.split(SEPARATORS), ...names];
    isDone ||= isRooted;
  }
  return drive + sep + simplify(names, true).join(sep);
}

export function relative(from: string, to: string): string {
  const [start, end] = [from, to].map((path) => split(resolve(path)));
  if (start.device.toLowerCase() !== end.device.toLowerCase()) return resolve(to);
  const names = (rest: string): string[] => rest.split(sep).filter(Boolean);
  return stepsBetween(names(start.rest), names(end.rest), (name) => name.toLowerCase()).join(sep);
}

export function toNamespacedPath(path: string): string {
  const whole = resolve(path);
  return /^[a-z]:/i.test(whole) ? `\\\\?\\${whole}` : /^\\\\[^?.]/.test(whole) ? `\\\\?\\UNC${whole.slice(1)}` : path;
}
