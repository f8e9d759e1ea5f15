//! `JSON.stringify`.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::keys::quoted_keys;
use super::source::Raw;
use super::{enumerable_keys, is_plain, plain_bytes, root_holder};
use crate::builtins::array::is_array;
use crate::builtins::prelude::*;
use crate::semantics::{short_decimal, with_number_digits};
use crate::vm::object::{Found, Shape, wrapper};

const CIRCULAR: &str = "Converting circular structure to JSON";

pub fn stringify(cx: &mut Context, call: &Call) -> Completion {
    const WIDEST_GAP: usize = 10;
    let replacer = call.argument(1);
    let allowed = is_array(cx, replacer)?.then(|| allowed_keys(cx, replacer)).transpose()?;
    let space = unwrapped(cx, call.argument(2))?;
    let gap = match space.as_string() {
        Some(gap) => gap.units(cx).slice(0..WIDEST_GAP.min(gap.len())),
        None => Units::Latin1(&[b' '; WIDEST_GAP][..WIDEST_GAP.min(space.as_number().unwrap_or(0.0) as usize)]),
    };
    let replacer = replacer.is_callable().then_some(replacer);
    let mut writer = Writer { text: StringBuilder::default(), replacer, allowed, gap, open: SmallVec::new() };
    let holder = replacer.map_or(Value::UNDEFINED, |_| root_holder(cx, call.argument(0)).into());
    match writer.member(cx, holder, |cx| cx.names.empty, call.argument(0))? {
        Some(value) => writer.rare_value(cx, value).and_then(|()| writer.text.finish(cx)),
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
    let list = list.to_object(cx)?;
    let keys = Array::new(cx);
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

#[inline]
fn is_plain_container(cx: &mut Context, object: Object) -> bool {
    let is_container = object.plain_shape().is_some() || object.as_array().is_some_and(Array::is_plain);
    is_container && matches!(object.lookup(cx, cx.names.to_json), Some(Found::Missing))
}

struct Writer<'a> {
    text: StringBuilder,
    replacer: Option<Value>,
    allowed: Option<Array>,
    gap: Units<'a>,
    /// The objects being written, outermost first. The calls that write them keep them alive.
    open: SmallVec<[Object; 16]>,
}

impl Writer<'_> {
    /// What is to be written for a property, unless it is left out.
    #[inline(always)]
    fn member(
        &self,
        cx: &mut Context,
        holder: Value,
        key: impl FnOnce(&mut Context) -> Key,
        value: Value,
    ) -> Completion<Option<Value>> {
        if self.is_as_written(cx, value) {
            return Ok(Some(value));
        }
        let key = key(cx);
        self.convert(cx, holder, key, value)
    }

    /// Whether a value is written as it is, with none of the program's code run.
    #[inline(always)]
    fn is_as_written(&self, cx: &mut Context, value: Value) -> bool {
        let is_plain = match value.as_object() {
            Some(object) => is_plain_container(cx, object),
            None => !value.is_undefined() && value.as_symbol().is_none() && value.as_bigint().is_none(),
        };
        is_plain && self.replacer.is_none()
    }

    #[inline(never)]
    fn convert(&self, cx: &mut Context, holder: Value, key: Key, mut value: Value) -> Completion<Option<Value>> {
        if value.is_object() || value.as_bigint().is_some() {
            let convert = cx.get(value, cx.names.to_json)?;
            if convert.is_callable() {
                value = Ok(key.visible(cx)).and_then(|key| cx.call(convert, value, &[key]))?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = Ok(key.visible(cx)).and_then(|key| cx.call(replacer, holder, &[key, value]))?;
        }
        Ok(unwrapped(cx, value)?.defined().filter(|value| value.as_symbol().is_none() && !value.is_callable()))
    }

    #[inline(always)]
    fn value(&mut self, cx: &mut Context, value: Value) -> Completion<()> {
        match value.unpack() {
            Unpacked::String(string) => {
                let units = string.units(cx);
                self.quote(cx, units, b"\"")?
            }
            Unpacked::Number(number) if let Some((text, length)) = short_decimal(number) => {
                self.text.push_start_of(&text, length)
            }
            Unpacked::Number(number) if number.is_finite() => {
                with_number_digits(number, |text| self.text.push_units(Units::Latin1(text)))
            }
            Unpacked::Boolean(truth) => self.text.push_str(if truth { "true" } else { "false" }),
            Unpacked::BigInt(_) => return Err(cx.type_error("Do not know how to serialize a BigInt")),
            Unpacked::Object(object) if let Some(Raw(text)) = object.payload() => self.text.push_units(text.units(cx)),
            Unpacked::Object(object) => return self.container(cx, object),
            _ => self.text.push_str("null"),
        }
        Ok(())
    }

    /// The same, where speed is not worth a copy of its code.
    #[inline(never)]
    fn rare_value(&mut self, cx: &mut Context, value: Value) -> Completion<()> {
        self.value(cx, value)
    }

    #[inline]
    fn new_line(&mut self) {
        if self.gap.len() > 0 {
            self.indent();
        }
    }

    #[inline(never)]
    fn indent(&mut self) {
        self.text.push_str("\n");
        (0..self.open.len()).for_each(|_| self.text.push_units(self.gap));
    }

    #[inline(never)]
    fn container(&mut self, cx: &mut Context, object: Object) -> Completion<()> {
        if cx.lacks_stack() {
            return self.deep_container(cx, object);
        }
        cx.poll().and_then(|()| self.text.check_room(cx, 0))?;
        if self.open.contains(&object) {
            return Err(cx.type_error(CIRCULAR));
        }
        self.open.push(object);
        let (has_members, close) = match object.plain_shape().filter(|_| self.allowed.is_none()) {
            Some(shape) => (self.slots(cx, object, shape)?, b'}'),
            None if object.as_array().is_some() || is_array(cx, object.into())? => (self.elements(cx, object)?, b']'),
            None => (self.properties(cx, object)?, b'}'),
        };
        self.open.pop();
        object.keep_alive();
        if has_members {
            self.new_line();
        }
        self.put(close);
        Ok(())
    }

    /// This and the next two write a container up to its closing bracket, and say whether it has any member.
    #[inline(never)]
    fn elements(&mut self, cx: &mut Context, object: Object) -> Completion<bool> {
        self.put(b'[');
        let array = object.as_array();
        let length = array.map_or_else(|| object.length(cx), |array| Ok(array.len() as u64))?;
        // Each element takes a unit or more, and a comma.
        cx.checked_string_length(2 * length as usize)?;
        let mut written = false;
        for index in 0..length {
            cx.poll()?;
            let element = array.and_then(|array| array.element(index as usize));
            let element = element.map_or_else(|| object.get(cx, index), Ok)?;
            let member = self.member(cx, object.into(), |cx| index.into_key(cx), element)?.unwrap_or(Value::NULL);
            self.start_member(&mut written);
            self.value(cx, member)?;
        }
        Ok(written)
    }

    #[inline(always)]
    fn slots(&mut self, cx: &mut Context, object: Object, shape: Shape) -> Completion<bool> {
        self.put(b'{');
        let mut written = false;
        for (slot, quoted) in quoted_keys(shape).iter().enumerate() {
            let key = || shape.entry(slot).0;
            let value = if object.shape() == shape { object.slot(slot) } else { object.get(cx, key())? };
            let Some(member) = self.member(cx, object.into(), |_| key(), value)? else { continue };
            self.start_member(&mut written);
            if quoted.length > 0 && self.gap.len() == 0 {
                self.text.push_start_of(&quoted.text, quoted.length.into());
            } else {
                self.key(cx, key())?;
            }
            self.value(cx, member)?;
        }
        shape.keep_alive();
        Ok(written)
    }

    #[inline(never)]
    fn properties(&mut self, cx: &mut Context, object: Object) -> Completion<bool> {
        self.put(b'{');
        let mut written = false;
        for key in self.allowed.map_or_else(|| enumerable_keys(cx, object), Ok)?.keys() {
            let value = cx.poll().and_then(|()| object.get(cx, key))?;
            let Some(member) = self.member(cx, object.into(), |_| key, value)? else { continue };
            self.start_member(&mut written);
            self.key(cx, key)?;
            self.rare_value(cx, member)?;
        }
        Ok(written)
    }

    #[inline(never)]
    fn key(&mut self, cx: &mut Context, key: Key) -> Completion<()> {
        let name = key.value().as_string().map_or_else(|| key.visible(cx).to_str(cx), Ok)?;
        self.quote(cx, name.flat_units(), b"\":")?;
        if self.gap.len() > 0 {
            self.put(b' ');
        }
        Ok(())
    }

    /// Writes plain data of any depth, with no recursion. As on Node, what takes more than that has run out of stack.
    ///
    /// None of the program's code runs, so `root` keeps all that is open alive and unchanged.
    #[cold]
    fn deep_container(&mut self, cx: &mut Context, root: Object) -> Completion<()> {
        // Each container, its next member, and whether any has been written.
        let mut open = Vec::<(Object, usize, bool)>::new();
        let mut addresses = FxHashSet::default();
        let mut next = Some(Value::from(root));
        loop {
            cx.poll().and_then(|()| self.text.check_room(cx, 0))?;
            match next.take() {
                Some(value) if !self.is_as_written(cx, value) || self.gap.len() > 0 || self.allowed.is_some() => {
                    return Err(cx.stack_overflow());
                }
                Some(value) if let Some(object) = value.as_object() => {
                    if !addresses.insert(object.address()) {
                        return Err(cx.type_error(CIRCULAR));
                    }
                    self.put(if object.as_array().is_some() { b'[' } else { b'{' });
                    open.push((object, 0, false));
                }
                Some(primitive) => self.rare_value(cx, primitive)?,
                None => {}
            }
            let Some((object, slot, written)) = open.last_mut() else { break };
            let array = object.as_array();
            let at = std::mem::replace(slot, *slot + 1);
            if at == array.map_or_else(|| object.shape().len(), Array::len) {
                self.put(if array.is_some() { b']' } else { b'}' });
                addresses.remove(&object.address());
                open.pop();
            } else if let Some(array) = array {
                self.start_member(written);
                next = Some(array.element(at).ok_or_else(|| cx.stack_overflow())?.defined().unwrap_or(Value::NULL));
            } else if let Some(member) = object.slot(at).defined() {
                self.start_member(written);
                self.key(cx, object.shape().entry(at).0)?;
                next = Some(member);
            }
        }
        std::hint::black_box(root);
        Ok(())
    }

    #[inline]
    fn put(&mut self, sign: u8) {
        self.text.push_unit(sign.into());
    }

    #[inline]
    fn start_member(&mut self, follows_another: &mut bool) {
        if std::mem::replace(follows_another, true) {
            self.put(b',');
        }
        self.new_line();
    }

    /// Writes a string, up to an ending that starts with its closing quote.
    #[inline(always)]
    fn quote<const N: usize>(&mut self, cx: &mut Context, units: Units, ending: &[u8; N]) -> Completion<()> {
        match units {
            Units::Latin1(bytes) if is_plain(bytes) => self.text.push_pieces([b"\"", bytes, ending]),
            _ => {
                self.put(b'"');
                self.escape(cx, units)?;
                self.text.push_units(Units::Latin1(ending));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn escape(&mut self, cx: &mut Context, units: Units) -> Completion<()> {
        let mut copied = 0;
        let mut at = 0;
        while at < units.len() {
            if let Units::Latin1(bytes) = units {
                at += plain_bytes(&bytes[at..]);
                if at == bytes.len() {
                    break;
                }
            }
            let (code, length) = units.code_point(at);
            if matches!(code, 0..0x20 | 0x22 | 0x5C | 0xD800..0xE000) {
                self.text.check_room(cx, at - copied)?;
                self.text.push_units(units.slice(copied..at));
                self.put(b'\\');
                match b"\"\\\x08\x0C\n\r\t".iter().position(|&special| code == special.into()) {
                    Some(short) => self.put(b"\"\\bfnrt"[short]),
                    None => self.text.push_str(&format!("u{code:04x}")),
                }
                copied = at + 1;
            }
            at += length;
        }
        self.text.check_room(cx, at - copied).map(|()| self.text.push_units(units.slice(copied..at)))
    }
}
