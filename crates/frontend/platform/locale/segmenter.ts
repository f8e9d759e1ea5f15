// https://tc39.es/ecma402/#segmenter-objects

import { Service } from "../internal/annex.ts";
import { choiceOption, optionsObject } from "../internal/options.ts";
import { installFormatter } from "./intl.ts";
import { readMatcher, resolveLocale } from "./negotiation.ts";
import { localeList } from "./tags.ts";

// Each takes a text's units, and gives the ends of its segments.
const graphemes = new Service<{ graphemes(units: Uint8Array): number[] }>("IcuGraphemes");
const words = new Service<{
  sentences(units: Uint8Array): number[];
  words(units: Uint8Array): [ends: number[], areWords: boolean[]];
}>("IcuWords");

/** A text that has been split. */
class Split {
  readonly input: string;
  readonly ends: number[];
  readonly #areWords: boolean[] | undefined;

  constructor(input: string, granularity: string) {
    const units = new Uint8Array($Bytes.encode(input, "utf16le"));
    this.input = input;
    if (input === "") this.ends = [];
    else if (granularity === "word") [this.ends, this.#areWords] = words.call("words", units);
    else this.ends = granularity === "sentence" ? words.call("sentences", units) : graphemes.call("graphemes", units);
  }

  segment(number: number): object {
    const index = number === 0 ? 0 : this.ends[number - 1];
    const segment = { segment: this.input.slice(index, this.ends[number]), index, input: this.input };
    return this.#areWords ? { ...segment, isWordLike: this.#areWords[number] } : segment;
  }
}

class SegmentIterator extends Iterator<object> {
  readonly #split: Split;
  #next = 0;

  constructor(split: Split) {
    super();
    this.#split = split;
  }

  next(): IteratorResult<object> {
    if (this.#next === this.#split.ends.length) return { value: undefined, done: true };
    return { value: this.#split.segment(this.#next++), done: false };
  }
}
Object.defineProperty(SegmentIterator.prototype, Symbol.toStringTag, {
  value: "Segmenter String Iterator",
  configurable: true,
});

class Segments {
  readonly #split: Split;

  constructor(split: Split) {
    this.#split = split;
  }

  containing(given: any): object | undefined {
    const { ends, input } = this.#split;
    const index = Math.trunc(+given) || 0;
    if (index < 0 || index >= input.length) return undefined;
    let low = 0;
    for (let high = ends.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (ends[middle] > index) high = middle;
      else low = middle + 1;
    }
    return this.#split.segment(low);
  }

  [Symbol.iterator](): SegmentIterator {
    return new SegmentIterator(this.#split);
  }
}
for (const { prototype } of [SegmentIterator, Segments]) Reflect.deleteProperty(prototype, "constructor");

class Segmenter {
  readonly #resolved: { locale: string; granularity: string };

  constructor(locales = undefined, given = undefined) {
    const requested = localeList(locales);
    const options = optionsObject(given);
    readMatcher(options);
    this.#resolved = {
      locale: resolveLocale(requested).shown,
      granularity: choiceOption(options, "granularity", "grapheme word sentence") ?? "grapheme",
    };
  }

  resolvedOptions(): object {
    return { ...this.#resolved };
  }

  segment(text: unknown): Segments {
    const { granularity } = this.#resolved;
    return new Segments(new Split(`${text}`, granularity));
  }
}
installFormatter(Segmenter);
