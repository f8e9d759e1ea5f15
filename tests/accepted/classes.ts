// Mixins, merged declarations and initialisation.

type Constructor<T = {}> = new (...parts: any[]) => T;

function Stamped<Base extends Constructor>(base: Base) {
  return class extends base {
    stamp = 0;
  };
}

function Counted<Base extends Constructor>(base: Base): Constructor<{ count: number }> & Base {
  class WithCount extends base {
    count = 0;
  }
  return WithCount;
}

class Note {
  static kind = "note";
  "quoted field": string;
  constructor(public text: string) {
    this["quoted field"] = text;
  }
  describe?(): string;
}

const Full = Counted(Stamped(Note));
const full = new Full("text");
export const total: number = full.stamp + full.count + full.text.length + Full.kind.length;

export class Memo extends Note {
  describe(): string {
    return (super.describe && super.describe()) || "memo";
  }
}

interface Settings {
  verbose: boolean;
}
const Settings = { verbose: false };
export default Settings;

export function pad(text: string, width: number = 8): string {
  return text.padEnd(width);
}
