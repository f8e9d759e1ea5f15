//! [Date](https://tc39.es/ecma262/#sec-date-objects).

mod calendar;
mod text;
pub mod zone;

use calendar::{clip, fields_of, from_local, time_of, to_local};

use super::prelude::*;
use crate::vm::ops::Hint;

pub struct Date(pub Cell<f64>);

trace_fields!(unsafe Date);

impl Payload for Date {}

/// Each field of a date has a getter and a setter in local time, and the same two in UTC.
macro_rules! methods {
    ($($name:literal $field:literal $count:literal,)* ; $($other:expr,)*) => {&[
        $(
            Method::new(concat!("get", $name), 0, |cx, call| read(cx, call, |time| fields_of(to_local(time))[$field])),
            Method::new(concat!("set", $name), $count, |cx, call| set(cx, call, $field..$field + $count, true)),
            Method::new(concat!("getUTC", $name), 0, |cx, call| read(cx, call, |time| fields_of(time)[$field])),
            Method::new(concat!("setUTC", $name), $count, |cx, call| set(cx, call, $field..$field + $count, false)),
        )*
        $($other,)*
    ]};
}

pub static DATE: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-date
    constructor: Some(Method::constructor("Date", 7, construct)),
    statics: &[
        // https://tc39.es/ecma262/#sec-date.now
        Method::new("now", 0, |_, _| Ok(now().into())),
        // https://tc39.es/ecma262/#sec-date.parse
        Method::new("parse", 1, |cx, call| Ok(text::parse(&call.argument(0).to_text(cx)?).into())),
        // https://tc39.es/ecma262/#sec-date.utc
        Method::new("UTC", 7, |cx, call| Ok(clip(from_arguments(cx, call)?).into())),
    ],
    methods: methods! {
        // https://tc39.es/ecma262/#sec-date.prototype.getfullyear
        // https://tc39.es/ecma262/#sec-date.prototype.setfullyear
        "FullYear" 0 3,
        // https://tc39.es/ecma262/#sec-date.prototype.getmonth
        // https://tc39.es/ecma262/#sec-date.prototype.setmonth
        "Month" 1 2,
        // https://tc39.es/ecma262/#sec-date.prototype.getdate
        // https://tc39.es/ecma262/#sec-date.prototype.setdate
        "Date" 2 1,
        // https://tc39.es/ecma262/#sec-date.prototype.gethours
        // https://tc39.es/ecma262/#sec-date.prototype.sethours
        "Hours" 3 4,
        // https://tc39.es/ecma262/#sec-date.prototype.getminutes
        // https://tc39.es/ecma262/#sec-date.prototype.setminutes
        "Minutes" 4 3,
        // https://tc39.es/ecma262/#sec-date.prototype.getseconds
        // https://tc39.es/ecma262/#sec-date.prototype.setseconds
        "Seconds" 5 2,
        // https://tc39.es/ecma262/#sec-date.prototype.getmilliseconds
        // https://tc39.es/ecma262/#sec-date.prototype.setmilliseconds
        "Milliseconds" 6 1,
        ;
        // https://tc39.es/ecma262/#sec-date.prototype.getday
        Method::new("getDay", 0, |cx, call| read(cx, call, |time| calendar::weekday(to_local(time)) as f64)),
        // https://tc39.es/ecma262/#sec-date.prototype.getutcday
        Method::new("getUTCDay", 0, |cx, call| read(cx, call, |time| calendar::weekday(time) as f64)),
        // https://tc39.es/ecma262/#sec-date.prototype.gettime
        Method::new("getTime", 0, |cx, call| read(cx, call, |time| time)),
        // https://tc39.es/ecma262/#sec-date.prototype.valueof
        Method::new("valueOf", 0, |cx, call| read(cx, call, |time| time)),
        // https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset
        Method::new("getTimezoneOffset", 0, |cx, call| read(cx, call, |time| (time - to_local(time)) / 60_000.0)),
        // https://tc39.es/ecma262/#sec-date.prototype.settime
        Method::new("setTime", 1, |cx, call| Ok(call.receiver::<Date>(cx)?.1.store(call.argument(0).to_number(cx)?))),
        // https://tc39.es/ecma262/#sec-date.prototype.tostring
        Method::new("toString", 0, |cx, call| show(cx, call, text::local)),
        // https://tc39.es/ecma262/#sec-date.prototype.todatestring
        Method::new("toDateString", 0, |cx, call| show(cx, call, text::local_date)),
        // https://tc39.es/ecma262/#sec-date.prototype.totimestring
        Method::new("toTimeString", 0, |cx, call| show(cx, call, text::local_time)),
        // https://tc39.es/ecma262/#sec-date.prototype.toutcstring
        Method::new("toUTCString", 0, |cx, call| show(cx, call, text::utc)),
        // https://tc39.es/ecma262/#sec-date.prototype.tolocaledatestring
        Method::new("toLocaleDateString", 0, |cx, call| localized(cx, call, "date")),
        // https://tc39.es/ecma262/#sec-date.prototype.tolocaletimestring
        Method::new("toLocaleTimeString", 0, |cx, call| localized(cx, call, "time")),
        // https://tc39.es/ecma262/#sec-date.prototype.tolocalestring
        Method::new("toLocaleString", 0, |cx, call| localized(cx, call, "both")),
        // https://tc39.es/proposal-temporal/#sec-date.prototype.totemporalinstant
        Method::new("toTemporalInstant", 0, |cx, call| {
            let time = call.receiver::<Date>(cx)?.1.0.get();
            super::self_hosted::call(cx, "Date.toTemporalInstant", Value::UNDEFINED, &[time.into()])
        }),
        // https://tc39.es/ecma262/#sec-date.prototype.getyear
        Method::new("getYear", 0, |cx, call| read(cx, call, |time| fields_of(to_local(time))[0] - 1900.0)),
        // https://tc39.es/ecma262/#sec-date.prototype.setyear
        Method::new("setYear", 1, |cx, call| {
            let year = call.receiver::<Date>(cx).and_then(|_| call.argument(0).to_number(cx))?.trunc();
            let year = year + if (0.0..100.0).contains(&year) { 1900.0 } else { 0.0 };
            set(cx, &Call { arguments: &[year.into()], ..*call }, 0..1, true)
        }),
        // https://tc39.es/ecma262/#sec-date.prototype.toisostring
        Method::new("toISOString", 0, |cx, call| match call.receiver::<Date>(cx)?.1.iso() {
            Some(text) => Ok(cx.string(&text)),
            None => Err(cx.range_error("Invalid time value")),
        }),
        // https://tc39.es/ecma262/#sec-date.prototype.tojson
        Method::new("toJSON", 1, to_json),
        // https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%
        Method::new("[Symbol.toPrimitive]", 1, to_primitive),
    },
    finish: |cx, made| {
        cx.alias(made.prototype, "toGMTString", "toUTCString");
        made.prototype.ordinary_define(
            cx,
            cx.symbols.to_primitive,
            Descriptor { writable: Some(false), ..Descriptor::default() },
        );
    },
    ..Definition::EMPTY
};

