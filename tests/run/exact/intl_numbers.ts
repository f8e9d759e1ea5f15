const show = (locale: string, options: any, ...values: (number | bigint)[]) =>
  console.log(locale, JSON.stringify(options), values.map((it) => new Intl.NumberFormat(locale, options).format(it)));

for (const locale of ["en-US", "de-DE", "fr-FR", "en-IN", "ja-JP", "ar-EG", "es-ES", "pt-BR"]) {
  show(locale, {}, 1234, -1234567.891, Number.NaN, -Infinity, 10n ** 21n);
  show(locale, { style: "currency", currency: "EUR" }, 1234.5, -0.005);
  show(locale, { style: "currency", currency: "JPY", currencyDisplay: "code" }, 1234.5);
  show(locale, { style: "percent", maximumFractionDigits: 1 }, 0.2567, -12.5);
  show(locale, { notation: "compact" }, 999, 1234, 15500000);
  show(locale, { notation: "compact", compactDisplay: "long" }, 1000, 2500000);
}
show("en", { style: "currency", currency: "USD", currencySign: "accounting" }, -5);
show("en", { style: "currency", currency: "USD", currencyDisplay: "name" }, 1, 2.5);
show("en", { style: "unit", unit: "kilometer-per-hour" }, 50);
show("en", { style: "unit", unit: "megabyte", unitDisplay: "long" }, 1, 16);
show("de", { style: "unit", unit: "liter", unitDisplay: "long" }, 1, 16);
show("en", { notation: "scientific" }, 123456, 0.00012);
show("en", { notation: "engineering", signDisplay: "exceptZero" }, 123456, 0);
show("en", { maximumSignificantDigits: 2, roundingMode: "floor" }, 1299, -0.0123);
show("en", { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }, 1.024, 1.025);
show("en", { minimumIntegerDigits: 3, useGrouping: false }, 7, 12345);
show("en-u-nu-deva", {}, 1234.5);
console.log(new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }).formatToParts(-1234.5));
console.log(new Intl.NumberFormat("en", { style: "percent" }).resolvedOptions());
console.log((1234.5).toLocaleString("de"), (10n ** 6n).toLocaleString("fr"), [1000, 2000].toLocaleString("en"));

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
console.log([1, 2, 3, 4, 11, 22].map((it) => ordinals.select(it)));
console.log([0, 1, 2, 5, 1.5].map((it) => new Intl.PluralRules("ru").select(it)));
for (const options of [{ style: "currency" }, { maximumFractionDigits: 101 }, { notation: "tiny" }]) {
  try {
    new Intl.NumberFormat("en", options as any);
  } catch (error: any) {
    console.log(error.name);
  }
}
