const { Duration, Instant, PlainDate, PlainTime, PlainYearMonth, ZonedDateTime, Now } = (globalThis as any).Temporal;

const date = PlainDate.from("2024-01-31");
console.log(`${date.add({ months: 1 })}`, date.dayOfWeek, date.inLeapYear, `${date.until("2025-03-01", { largestUnit: "year" })}`);
console.log(date.withCalendar("hebrew").monthCode, `${date.with({ day: 5 }).toPlainDateTime("12:30")}`, JSON.stringify({ date }));

const before = ZonedDateTime.from("2024-03-10T01:30[America/New_York]");
console.log(`${before.add({ hours: 1 })}`, before.hoursInDay, before.epochNanoseconds, `${before.getTimeZoneTransition("next")}`);
console.log(`${Instant.fromEpochMilliseconds(1e12).toZonedDateTimeISO("Asia/Tokyo")}`, `${(new Date(0) as any).toTemporalInstant()}`);

const duration = Duration.from({ minutes: 150, seconds: 30 });
console.log(`${duration.round({ largestUnit: "hour", smallestUnit: "minute" })}`, duration.total("hours"), `${duration.negated()}`);
console.log(PlainTime.compare("10:00", "09:59"), PlainYearMonth.from("2023-02").daysInMonth, Now.instant().epochMilliseconds > 1e12);
console.log(date, date.toLocaleString("en-US"), date.toLocaleString("de", { dateStyle: "long" }));

for (const attempt of [() => PlainDate.from("2024-02-30"), () => new PlainDate(2024, 13, 1), () => date.add({}), () => +date, () => structuredClone(date)]) {
  try {
    attempt();
  } catch (error: any) {
    console.log(error.name);
  }
}
