// Makes the table of the facts that ICU4X leaves out of CLDR, by asking an engine that has all of it:
//
//     node crates/frontend/cldr-supplement.ts > crates/frontend/platform/locale/supplement/table.ts

const SAMPLE = new Date(Date.UTC(2024, 2, 9, 5, 4, 3));
const PLAIN = { timeZone: "UTC", calendar: "gregory", numberingSystem: "latn" };
const LETTERS: Record<string, string> = { "2024": "y", "24": "yy", "03": "MM", "3": "M", "09": "dd", "9": "d" };

const written = (tag: string, options: object) => SAMPLE.toLocaleString(tag, { ...PLAIN, ...options });

/** The pattern that the sample has been written by. It is empty if that cannot be told, as when the month has a name. */
const numericDate = (set: string, style?: object) => (tag: string) => {
  const fields = { Y: "year", M: "month", D: "day", E: "weekday" };
  const asked = Object.entries(fields).filter(([letter]) => set.includes(letter));
  const options =
    style ?? Object.fromEntries(asked.map(([letter, name]) => [name, letter === "E" ? "short" : "numeric"]));
  const text = written(tag, options).replace(written(tag, { weekday: "short" }), "\0");
  const quoted = text.replace(/[a-z]+/gi, "'$&'");
  const pattern = quoted.replace(/\d+/g, (digits) => LETTERS[digits] ?? "").replace("\0", "E");
  const bare = pattern.replace(/'.*?'/g, "").toUpperCase();
  return [...set].every((letter) => bare.includes(letter)) ? pattern : "";
};

const hour = (options: object) => (tag: string) =>
  written(tag, { ...options, hourCycle: "h23" }).includes("05") ? "HH" : "H";

const symbol = (type: string, number: number, options: object) => (tag: string) =>
  new Intl.NumberFormat(tag, options).formatToParts(number).find((part) => part.type === type)!.value;

const speed = (unitDisplay: "short" | "narrow") => (tag: string) => {
  const options = { style: "unit", unit: "kilometer-per-hour", unitDisplay, numberingSystem: "latn" } as const;
  return (50).toLocaleString(tag, options).replace("50", "{0}");
};

const showsCode = (tag: string, currency: string) =>
  symbol("currency", 1, { style: "currency", currency })(tag) === currency;
const WITH_SYMBOLS = Intl.supportedValuesOf("currency").filter((currency) => !showsCode("en", currency));

const FACTS: Record<string, (tag: string) => string> = {
  ...Object.fromEntries(["YMD", "MD", "YM", "YMDE", "MDE"].map((set) => [set, numericDate(set)])),
  dateStyle: numericDate("YMD", { dateStyle: "short" }),
  // ICU4X has no entry for a symbol that is the currency's code, and so finds that of a more general locale.
  currenciesAsCodes: (tag) => WITH_SYMBOLS.filter((currency) => showsCode(tag, currency)).join(" "),
  minute: hour({ hour: "numeric", minute: "numeric" }),
  second: hour({ hour: "numeric", minute: "numeric", second: "numeric" }),
  timeStyle: hour({ timeStyle: "medium" }),
  nan: symbol("nan", Number.NaN, {}),
  exponent: symbol("exponentSeparator", 10, { notation: "scientific", numberingSystem: "latn" }),
  "short kilometer-per-hour": speed("short"),
  "narrow kilometer-per-hour": speed("narrow"),
};

const alphabet = [..."abcdefghijklmnopqrstuvwxyz"];
const pairs = alphabet.flatMap((first) => alphabet.map((second) => first + second));
const isOwn = (tag: string) => new Intl.NumberFormat(tag).resolvedOptions().locale === tag;
const languages = [...pairs, "fil", "yue"].filter(isOwn);
const regions = [...pairs.map((pair) => pair.toUpperCase()), "419", "Hant", "Latn", "Cyrl"];
const variants = languages.flatMap((language) => regions.map((region) => `${language}-${region}`)).filter(isOwn);

/** The locales that have each value. One is left out if it has that of its language, and a language if it has the commonest. */
function grouped(valueIn: (tag: string) => string): Record<string, string> {
  const [[commonest]] = [...Map.groupBy(languages, valueIn)].sort((a, b) => b[1].length - a[1].length);
  const listed = [
    ...languages.filter((tag) => valueIn(tag) !== commonest),
    ...variants.filter((tag) => valueIn(tag) !== valueIn(tag.split("-")[0])),
    "und",
  ];
  const groups = Map.groupBy(listed, (tag) => (tag === "und" ? commonest : valueIn(tag)));
  return Object.fromEntries([...groups].map(([value, tags]) => [value, tags.join(" ")]));
}

const table = Object.fromEntries(Object.entries(FACTS).map(([name, valueIn]) => [name, grouped(valueIn)]));
console.log(`// Made by \`crates/frontend/cldr-supplement.ts\`, from the data of the Unicode Consortium's CLDR.

/** For each fact, the locales that have each value. */
export const FACTS: Record<string, Record<string, string>> = ${JSON.stringify(table, null, 2)};`);