impl Date {
    pub fn iso(&self) -> Option<String> {
        Some(self.0.get()).filter(|time| !time.is_nan()).map(text::iso)
    }

    fn store(&self, time: f64) -> Value {
        self.0.set(clip(time));
        self.0.get().into()
    }
}

fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0.0, |elapsed| elapsed.as_millis() as f64)
}

fn from_arguments(cx: &mut Context, call: &Call) -> Completion<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, argument) in fields.iter_mut().zip(call.arguments) {
        *field = argument.to_number(cx)?.trunc();
    }
    fields[0] += if (0.0..100.0).contains(&fields[0]) { 1900.0 } else { 0.0 };
    Ok(time_of(fields))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let time = match *call.arguments {
        _ if call.new_target.is_undefined() => return Ok(cx.string(&text::local(now()))),
        [] => now(),
        [only] if let Some((_, date)) = only.with_payload::<Date>() => date.0.get(),
        [only] => match only.to_primitive(cx, Hint::Default)? {
            text if text.as_string().is_some() => text::parse(&text.to_text(cx)?),
            other => other.to_number(cx)?,
        },
        _ => from_local(from_arguments(cx, call)?),
    };
    let prototype = cx.constructed_prototype(call, Builtin::Date)?;
    Ok(Object::with_payload(cx, prototype, Date(Cell::new(clip(time)))).into())
}

fn read(cx: &mut Context, call: &Call, part: fn(f64) -> f64) -> Completion {
    let time = call.receiver::<Date>(cx)?.1.0.get();
    Ok(if time.is_nan() { time } else { part(time) }.into())
}

fn show(cx: &mut Context, call: &Call, form: fn(f64) -> String) -> Completion {
    let time = call.receiver::<Date>(cx)?.1.0.get();
    Ok(cx.string(&if time.is_nan() { "Invalid Date".into() } else { form(time) }))
}

fn localized(cx: &mut Context, call: &Call, fields: &str) -> Completion {
    let time = call.receiver::<Date>(cx)?.1.0.get();
    if time.is_nan() {
        return Ok(cx.string("Invalid Date"));
    }
    let arguments = [time.into(), cx.string(fields), call.argument(0), call.argument(1)];
    super::self_hosted::call(cx, "Date.toLocaleString", Value::UNDEFINED, &arguments)
}

fn set(cx: &mut Context, call: &Call, changed: std::ops::Range<usize>, is_local: bool) -> Completion {
    let date = call.receiver::<Date>(cx)?.1;
    let time = date.0.get();
    let mut fields = fields_of(if time.is_nan() {
        0.0
    } else if is_local {
        to_local(time)
    } else {
        time
    });
    for (position, field) in fields[changed.clone()].iter_mut().enumerate().take(call.arguments.len().max(1)) {
        *field = call.argument(position).to_number(cx)?;
    }
    // Only a year gives an invalid date a value.
    if time.is_nan() && changed.start > 0 {
        return Ok(time.into());
    }
    Ok(date.store(if is_local { from_local(time_of(fields)) } else { time_of(fields) }))
}

fn to_json(cx: &mut Context, call: &Call) -> Completion {
    let object = Value::from(call.this.to_object(cx)?);
    match object.to_primitive(cx, Hint::Number)?.as_number() {
        Some(time) if !time.is_finite() => Ok(Value::NULL),
        _ => cx.invoke(object, "toISOString", &[]),
    }
}

fn to_primitive(cx: &mut Context, call: &Call) -> Completion {
    let object = call.this.as_object().ok_or_else(|| call.incompatible_receiver(cx))?;
    match call.argument(0).as_string().map(|hint| hint.units(cx)) {
        Some(hint) if hint.is("string") || hint.is("default") => object.ordinary_to_primitive(cx, Hint::String),
        Some(hint) if hint.is("number") => object.ordinary_to_primitive(cx, Hint::Number),
        _ => Err(cx.type_error_about("Invalid hint: {}", call.argument(0))),
    }
}
