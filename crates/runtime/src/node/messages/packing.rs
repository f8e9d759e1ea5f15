//! [StructuredSerialize](https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializeinternal).

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::port::HeldPort;
use super::{Item, Message, Shareable, data_clone_error};
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::Collection;
use crate::builtins::date::Date;
use crate::builtins::error::ErrorData;
use crate::builtins::prelude::*;
use crate::builtins::regexp::RegExp;
use crate::builtins::self_hosted;
use crate::node::process::Environment;
use crate::vm::object::wrapper::{self, Wrapper};

pub fn pack(cx: &mut Context, value: Value) -> Completion<Message> {
    let mut packer = Packer {
        message: Message::default(),
        numbers: FxHashMap::default(),
        met: Array::new(cx),
        check: self_hosted::provided(cx, "checkCloneable"),
        packers: self_hosted::provided(cx, "packers"),
        afforded: 0,
    };
    packer.value(cx, value)?;
    packer.met.object().keep_alive();
    Ok(packer.message)
}

struct Packer {
    message: Message,
    numbers: FxHashMap<Value, usize>,
    /// It keeps the objects alive, so that no other gets the address of one.
    met: Array,
    /// The platform's function that refuses some objects, and its `Map` from prototypes to what packs their instances.
    check: Option<Value>,
    packers: Option<Value>,
    /// The size of the message when there was last known to be room for as much again.
    afforded: usize,
}

fn refuse(cx: &mut Context, value: Value) -> Thrown {
    let message = format!("{} could not be cloned.", cx.describe(value));
    data_clone_error(cx, &message)
}

fn append<T>(store: &mut Vec<T>, units: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = store.len();
    store.extend(units);
    start..store.len()
}

impl Packer {
    fn push(&mut self, item: Item) {
        self.message.items.push(item);
    }

    /// A message may be far larger than its value, in which strings are shared.
    fn afford(&mut self, cx: &mut Context, more: usize) -> Completion<()> {
        let size = self.message.size() + more;
        if size > 2 * self.afforded {
            self.afforded = size;
            cx.afford(2 * size)?;
        }
        Ok(())
    }

    fn value(&mut self, cx: &mut Context, value: Value) -> Completion<()> {
        self.afford(cx, value.as_string().map_or(0, |text| 2 * text.len()))?;
        let item = match value.unpack() {
            Unpacked::String(text) => match text.units(cx) {
                Units::Latin1(units) => Item::Latin1(append(&mut self.message.bytes, units.iter().copied())),
                Units::Wide(units) => Item::Wide(append(&mut self.message.wide, units.iter().copied())),
            },
            Unpacked::BigInt(number) => Item::BigInt(number.integer().into_owned().into()),
            Unpacked::Symbol(_) => return Err(refuse(cx, value)),
            Unpacked::Object(_) if let Some(&number) = self.numbers.get(&value) => Item::Earlier(number),
            Unpacked::Object(object) => return self.object(cx, object),
            _ => Item::Immediate(value.bits()),
        };
        self.push(item);
        Ok(())
    }

    fn object(&mut self, cx: &mut Context, object: Object) -> Completion<()> {
        cx.check_stack()?;
        self.check.map(|check| cx.call(check, Value::UNDEFINED, &[object.into()])).transpose()?;
        self.numbers.insert(object.into(), self.met.len());
        self.met.push(cx, object.into());
        if let Some(packed) = self.packed_by_platform(cx, object)? {
            self.push(Item::SelfHosted);
            self.value(cx, packed)
        } else if object.as_function().is_some() {
            Err(refuse(cx, object.into()))
        } else if object.any_payload().is_none() || object.payload::<Environment>().is_some() {
            self.push(object.as_array().map_or(Item::Object, |array| Item::Array { length: array.len() }));
            let entry =
                |cx: &mut Context, key: Key, value| self.value(cx, key.value()).and_then(|()| self.value(cx, value));
            object.for_each_entry(cx, |key| key.as_symbol().is_none(), entry)?;
            self.push(Item::End);
            Ok(())
        } else {
            self.built_in(cx, object)
        }
    }

