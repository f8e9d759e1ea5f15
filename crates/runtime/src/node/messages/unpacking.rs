//! [StructuredDeserialize](https://html.spec.whatwg.org/multipage/structured-data.html#structureddeserialize).

use std::iter::Peekable;
use std::slice::Iter;

use super::port::HeldPort;
use super::{Item, Message, Shareable};
use crate::builtins::binary::{self, Buffer, View};
use crate::builtins::collections::Collection;
use crate::builtins::date::Date;
use crate::builtins::prelude::*;
use crate::builtins::{error, regexp, self_hosted};

pub fn unpack(cx: &mut Context, message: &Message) -> Completion {
    Unpacker { message, items: message.items.iter().peekable(), objects: Array::new(cx) }.value(cx)
}

struct Unpacker<'a> {
    message: &'a Message,
    items: Peekable<Iter<'a, Item>>,
    /// By their numbers. One that can be made only from its parts is `undefined` until then.
    objects: Array,
}

impl<'a> Unpacker<'a> {
    fn units_of(&self, item: &Item) -> Option<Units<'a>> {
        match item {
            Item::Latin1(range) => Some(Units::Latin1(&self.message.bytes[range.clone()])),
            Item::Wide(range) => Some(Units::Wide(&self.message.wide[range.clone()])),
            _ => None,
        }
    }

    fn is_at_end(&mut self) -> bool {
        self.items.next_if(|item| matches!(item, Item::End)).is_some()
    }

    fn value(&mut self, cx: &mut Context) -> Completion {
        let item = self.items.next().expect("a message has whole values");
        Ok(match item {
            _ if let Some(units) = self.units_of(item) => Str::from_units(cx, units).into(),
            // SAFETY: such a value means the same in every heap.
            &Item::Immediate(bits) => unsafe { Value::from_bits(bits) },
            Item::BigInt(integer) => cx.bigint((**integer).clone()),
            &Item::Earlier(number) => self.objects.element(number).unwrap_or_default(),
            _ => {
                cx.check_stack()?;
                let number = self.objects.len();
                self.objects.push(cx, Value::UNDEFINED);
                let object = self.shell(cx, item)?;
                self.objects.set_element(cx, number, object.into());
                self.fill(cx, item, object)?;
                object.into()
            }
        })
    }

    fn key(&mut self, cx: &mut Context) -> Completion<Key> {
        let Some(units) = self.items.peek().copied().and_then(|item| self.units_of(item)) else {
            return self.value(cx)?.to_key(cx);
        };
        self.items.next();
        Ok(cx.intern_units(units).into_key(cx))
    }

    /// An object without the values that may lead back to it.
    fn shell(&mut self, cx: &mut Context, item: &Item) -> Completion<Object> {
        Ok(match item {
            &Item::Array { length } => Array::of_holes(cx, length as u64, None)?.object(),
            Item::Map | Item::Set => {
                let is_map = matches!(item, Item::Map);
                let prototype = cx.prototype(if is_map { Builtin::Map } else { Builtin::Set });
                Collection::create(cx, prototype, is_map)
            }
            &Item::Error { class, .. } => {
                let message = self.value(cx)?.to_text(cx)?;
                error::new(cx, class, &message)
            }
            &Item::Date(time) => {
                let prototype = cx.prototype(Builtin::Date);
                Object::with_payload(cx, prototype, Date(time.into()))
            }
            Item::RegExp => {
                let source = self.value(cx)?;
                let flags = self.value(cx)?;
                regexp::create(cx, source, flags)?.to_object(cx)?
            }
            Item::Wrapper => self.value(cx)?.to_object(cx)?,
            Item::Buffer { bytes, limit } => Buffer::copy_of(cx, &self.message.bytes[bytes.clone()], *limit)?,
            Item::SharedBuffer(block) => block.clone().buffer(cx),
            &Item::View { element, offset, length } => {
                let buffer = self.value(cx)?.to_object(cx)?;
                let prototype = cx.prototype(element.map_or(Builtin::DataView, binary::class_of));
                let end = offset + length.unwrap_or(0) * element.map_or(1, |it| it.size());
                // A getter may have changed the buffer between the packing of that and of its view.
                if buffer.payload::<Buffer>().is_none_or(|it| it.len() < end) {
                    return Err(super::data_clone_error(cx, "Unable to deserialize cloned data."));
                }
                View::create(cx, prototype, element, buffer, offset, length)
            }
            Item::SelfHosted => {
                let packed = self.value(cx)?;
                self_hosted::call(cx, "unpack", Value::UNDEFINED, &[packed])?.to_object(cx)?
            }
            Item::Shareable(state) => Object::holding(cx, Shareable(state.clone())),
            Item::Port(port) => HeldPort::hold(cx, port.lock().ok().and_then(|mut port| port.take())),
            _ => Object::new(cx),
        })
    }

    fn fill(&mut self, cx: &mut Context, item: &Item, object: Object) -> Completion<()> {
        match item {
            Item::Object | Item::Array { .. } => {
                while !self.is_at_end() {
                    let key = self.key(cx)?;
                    let value = self.value(cx)?;
                    object.create(cx, key, value)?;
                }
            }
            _ if let Some(collection) = object.payload::<Collection>() => {
                while !self.is_at_end() {
                    let key = self.value(cx)?;
                    let value = collection.is_map.then(|| self.value(cx)).transpose()?;
                    collection.insert(cx, object, key, value);
                }
            }
            &Item::Error { has_cause, .. } => {
                let stack = self.value(cx)?;
                object.set(cx, cx.names.stack, stack)?;
                if has_cause {
                    let cause = self.value(cx)?;
                    object.put(cx, "cause", cause, Flags::HIDDEN);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
