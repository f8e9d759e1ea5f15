const words = ["Zebra", "äpfel", "apple", "Apple", "item10", "item9", "öl"];
for (const [locale, options] of [["en", {}], ["sv", {}], ["de", { numeric: true, caseFirst: "upper" }]] as const) {
  console.log(words.toSorted(new Intl.Collator(locale, options).compare).join(" "));
}
console.log("a".localeCompare("Á", "en", { sensitivity: "base" }), "ä".localeCompare("z", "sv"), "a".localeCompare("B"));
console.log("TITLE".toLocaleLowerCase("tr"), "title".toLocaleUpperCase("tr"));

console.log(new Intl.ListFormat("en").format(["a", "b", "c"]), new Intl.ListFormat("es", { type: "disjunction" }).format(["siete", "ocho"]));
console.log(new Intl.ListFormat("de").formatToParts(["x", "y"]));

console.log([...new Intl.Segmenter().segment("e\u0301👨‍👩‍👧!")].map(({ segment, index }) => `${index}:${segment}`));
console.log([...new Intl.Segmenter("en", { granularity: "word" }).segment("Can't stop, 3.5")].map((it) => [it.segment, it.isWordLike]));
console.log(new Intl.Segmenter("en", { granularity: "sentence" }).segment("One. Two? Three").containing(6));

const name = (locale: string, type: any, code: string) => new Intl.DisplayNames(locale, { type }).of(code);
console.log(name("en", "region", "DE"), name("fr", "language", "en-GB"), name("en", "script", "Latn"), name("en", "currency", "EUR"));

console.log(Intl.getCanonicalLocales(["EN-us", "zh-hant-tw", "iw", "de-u-nu-latn-ca-gregory"]));
const locale = new Intl.Locale("zh-TW", { hourCycle: "h23" });
console.log(`${locale}`, `${locale.maximize()}`, locale.region, locale.hourCycle);
console.log(Intl.NumberFormat.supportedLocalesOf(["de-AT", "xx", "fr"]));
try {
  Intl.getCanonicalLocales("en_US");
} catch (error: any) {
  console.log(error.name);
}