    /// The state of an instance of a self-hosted class is in private fields, which would be lost.
    fn packed_by_platform(&self, cx: &mut Context, object: Object) -> Completion<Option<Value>> {
        let Some((_, packers)) = self.packers.and_then(Value::with_payload::<Collection>) else { return Ok(None) };
        let mut prototypes = std::iter::successors(object.shape().prototype(), |link| link.shape().prototype());
        match prototypes.find_map(|prototype| packers.get(cx, prototype.into())) {
            None => Ok(None),
            Some(Value::UNDEFINED) => Err(data_clone_error(cx, "Cannot clone object of unsupported type.")),
            Some(packer) => cx.call(packer, Value::UNDEFINED, &[object.into()]).map(Some),
        }
    }

    fn built_in(&mut self, cx: &mut Context, object: Object) -> Completion<()> {
        let (item, parts) = if let Some(collection) = object.payload::<Collection>() {
            return self.collection(cx, collection);
        } else if object.payload::<ErrorData>().is_some() {
            return self.error(cx, object);
        } else if let Some(date) = object.payload::<Date>() {
            (Item::Date(date.0.get()), [None; 2])
        } else if let Some(pattern) = object.payload::<RegExp>() {
            (Item::RegExp, [pattern.source(), pattern.flags()].map(|it| Some(it.into())))
        } else if let Some(buffer) = object.payload::<Buffer>().filter(|buffer| !buffer.is_detached()) {
            (self.buffer(cx, buffer)?, [None; 2])
        } else if let Some(view) = object.payload::<View>().filter(|view| view.bytes().is_some()) {
            let length = (!view.follows).then(|| view.len());
            (Item::View { element: view.element, offset: view.offset, length }, [Some(view.buffer.into()), None])
        } else if object.payload::<Wrapper>().is_some() {
            (Item::Wrapper, [Some(wrapper::unwrap(object.into())), None])
        } else if let Some(Shareable(state)) = object.payload() {
            (Item::Shareable(state.clone()), [None; 2])
        } else if let Some(held) = object.payload::<HeldPort>() {
            (Item::Port(Mutex::new(held.take(cx))), [None; 2])
        } else {
            return Err(refuse(cx, object.into()));
        };
        self.push(item);
        parts.into_iter().flatten().try_for_each(|part| self.value(cx, part))
    }

    fn buffer(&mut self, cx: &mut Context, buffer: &Buffer) -> Completion<Item> {
        if let Some(block) = buffer.block() {
            return Ok(Item::SharedBuffer(block.clone()));
        }
        self.afford(cx, buffer.len())?;
        Ok(Item::Buffer {
            bytes: append(&mut self.message.bytes, buffer.bytes().iter().map(Cell::get)),
            limit: buffer.limit,
        })
    }

    fn collection(&mut self, cx: &mut Context, collection: &Collection) -> Completion<()> {
        self.push(if collection.is_map { Item::Map } else { Item::Set });
        // A getter may change the collection while it is packed.
        let entries = Array::new(cx);
        let position = Cell::new(0);
        while let Some((key, value)) = collection.next(&position) {
            entries.extend(cx, [key, value].into_iter().take(1 + usize::from(collection.is_map)));
        }
        entries.iter().try_for_each(|part| self.value(cx, part))?;
        self.push(Item::End);
        Ok(())
    }

    fn error(&mut self, cx: &mut Context, error: Object) -> Completion<()> {
        use Builtin::{EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError};
        let name = error.get(cx, "name")?.to_text(cx)?;
        let message = error.get(cx, "message")?.to_str(cx)?;
        let is_named =
            |class: &Builtin| cx.realm.definition(*class).constructor.as_ref().is_some_and(|it| it.name == name);
        let class =
            [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, UriError].into_iter().find(is_named);
        let stack = error.get(cx, cx.names.stack)?.as_string().map_or(Value::UNDEFINED, Value::from);
        let key = "cause".into_key(cx);
        let cause = error.stored(cx, key).and_then(Property::data_value);
        self.push(Item::Error { class: class.unwrap_or(Builtin::Error), has_cause: cause.is_some() });
        [message.into(), stack].into_iter().chain(cause).try_for_each(|part| self.value(cx, part))
    }
}
