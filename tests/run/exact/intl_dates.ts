const moment = new Date(Date.UTC(2024, 2, 9, 5, 4, 3, 21));
const forms: any[] = [
  {},
  { dateStyle: "full" },
  { dateStyle: "medium", timeStyle: "short" },
  { timeStyle: "long" },
  { year: "numeric", month: "long", day: "numeric", weekday: "long" },
  { year: "2-digit", month: "2-digit", day: "2-digit" },
  { month: "long" },
  { month: "short", day: "numeric" },
  { year: "numeric", month: "long" },
  { hour: "numeric", minute: "2-digit" },
  { hour: "2-digit", minute: "2-digit", second: "2-digit", hour12: false },
];
for (const locale of ["en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "ja-JP", "zh-CN", "ru-RU"]) {
  const texts = forms.map((form) => new Intl.DateTimeFormat(locale, { ...form, timeZone: "UTC" }).format(moment));
  console.log(locale, [...texts, moment.toLocaleString(locale, { timeZone: "Asia/Kolkata" })].join(" | "));
}
for (const timeZoneName of ["short", "long", "shortOffset", "longOffset", "longGeneric"] as const) {
  console.log(moment.toLocaleTimeString("en-US", { timeZone: "America/New_York", timeZoneName }));
}
const format = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "europe/paris" });
console.log(format.formatToParts(moment), format.resolvedOptions());
console.log(format.formatRange(moment, new Date(moment.getTime() + 3 * 864e5)));
console.log(moment.toLocaleDateString("en-US-u-ca-buddhist", { timeZone: "UTC" }));

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
console.log(relative.format(-1, "day"), relative.format(3, "weeks"), new Intl.RelativeTimeFormat("de").format(-2, "hour"));
console.log(new (Intl as any).DurationFormat("en", { style: "long" }).format({ hours: 1, minutes: 30 }));
try {
  new Intl.DateTimeFormat("en", { timeZone: "Mars/Olympus" });
} catch (error: any) {
  console.log(error.name, error.message);
}
