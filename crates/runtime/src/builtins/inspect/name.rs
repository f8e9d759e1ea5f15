//! What an object is called.

use crate::builtins::object;
use crate::builtins::prelude::*;

/// An object's class, and its `@@toStringTag` if that says something else.
pub struct Name {
    /// `None` if it has no prototype.
    pub class: Option<String>,
    tag: Option<String>,
}

impl Name {
    pub fn of(cx: &mut Context, object: Object) -> Completion<Self> {
        let mut class = None;
        for link in std::iter::successors(Some(object), |link| link.shape().prototype()) {
            let constructor =
                link.stored(cx, cx.names.constructor).and_then(Property::data_value).and_then(Value::as_object);
            let Some(constructor) = constructor else { continue };
            if let Some(prototype) = constructor.peek(cx, cx.names.prototype).and_then(Value::as_object)
                && object::inherits_from(cx, object, prototype)?
                && let Some(name) = constructor.peek_name(cx).filter(|name| !name.is_empty())
            {
                class = Some(name);
                break;
            }
        }
        let class = class.or_else(|| classless(cx, object));
        let listed = object.stored(cx, cx.symbols.to_string_tag).is_some_and(Property::is_enumerable);
        let tag = object.get(cx, cx.symbols.to_string_tag)?.as_string().map(|tag| tag.text(cx));
        Ok(Self { tag: tag.filter(|tag| !listed && !tag.is_empty() && Some(tag) != class.as_ref()), class })
    }

    pub fn is_just(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class) && self.tag.is_none()
    }

    pub fn tag_besides(&self, said: &str) -> String {
        self.tag.iter().filter(|tag| *tag != said).map(|tag| format!(" [{tag}]")).collect()
    }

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

/// What an object with a prototype but no constructor is called: its chain, to the end.
fn classless(cx: &mut Context, object: Object) -> Option<String> {
    let (links, root) =
        std::iter::successors(object.shape().prototype(), |link| link.shape().prototype()).enumerate().last()?;
    let is_empty = root.own_keys(cx).is_ok_and(Array::is_empty);
    let end = if is_empty { "[Object: null prototype] {}" } else { "[Object: null prototype]" };
    Some(format!("{}{end}{}", "Object <".repeat(links + 1), ">".repeat(links + 1)))
}
