//! The scopes around a direct `eval`, as a list of [`Layer`]s.
//!
//! Its text treats a name from there as it would one inside `with`: it asks for the object that has the name. For a declared
//! variable that is a *holder*, which is made for the purpose and which the program never sees.

use crate::abi::text::{Layer, WRITE};
use crate::builtins::prelude::*;
use crate::builtins::scopes::supplies;
use crate::vm::object::Shape;

pub(super) struct Link {
    pub layer: Layer,
    keys: Value,
    pub target: Value,
    next: Value,
}

trace_fields!(unsafe Link: keys, target, next);

impl Payload for Link {}

struct Holder;

trace_fields!(unsafe Holder);

impl Payload for Holder {}

impl Link {
    pub fn keys(&self, cx: &mut Context) -> String {
        self.keys.as_string().map(|keys| keys.text(cx)).unwrap_or_default()
    }

    pub fn position_of(&self, cx: &mut Context, key: &str) -> Option<usize> {
        self.keys(cx).split(' ').position(|it| it == key)
    }

    /// The property that stands for the declared variable whose key is at a position. The key that writes it is the next.
    pub fn accessor(&self, cx: &mut Context, position: usize, is_sloppy: Value) -> Descriptor {
        static ACCESS: Method = Method::closure(1, 3, |cx, call| {
            cx.call(call.captured(0), Value::UNDEFINED, &[call.captured(1), call.argument(0), call.captured(2)])
        });
        let [get, set] = [position, position + 1]
            .map(|position| Some(Function::native(cx, &ACCESS, &[self.target, position.into(), is_sloppy]).into()));
        Descriptor { get, set, ..Descriptor::default() }
    }

    /// Its declared variables, each with the position of its key.
    pub fn variables(&self, cx: &mut Context) -> Vec<(usize, String)> {
        let keys = self.keys(cx);
        let names = keys.split_whitespace().enumerate().filter(|(_, key)| !key.starts_with(WRITE));
        names.map(|(position, name)| (position, name.into())).collect()
    }

    /// The object that has a name, if this scope has it.
    fn find(&self, cx: &mut Context, name: Value, is_sloppy: Value) -> Completion<Option<Value>> {
        let key = name.to_key(cx)?;
        match self.layer {
            Layer::With | Layer::Variables => {
                let object = self.target.to_object(cx)?;
                Ok(supplies(cx, object, key)?.then_some(self.target))
            }
            Layer::Declared => {
                let name = name.to_text(cx)?;
                let Some(position) = self.position_of(cx, &name) else { return Ok(None) };
                let holder = new_holder(cx);
                let accessor = self.accessor(cx, position, is_sloppy);
                holder.define(cx, key, accessor).map(|_| Some(holder.into()))
            }
            Layer::Lexical => Ok(None),
        }
    }
}

/// The links of a chain, from the innermost on. They last as long as the chain.
pub(super) fn links<'a>(chain: Value) -> impl Iterator<Item = &'a Link> {
    let link_at = |value: Value| value.with_payload::<Link>().map(|(_, link)| link);
    std::iter::successors(link_at(chain), move |link| link_at(link.next))
}

/// Takes a chain, and the number, the keys and the target of a layer to put before that.
pub(super) fn add_layer(cx: &mut Context, call: &Call) -> Completion {
    let layer = call.argument(1).as_index().and_then(|number| Layer::ALL.get(number as usize));
    let &layer = layer.ok_or_else(|| call.argument(1).is_not(cx, "the number of a layer"))?;
    Ok(Object::holding(cx, Link { layer, keys: call.argument(2), target: call.argument(3), next: call.argument(0) })
        .into())
}

pub(super) fn new_holder(cx: &mut Context) -> Object {
    let shape = Shape::root(cx, None, 0);
    Object::with_shape_and_payload(cx, shape, Holder)
}

/// The object that has a name in the first of some links that has it.
pub(super) fn find_in<'a>(
    cx: &mut Context,
    mut links: impl Iterator<Item = &'a Link>,
    name: Value,
    is_sloppy: Value,
) -> Completion<Option<Value>> {
    links.find_map(|link| link.find(cx, name, is_sloppy).transpose()).transpose()
}

/// Takes a chain, a name, and whether the code that asks is sloppy. It gives the object that has the name, or `undefined`.
pub(super) fn find(cx: &mut Context, call: &Call) -> Completion {
    find_in(cx, links(call.argument(0)), call.argument(1), call.argument(2)).map(Option::unwrap_or_default)
}

/// The `this` of a call through an object that has been found.
pub(super) fn receiver(_: &mut Context, call: &Call) -> Completion {
    Ok(if call.argument(0).with_payload::<Holder>().is_some() { Value::UNDEFINED } else { call.argument(0) })
}

/// Takes a chain, a key and two values, and does what that key stands for in the innermost layer that declares it.
pub(super) fn use_key(cx: &mut Context, call: &Call) -> Completion {
    let key = call.argument(1).to_text(cx)?;
    let mut declared = links(call.argument(0)).filter(|link| link.layer == Layer::Declared);
    let found = declared.find_map(|link| Some((link.target, link.position_of(cx, &key)?)));
    let (access, position) = found.ok_or_else(|| call.argument(1).is_not(cx, "a key of the chain"))?;
    cx.call(access, Value::UNDEFINED, &[position.into(), call.argument(2), call.argument(3)])
}
