//! `JSON.stringify`.

use super::source::Raw;
use super::{enumerable_keys, root_holder};
use crate::builtins::array::is_array;
use crate::builtins::prelude::*;
use crate::builtins::wrapper;
use crate::semantics::with_number_text;

pub fn stringify(cx: &mut Context, call: &Call) -> Completion {
    const WIDEST_GAP: usize = 10;
    let replacer = call.argument(1);
    let allowed = is_array(cx, replacer)?.then(|| allowed_keys(cx, replacer)).transpose()?;
    let space = unwrapped(cx, call.argument(2))?;
    let gap = match space.as_string() {
        Some(gap) => gap.units(cx).iter().take(WIDEST_GAP).collect(),
        None => vec![b' '.into(); WIDEST_GAP.min(space.as_number().unwrap_or(0.0) as usize)],
    };
    let (replacer, to_json) = (replacer.is_callable().then_some(replacer), "toJSON".into_key(cx));
    let mut writer = Writer { text: StringBuilder::default(), replacer, allowed, gap, open: Array::new(cx), to_json };
    let holder = root_holder(cx, call.argument(0));
    match writer.member(cx, holder, cx.names.empty)? {
        Some(value) => writer.value(cx, value).and_then(|()| writer.text.finish(cx)),
        None => Ok(Value::UNDEFINED),
    }
}

/// The primitive that a wrapper is written as.
fn unwrapped(cx: &mut Context, value: Value) -> Completion {
    match wrapper::unwrap(value) {
        same if same == value || same.as_symbol().is_some() => Ok(value),
        inner if inner.is_number() => value.to_number(cx).map(Value::from),
        inner if inner.as_string().is_some() => value.to_str(cx).map(Value::from),
        inner => Ok(inner),
    }
}

fn allowed_keys(cx: &mut Context, list: Value) -> Completion<Array> {
    let (list, keys) = (list.to_object(cx)?, Array::new(cx));
    for index in 0..list.length(cx)? {
        let item = list.get(cx, index)?;
        if matches!(wrapper::unwrap(item).unpack(), Unpacked::Number(_) | Unpacked::String(_)) {
            let key = item.to_str(cx)?.into_key(cx);
            if keys.keys().all(|other| other != key) {
                keys.push(cx, key.value());
            }
        }
    }
    Ok(keys)
}

struct Writer {
    text: StringBuilder,
    replacer: Option<Value>,
    allowed: Option<Array>,
    gap: Vec<u16>,
    /// The objects being written, outermost first.
    open: Array,
    to_json: Key,
}

impl Writer {
    /// What is to be written for a property, unless it is left out.
    fn member(&self, cx: &mut Context, holder: Object, key: Key) -> Completion<Option<Value>> {
        let mut value = holder.get(cx, key)?;
        if value.is_object() || value.as_bigint().is_some() {
            let convert = cx.get(value, self.to_json)?;
            if convert.is_callable() {
                value = Ok(key.visible(cx)).and_then(|key| cx.call(convert, value, &[key]))?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = Ok(key.visible(cx)).and_then(|key| cx.call(replacer, holder.into(), &[key, value]))?;
        }
        Ok(unwrapped(cx, value)?.defined().filter(|value| value.as_symbol().is_none() && !value.is_callable()))
    }

    fn value(&mut self, cx: &mut Context, value: Value) -> Completion<()> {
        match value.unpack() {
            Unpacked::String(string) => self.quote(string.units(cx)),
            Unpacked::Number(number) if number.is_finite() => with_number_text(number, |text| self.text.push_str(text)),
            Unpacked::Boolean(truth) => self.text.push_str(if truth { "true" } else { "false" }),
            Unpacked::BigInt(_) => return Err(cx.type_error("Do not know how to serialize a BigInt")),
            Unpacked::Object(object) if let Some(Raw(text)) = object.payload() => self.text.push_units(text.units(cx)),
            Unpacked::Object(object) => return self.container(cx, object),
            _ => self.text.push_str("null"),
        }
        Ok(())
    }

    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.text.push_str("\n");
            (0..self.open.len()).for_each(|_| self.text.push_units(Units::Wide(&self.gap)));
        }
    }

    fn container(&mut self, cx: &mut Context, object: Object) -> Completion<()> {
        cx.check_stack().and_then(|()| cx.checked_string_length(self.text.len()))?;
        if self.open.iter().any(|outer| outer == object.into()) {
            return Err(cx.type_error("Converting circular structure to JSON"));
        }
        self.open.push(cx, object.into());
        let keys = (!is_array(cx, object.into())?)
            .then(|| self.allowed.map_or_else(|| enumerable_keys(cx, object), Ok))
            .transpose()?;
        let (count, [open, close]) =
            keys.map_or_else(|| Ok((object.length(cx)?, ["[", "]"])), |keys| Ok((keys.len() as u64, ["{", "}"])))?;
        self.text.push_str(open);
        let mut written = false;
        for index in 0..count {
            let key = keys
                .and_then(|keys| keys.element(index as usize))
                .map_or_else(|| index.into_key(cx), Key::from_canonical);
            let Some(member) = self.member(cx, object, key)?.or(keys.is_none().then_some(Value::NULL)) else {
                continue;
            };
            self.text.push_str(if std::mem::replace(&mut written, true) { "," } else { "" });
            self.new_line();
            if keys.is_some() {
                Ok(key.visible(cx)).and_then(|key| self.value(cx, key))?;
                self.text.push_str(if self.gap.is_empty() { ":" } else { ": " });
            }
            self.value(cx, member)?;
        }
        self.open.set_len(cx, self.open.len() - 1);
        if written {
            self.new_line();
        }
        self.text.push_str(close);
        Ok(())
    }

    fn quote(&mut self, units: Units) {
        self.text.push_str("\"");
        let (mut copied, mut at) = (0, 0);
        while at < units.len() {
            let (code, length) = units.code_point(at);
            if matches!(code, 0..0x20 | 0x22 | 0x5C | 0xD800..0xE000) {
                self.text.push_units(units.slice(copied..at));
                let short = b"\"\\\x08\x0C\n\r\t".iter().position(|&special| code == special.into());
                self.text.push_str(
                    &short.map_or(format!("\\u{code:04x}"), |short| format!("\\{}", &"\"\\bfnrt"[short..=short])),
                );
                copied = at + 1;
            }
            at += length;
        }
        self.text.push_units(units.slice(copied..at));
        self.text.push_str("\"");
    }
}
