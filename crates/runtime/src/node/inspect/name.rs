//! What an object is called.

use super::Options;
use crate::builtins::prelude::*;
use crate::operators::inherits_from;
use crate::vm::object::proxy;
use crate::vm::ops::maker_key;

/// An object's class, and its `@@toStringTag` if that says something else.
pub struct Name {
    /// `None` if it has no prototype.
    pub class: Option<String>,
    tag: Option<String>,
}

/// An object and its prototypes. It sees through proxies, so that none of their traps is called.
pub fn chain(object: Object) -> impl Iterator<Item = Object> {
    std::iter::successors(Some(object), |link| {
        link.shape().prototype().map(|next| proxy::original_target(next.into()).unwrap_or(next))
    })
}

fn constructor_name(cx: &mut Context, object: Object) -> Completion<Option<String>> {
    for link in chain(object) {
        let constructor = link.stored(cx, cx.names.constructor).and_then(Property::data_value);
        let Some(constructor) = constructor.and_then(Value::as_object) else { continue };
        if let Some(prototype) = constructor.peek(cx, cx.names.prototype).and_then(Value::as_object)
            && inherits_from(cx, object, prototype)?
            && let Some(name) = constructor.peek_name(cx).filter(|name| !name.is_empty())
        {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

impl Name {
    /// `room` is how many more levels may be opened.
    pub fn of(cx: &mut Context, object: Object, options: &Options, room: f64) -> Completion<Self> {
        let class = constructor_name(cx, object)?.or_else(|| classless(cx, object, room));
        let own_tag = object.stored(cx, cx.symbols.to_string_tag);
        let is_listed = own_tag.is_some_and(|own| own.is_enumerable() || options.shows_hidden);
        let tag = object.get(cx, cx.symbols.to_string_tag);
        let tag = cx.attempt(tag)?.ok().and_then(Value::as_string).map(|tag| tag.text(cx));
        let tag = tag.filter(|tag| !is_listed && !tag.is_empty() && Some(tag) != class.as_ref());
        // A tag such as `Intl.Locale` says the class too.
        let qualified = tag.as_deref().and_then(|tag| tag.rsplit_once('.')).filter(|(space, _)| !space.is_empty());
        if qualified.is_some_and(|(_, own)| Some(own) == class.as_deref()) {
            return Ok(Self { class: tag, tag: None });
        }
        Ok(Self { class, tag })
    }

    pub fn is_just(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class) && self.tag.is_none()
    }

    pub fn tag_besides(&self, said: &str) -> String {
        self.tag.iter().filter(|tag| *tag != said).map(|tag| format!(" [{tag}]")).collect()
    }

    /// `fallback` is the built-in class, which is said if there is no prototype.
    pub fn prefix(&self, fallback: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.class {
            Some(class) => format!("{class}{size}{}", self.tag_besides("")),
            None => format!("[{fallback}{size}: null prototype]{}", self.tag_besides(fallback)),
        }
    }

    /// What stands for an object that is nested too deeply.
    pub fn elided(&self, fallback: &str) -> String {
        let prefix = self.prefix(fallback, None);
        if self.class.is_some() { format!("[{prefix}]") } else { prefix }
    }
}

/// What an object with a prototype but no constructor is called: its chain, as far as there is room.
fn classless(cx: &mut Context, object: Object, room: f64) -> Option<String> {
    let prototypes: Vec<_> = chain(object).skip(1).collect();
    let is_empty = prototypes.last()?.own_keys(cx).is_ok_and(Array::is_empty);
    let shown = prototypes.len().min((room + 2.0).max(1.0) as usize);
    let key = maker_key(cx);
    let mut text = String::new();
    for prototype in &prototypes[..shown] {
        let maker = prototype.peek(cx, key).and_then(|maker| maker.as_object()?.peek_name(cx));
        text += maker.as_deref().filter(|name| !name.is_empty()).unwrap_or("Object");
        text += " <";
    }
    text += match is_empty {
        _ if shown as f64 > room + 1.0 => "Complex prototype",
        true => "[Object: null prototype] {}",
        false => "[Object: null prototype]",
    };
    Some(text + &">".repeat(shown))
}
