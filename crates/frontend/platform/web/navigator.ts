// https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object

import { webInterface } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";

/** The only locale that `Intl` has. */
const LANGUAGES: readonly string[] = Object.freeze(["en-US"]);

export class Navigator {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  get hardwareConcurrency(): number {
    return $System.parallelism();
  }

  get language(): string {
    return LANGUAGES[0];
  }

  get languages(): readonly string[] {
    return LANGUAGES;
  }

  get userAgent(): string {
    return `Node.js/${parseInt(process.versions.node, 10)}`;
  }

  get platform(): string {
    const [system, , , , machine] = $System.uname();
    return `${system} ${machine}`;
  }
}
webInterface(Navigator);

export const navigator: Navigator = Object.create(Navigator.prototype);
