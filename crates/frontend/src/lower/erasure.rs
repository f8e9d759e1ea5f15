//! Which parts of a file are only types. A function's `toString` has spaces in their place, as on Node.

use std::sync::Arc;

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::span_of;
use crate::source::Span;

/// A range of the text that is TypeScript and not JavaScript.
#[derive(Clone, Copy)]
pub(crate) enum Erased {
    Whole(Span),
    /// A type after its colon, with any `?` or `!` before that.
    Annotation(Span),
    /// A range in which only modifiers such as `private` are erased.
    Modifiers(Span),
}

/// The text with spaces for all that is erased. Line breaks and offsets stay as they are.
pub(crate) fn without_types(text: &str, erased: &[Erased]) -> String {
    const MODIFIERS: [&str; 6] = ["abstract", "override", "private", "protected", "public", "readonly"];
    let mut bytes = text.as_bytes().to_vec();
    let mut blank = |start: usize, end: usize| {
        let stretch = bytes.get_mut(start..end).unwrap_or_default();
        stretch.iter_mut().filter(|byte| !b"\r\n\t".contains(byte)).for_each(|byte| *byte = b' ');
    };
    for &part in erased {
        match part {
            Erased::Whole(Span { start, end }) => blank(start as usize, end as usize),
            Erased::Annotation(Span { start, end }) => {
                let before = text.get(..start as usize).unwrap_or_default().trim_end();
                blank(before.strip_suffix(['?', '!']).map_or(start as usize, str::len), end as usize)
            }
            Erased::Modifiers(Span { start, end }) => {
                let mut at = start as usize;
                for word in text.get(at..end as usize).unwrap_or_default().split_inclusive(char::is_whitespace) {
                    if MODIFIERS.contains(&word.trim_end()) {
                        blank(at, at + word.len());
                    }
                    at += word.len();
                }
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Collects the stretches of a file that are only types.
pub(super) struct Erasures {
    text: Option<Arc<str>>,
    erased: Vec<Erased>,
}

impl Erasures {
    pub fn new(text: Option<Arc<str>>) -> Self {
        Self { text, erased: Vec::new() }
    }

    pub fn finish(self) -> Vec<Erased> {
        self.erased
    }

    pub fn erase_annotation(&mut self, annotation: &ast::TsTypeAnn) {
        self.erased.push(Erased::Annotation(span_of(annotation)));
    }

    pub fn erase(&mut self, node: &impl Spanned) {
        self.erased.push(Erased::Whole(span_of(node)));
    }

    /// Erases what an expression such as `value as T` has around its value.
    pub fn erase_around(&mut self, whole: &impl Spanned, value: &impl Spanned) {
        let whole = span_of(whole);
        let value = span_of(value);
        let sides = [Span { start: whole.start, end: value.start }, Span { start: value.end, end: whole.end }];
        self.erased.extend(sides.map(Erased::Whole));
    }

    fn erase_modifiers(&mut self, member: &impl Spanned, name: &impl Spanned) {
        self.erased.push(Erased::Modifiers(Span { start: span_of(member).start, end: span_of(name).start }));
    }

    /// Erases a function's `this` parameter, with its comma.
    pub fn erase_this(&mut self, function: &ast::Function) {
        if let Some(this) = function.this_param.as_ref().map(span_of) {
            let end = function.params.first().map_or(this.end, |next| span_of(next).start);
            self.erased.push(Erased::Whole(Span { end, ..this }));
        }
    }

    /// Erases a declaration if nothing is left of it at run time.
    pub fn erase_declaration(&mut self, declaration: &ast::Decl) {
        let is_overload = declaration.as_fn_decl().is_some_and(|it| it.function.body.is_none());
        if is_overload || declaration.is_ts_interface() || declaration.is_ts_type_alias() {
            self.erase(declaration);
        }
    }

    /// Erases a class's `implements` clause, its members' modifiers, and the members that are only declared.
    /// Annotations and type parameters are erased where they are lowered.
    pub fn erase_in_class(&mut self, class: &ast::Class) {
        if let (Some(text), [first, ..], [.., last]) = (&self.text, &class.implements[..], &class.implements[..])
            && let Some(start) = text.get(..span_of(first).start as usize).and_then(|it| it.rfind("implements"))
        {
            self.erased.push(Erased::Whole(Span { start: start as u32, end: span_of(last).end }));
        }
        for member in &class.body {
            match member {
                ast::ClassMember::Method(it) if it.function.body.is_some() => self.erase_modifiers(it, &it.key),
                ast::ClassMember::ClassProp(it) if !it.declare && !it.is_abstract => self.erase_modifiers(it, &it.key),
                ast::ClassMember::PrivateProp(it) => self.erase_modifiers(it, &it.key),
                ast::ClassMember::Constructor(it) if it.body.is_some() => {
                    self.erase_modifiers(it, &it.key);
                    let properties = it.params.iter().filter_map(ast::ParamOrTsParamProp::as_ts_param_prop);
                    properties.for_each(|property| self.erase_modifiers(property, &property.param));
                }
                ast::ClassMember::Method(_)
                | ast::ClassMember::ClassProp(_)
                | ast::ClassMember::Constructor(_)
                | ast::ClassMember::TsIndexSignature(_) => self.erase(member),
                _ => {}
            }
        }
    }
}
