// The corners of `URL`, `URLPattern`, the older functions of `node:url`, `querystring`, and paths as patterns.
import path from "node:path";
import querystring from "node:querystring";
import url from "node:url";

function show(work: () => unknown): void {
  try {
    console.log(work());
  } catch (error: any) {
    console.log(error.name, error.code);
  }
}

for (const [text, base] of [
  ["///example.org/a", "http://base/"],
  ["file:////share/a/../b"],
  ["/", "file://host/C:/a"],
  ["data:text  ?query"],
  ["HTTP://u:p:w@0x7f.1:80/%2e%2E/^ é?'#`"],
  ["ws://[::0:1]:81\\a"],
  ["x://É/./a"],
  ["http://a b/"],
  ["#only", "mailto:me?x"],
]) {
  show(() => new URL(text, base).href);
}
const changed = new URL("x:/a?b=1");
changed.pathname = "//host";
changed.searchParams.append("c d", "é~");
console.log(changed.href, changed.host, new URL("blob:https://a.b:443/id").origin);
console.log(changed.searchParams.keys());
show(() => (changed.searchParams as any).get());

const route = new URLPattern("http{s}?://*.example.com/books/:id(\\d+)/:rest*");
console.log(route.protocol, route.hostname, route.pathname, route.search, route.hasRegExpGroups);
const { groups } = route.exec("https://shop.example.com/books/12/a/b?x#y")!.pathname;
console.log(groups.id, groups.rest, route.test("https://shop.example.com/books/new"));
console.log(new URLPattern("./:file.txt", "https://a.b/c/d", { ignoreCase: true }).test("/c/X.TXT", "https://a.b"));
show(() => new URLPattern({ pathname: "/:a/:a" }));

console.log({ ...url.parse("HTTP://me%40x@Hôst.com:8/a b\\c?d=1&d=2#e", true) });
show(() => url.parse("https://host:name/"));
console.log(url.resolve("a/b/c", "../../../d"), url.resolve("http://u@a/b?c", "//e"), url.resolve("mailto:a@b", "c@d"));
console.log(url.format({ protocol: "http", hostname: "::1", port: 1, pathname: "a?", query: { b: [1, 2] } }));
console.log(url.urlToHttpOptions(new URL("http://a%20b@[::1]:2/c?d")));
console.log(url.pathToFileURL("\\\\server\\share\\a#b", { windows: true }).href);
console.log(url.fileURLToPathBuffer("file:///a%FF"), url.domainToUnicode("xn--9ca.com"));

console.log(querystring.parse("a=1&&a=2&b&c=%zz+%41", undefined, undefined, { maxKeys: 5 }));
console.log(querystring.stringify({ a: [1, NaN], "b c": "é", d: [] }, ";", ":"));

const patterns = ["src/**", "**/*.@(ts|js)", "src/*", "src/{a..c}/[[:alpha:]][!a].ts", "**/.*"];
console.log(patterns.map((pattern) => path.matchesGlob("src/b/éx.ts", pattern)));
console.log(path.win32.normalize("a/../C:/b"), path.win32.join("/", "/a/b"), path.win32.resolve("\\\\.\\pipe", "..", "x"));
