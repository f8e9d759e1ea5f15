//! Dates as text, in both directions.

use super::calendar::*;
use super::zone;

fn year_text(year: f64) -> String {
    if year < 0.0 { format!("-{:04}", -year) } else { format!("{year:04}") }
}

fn clock(time: f64) -> String {
    let [.., hour, minute, second, _] = fields_of(time);
    format!("{hour:02}:{minute:02}:{second:02}")
}

/// Dates are most often written in this form, so it fills in digits where the others use `format!`.
pub fn iso(time: f64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = fields_of(time).map(|field| field as i32);
    let (sign, year_width) = match year {
        ..0 => ("-", 6),
        0..10_000 => ("", 4),
        _ => ("+", 6),
    };
    let fields = [
        (year, year_width, '-'),
        (month + 1, 2, '-'),
        (day, 2, 'T'),
        (hour, 2, ':'),
        (minute, 2, ':'),
        (second, 2, '.'),
        (millisecond, 3, 'Z'),
    ];
    let mut text = String::with_capacity("+000000-00-00T00:00:00.000Z".len());
    text.push_str(sign);
    for (field, width, mark) in fields {
        let digits = [100_000, 10_000, 1000, 100, 10, 1].map(|place| b'0' + (field.unsigned_abs() / place % 10) as u8);
        text.extend(digits[digits.len() - width..].iter().map(|&digit| char::from(digit)));
        text.push(mark);
    }
    text
}

pub fn utc(time: f64) -> String {
    let [year, month, day, ..] = fields_of(time);
    format!("{}, {day:02} {} {} {} GMT", WEEKDAYS[weekday(time)], MONTHS[month as usize], year_text(year), clock(time))
}

pub fn local_date(time: f64) -> String {
    let [year, month, day, ..] = fields_of(to_local(time));
    format!("{} {} {day:02} {}", WEEKDAYS[weekday(to_local(time))], MONTHS[month as usize], year_text(year))
}

pub fn local_time(time: f64) -> String {
    let (offset, name) = zone::local_at(time);
    let sign = if offset < 0.0 { '-' } else { '+' };
    let minutes = offset.abs() as u32 / 60_000;
    let name = zone::long_name(&name, offset > 0.0)
        .unwrap_or_else(|| format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60));
    format!("{} GMT{sign}{:02}{:02} ({name})", clock(time + offset), minutes / 60, minutes % 60)
}

pub fn local(time: f64) -> String {
    format!("{} {}", local_date(time), local_time(time))
}

pub fn parse(text: &str) -> f64 {
    let parsed = Reader(text).iso().or_else(|| Reader(&text.to_ascii_lowercase()).loose());
    let is_valid = |[_, month, day, hour, minute, second, millisecond]: Fields| {
        let is_midnight = hour == 24.0 && minute + second + millisecond == 0.0;
        (0.0..12.0).contains(&month)
            && (1.0..=31.0).contains(&day)
            && (hour < 24.0 || is_midnight)
            && minute < 60.0
            && second < 60.0
    };
    match parsed.filter(|parsed| is_valid(parsed.0)) {
        Some((fields, Some(ahead))) => clip(time_of(fields) - ahead * 60_000.0),
        Some((fields, None)) => clip(from_local(time_of(fields))),
        None => f64::NAN,
    }
}

