// Scripts that run in the program's own context. There is no other.
import { checkArray, checkInt32, checkObject, checkString } from "../internal/checks.ts";
import { unsupported } from "../internal/errors.ts";

const UNSUPPORTED_OPTIONS = ["timeout", "breakOnSigint", "parsingContext"];

export const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

/** A string stands for the name of the file. */
function readOptions(given: unknown): Record<string, any> {
  const options = typeof given === "string" ? { filename: given } : checkObject(given, "options");
  const refused = UNSUPPORTED_OPTIONS.find((name) => (options as Record<string, unknown>)[name]);
  if (refused) throw unsupported(`The option \`${refused}\` of \`node:vm\``);
  return options;
}

/** The blank lines and spaces that move a text to where its options say that it starts. */
function margin({ lineOffset = 0, columnOffset = 0 }: Record<string, any>, linesBefore = 0): string {
  const lines = checkInt32(lineOffset, "options.lineOffset") - linesBefore;
  return "\n".repeat(Math.max(lines, 0)) + " ".repeat(Math.max(checkInt32(columnOffset, "options.columnOffset"), 0));
}

export class Script {
  #text: string;
  #file: string;

  constructor(code: unknown, given: unknown = {}) {
    const options = readOptions(given);
    this.#file = checkString(options.filename ?? "evalmachine.<anonymous>", "options.filename");
    this.#text = margin(options) + `${code}`.replace(/^#!/, "//");
    $TextCompiler.check(this.#text, this.#file);
  }

  runInThisContext(options: unknown = {}): any {
    readOptions(checkObject(options, "options"));
    return $TextCompiler.run(this.#text, this.#file);
  }

  runInContext(): never {
    throw unsupported("`Script.runInContext`");
  }

  runInNewContext(): never {
    throw unsupported("`Script.runInNewContext`");
  }
}

export function createScript(code: unknown, options?: unknown): Script {
  return new Script(code, options);
}

export function runInThisContext(code: unknown, options?: unknown): any {
  return new Script(code, options).runInThisContext();
}

export function compileFunction(code: unknown, parameters: unknown = [], given: unknown = {}): Callback {
  const body = checkString(code, "code").replace(/^#!/, "//");
  const names = checkArray(parameters, "params").map((name, index) => checkString(name, `params[${index}]`));
  const options = readOptions(checkObject(given, "options"));
  const extensions = checkArray(options.contextExtensions ?? [], "options.contextExtensions");
  const scopes = extensions.map((extension, index) => {
    checkObject(extension, `options.contextExtensions[${index}]`);
    return `with (this[${index}]) `;
  });
  // This throws unless the parameters and the body are each whole.
  new Function(...names, body);
  const text = `(function () { ${scopes.join("")}return function (${names.join(", ")}) {\n${margin(options, 1)}${body}\n}; })`;
  return $TextCompiler.run(text, checkString(options.filename ?? "", "options.filename")).call(extensions);
}

export function isContext(object: unknown): boolean {
  checkObject(object, "object");
  return false;
}