/// The fields, and the minutes by which their zone is ahead unless it is the local one.
type Parsed = (Fields, Option<f64>);

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|next| !wanted(next)).unwrap_or(self.0.len()));
        taken
    }

    fn skip(&mut self, marks: &str) -> Option<char> {
        let mark = self.0.chars().next().filter(|&next| marks.contains(next))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    fn digits(&mut self) -> &'a str {
        self.take(|next| next.is_ascii_digit())
    }

    fn number(&mut self, width: usize) -> Option<f64> {
        Some(self.digits()).filter(|digits| digits.len() == width)?.parse().ok()
    }

    /// The minutes, seconds and milliseconds after an hour and its colon.
    fn clock(&mut self, fields: &mut Fields) -> Option<()> {
        fields[4] = self.digits().parse().ok()?;
        if self.skip(":").is_some() {
            fields[5] = self.digits().parse().ok()?;
            if self.skip(".").is_some() {
                let digits = Some(self.digits()).filter(|digits| !digits.is_empty())?;
                fields[6] =
                    digits.bytes().zip([100.0, 10.0, 1.0]).map(|(digit, place)| f64::from(digit - b'0') * place).sum();
            }
        }
        Some(())
    }

    /// An offset after its sign.
    fn offset(&mut self, sign: char) -> Option<f64> {
        let digits = self.digits();
        let number: f64 = digits.parse().ok()?;
        let (hours, minutes) = match self.skip(":") {
            Some(_) => (number, self.number(2)?),
            None if digits.len() > 2 => ((number / 100.0).floor(), number % 100.0),
            None => (number, 0.0),
        };
        (hours < 24.0 && minutes < 60.0).then(|| (hours * 60.0 + minutes) * if sign == '-' { -1.0 } else { 1.0 })
    }

    /// The [standard format](https://tc39.es/ecma262/#sec-date-time-string-format).
    fn iso(&mut self) -> Option<Parsed> {
        let year = match self.skip("+-") {
            Some('-') => -self.number(6).filter(|&year| year != 0.0)?,
            sign => self.number(if sign.is_some() { 6 } else { 4 })?,
        };
        let mut fields = [year, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0];
        let mut ahead = Some(0.0);
        for field in &mut fields[1..3] {
            *field = self.skip("-").map_or(Some(1.0), |_| self.number(2))?;
        }
        fields[1] -= 1.0;
        if self.skip("Tt ").is_some() {
            fields[3] = self.number(2)?;
            self.skip(":").and_then(|_| self.clock(&mut fields))?;
            ahead = match self.skip("Zz+-") {
                Some(sign @ ('+' | '-')) => Some(self.offset(sign)?),
                mark => mark.map(|_| 0.0),
            };
        }
        self.0.is_empty().then_some((fields, ahead))
    }

    /// The other forms that Node takes, such as `Tue, 5 Mar 2024 10:00 GMT+1` and `3/5/2024`. The text is lower-case.
    fn loose(&mut self) -> Option<Parsed> {
        const ZONES: &str = "z 0 ut 0 utc 0 gmt 0 edt -4 est -5 cdt -5 cst -6 mdt -6 mst -7 pdt -7 pst -8";
        let mut fields = [0.0; 7];
        let mut numbers = Vec::<f64>::new();
        let mut month = None;
        let mut ahead = None;
        let mut has_clock = false;
        while let Some(next) = self.0.chars().next() {
            if next.is_ascii_digit() {
                let number = self.digits().parse().ok()?;
                match self.skip(":") {
                    Some(_) => (fields[3], has_clock) = (number, self.clock(&mut fields).map(|()| true)?),
                    None => numbers.push(number),
                }
            } else if next.is_alphabetic() {
                let word = self.take(char::is_alphabetic);
                let mut zones = ZONES.split(' ');
                match (
                    MONTHS.iter().position(|name| word.starts_with(&name.to_ascii_lowercase())),
                    zones.find(|&zone| zone == word),
                ) {
                    (Some(named), _) => month = Some(named as f64 + 1.0),
                    (_, Some(_)) => ahead = Some(zones.next()?.parse::<f64>().ok()? * 60.0),
                    _ if has_clock && fields[3] <= 12.0 && matches!(word, "am" | "pm") => {
                        fields[3] = fields[3] % 12.0 + if word == "pm" { 12.0 } else { 0.0 }
                    }
                    _ if numbers.is_empty() => {}
                    _ => return None,
                }
            } else if next == '(' {
                self.take(|next| next != ')');
            } else if let Some(sign) = self.skip("+-").filter(|_| has_clock || ahead.is_some()) {
                ahead = Some(self.offset(sign)?);
            } else if !"+-".contains(next) {
                self.0 = &self.0[next.len_utf8()..];
            }
        }
        let is_day = |number: f64| (1.0..=31.0).contains(&number);
        let (year, month, day) = match (month, &numbers[..]) {
            (Some(month), &[day]) if is_day(day) => (2001.0, month, day),
            (Some(month), &[year]) => (year, month, 1.0),
            (Some(month), &[day, year]) if is_day(day) => (year, month, day),
            (Some(month), &[year, day]) => (year, month, day),
            (None, &[month, ref rest @ ..]) if is_day(month) && rest.len() < 3 => {
                (*rest.get(1).unwrap_or(&2001.0), month, *rest.first().unwrap_or(&1.0))
            }
            (None, &[year, ref rest @ ..]) if rest.len() < 3 => {
                (year, *rest.first().unwrap_or(&1.0), *rest.get(1).unwrap_or(&1.0))
            }
            _ => return None,
        };
        let century = if year < 50.0 {
            2000.0
        } else if year < 100.0 {
            1900.0
        } else {
            0.0
        };
        fields[..3].copy_from_slice(&[year + century, month - 1.0, day]);
        Some((fields, ahead))
    }
}
