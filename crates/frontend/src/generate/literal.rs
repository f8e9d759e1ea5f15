//! Literals: primitives, templates, arrays and objects.

use tsir::internal::{Attr, Opcode, Prediction, Text, ValueId};

use super::Generator;
use super::frame::{HomeObject, Slot};
use crate::hir::*;

/// A longer literal is made in steps, so that not all its values are live at once.
const LONGEST_AT_ONCE: usize = 64;

/// A property's key, evaluated.
#[derive(Clone)]
pub(super) enum PropertyKey {
    Name(Text),
    Value(ValueId),
}

impl Generator<'_> {
    pub(super) fn literal(&mut self, literal: &Literal) -> ValueId {
        match literal {
            Literal::Null => self.op(Opcode::Null, &[]),
            Literal::Boolean(truth) => self.boolean(*truth),
            Literal::Number(number) => self.frame.builder.number(number.value()),
            Literal::String(text) => self.frame.builder.string(text.clone()),
            Literal::BigInt(digits) => self.op_with(Opcode::BigInt, &**digits, &[]),
        }
    }

    pub(super) fn template(&mut self, strings: &[Text], values: &[ExprId]) -> ValueId {
        let mut parts = Vec::new();
        for (index, string) in strings.iter().enumerate() {
            if !string.units().is_empty() || values.is_empty() {
                parts.push(self.frame.builder.string(string.clone()));
            }
            if let Some(&value) = values.get(index) {
                let value = self.expr(value);
                parts.push(self.op(Opcode::ToString, &[value]));
            }
        }
        if let [only] = parts[..] { only } else { self.op(Opcode::Concat, &parts) }
    }

    /// The frozen array of a tagged template's strings, which is made once.
    pub(super) fn template_object(&mut self, expr: ExprId, template: &TaggedTemplate) -> ValueId {
        let symbol = self.symbol(&format!(":{}.<template {}>", self.id.key(self.db).0, expr.index()));
        self.output.globals.push((symbol.clone(), Prediction::Any));
        let kept = self.op_with(Opcode::LoadGlobal, symbol.clone(), &[]);
        let missing = self.op(Opcode::IsEmpty, &[kept]);
        self.replace_if(missing, kept, |this| {
            let arrays = [template.cooked.clone(), template.raw.iter().cloned().map(Some).collect()].map(|strings| {
                let string = |text: Option<Text>| match text {
                    Some(text) => this.frame.builder.string(text),
                    None => this.undefined(),
                };
                let strings: Vec<_> = strings.into_iter().map(string).collect();
                this.op(Opcode::Array, &strings)
            });
            let object = this.op(Opcode::TemplateObject, &arrays);
            this.frame.builder.effect(Opcode::StoreGlobal, [symbol.into()], &[object]);
            object
        })
    }

    /// `None` is a hole.
    pub(super) fn array(&mut self, elements: impl Iterator<Item = Option<Argument>>) -> ValueId {
        let (mut elements, mut first) = (elements.peekable(), Vec::new());
        while let Some(element) =
            elements.next_if(|element| first.len() < LONGEST_AT_ONCE && element.is_none_or(|element| !element.spread))
        {
            first.push(self.element(element));
        }
        let array = self.op(Opcode::Array, &first);
        for element in elements {
            let value = self.element(element);
            self.op(
                if element.is_some_and(|element| element.spread) { Opcode::AppendAll } else { Opcode::Append },
                &[array, value],
            );
        }
        array
    }

    fn element(&mut self, element: Option<Argument>) -> ValueId {
        match element {
            Some(element) => self.expr(element.value),
            None => self.op(Opcode::Empty, &[]),
        }
    }

    pub(super) fn key(&mut self, key: &Key) -> PropertyKey {
        if let Key::Computed(key) = key {
            let (key, any_object) = (self.expr(*key), self.boolean(true));
            return PropertyKey::Value(self.op(Opcode::ToPropertyKey, &[key, any_object]));
        }
        self.named_key(key.name())
    }

    pub(super) fn named_key(&mut self, name: &str) -> PropertyKey {
        let name = Text::from(name);
        name.array_index()
            .map_or(PropertyKey::Name(name), |index| PropertyKey::Value(self.frame.builder.number(index.into())))
    }

    pub(super) fn key_value(&mut self, key: &PropertyKey) -> ValueId {
        match key {
            PropertyKey::Name(name) => self.frame.builder.string(name.clone()),
            PropertyKey::Value(value) => *value,
        }
    }

    pub(super) fn define(&mut self, object: ValueId, key: PropertyKey, value: ValueId) {
        match key {
            PropertyKey::Name(name) => self.op_with(Opcode::DefineProperty, name, &[object, value]),
            PropertyKey::Value(key) => self.op(Opcode::DefineElement, &[object, key, value]),
        };
    }

    /// The value of a property. An anonymous function or class is named after a key that is known only now.
    pub(super) fn value_for(&mut self, key: &PropertyKey, value: ExprId) -> ValueId {
        match (key, &self.body[self.body.without_types(value)]) {
            (&PropertyKey::Value(key), &Expr::Class(class)) if self.body[class].name.is_empty() => {
                self.class(class, Some(key))
            }
            (&PropertyKey::Value(key), &Expr::Function(function)) if self.body[function].name.is_empty() => {
                let function = self.expr(value);
                self.op(Opcode::SetFunctionName, &[function, key]);
                function
            }
            _ => self.expr(value),
        }
    }

    /// Defines a method, getter or setter.
    pub(super) fn define_member(
        &mut self,
        object: ValueId,
        key: &Key,
        role: Role,
        enumerable: bool,
        function: impl FnOnce(&mut Self) -> ValueId,
    ) -> ValueId {
        let evaluated = self.key(key);
        let operands = [object, self.key_value(&evaluated), function(self), self.boolean(enumerable)];
        if let Key::Computed(_) = key {
            self.op(Opcode::SetFunctionName, &[operands[2], operands[1]]);
        }
        let opcode = match role {
            Role::Getter => Opcode::DefineGetter,
            Role::Setter => Opcode::DefineSetter,
            _ => Opcode::DefineMethod,
        };
        self.op(opcode, &operands);
        operands[1]
    }

    pub(super) fn object(&mut self, expr: ExprId, properties: &[Property]) -> ValueId {
        let has_methods = properties.iter().any(|property| matches!(property, Property::Method { .. }));
        if has_methods {
            self.frame.declare(Slot::Literal(expr), "<literal>", Prediction::Any);
        }
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for property in properties.iter().take(LONGEST_AT_ONCE) {
            let (Property::Value { key: Key::Named(key), .. } | Property::Method { key: Key::Named(key), .. }) =
                property
            else {
                break;
            };
            let name = Text::from(&*key.name);
            if name.array_index().is_some() || keys.contains(&Attr::Text(name.clone())) {
                break;
            }
            values.push(match *property {
                Property::Value { value, .. } => self.expr(value),
                Property::Method { function, .. } if self.body[function].role == Role::Method => {
                    self.closure(function, HomeObject::Literal(expr))
                }
                _ => break,
            });
            keys.push(Attr::Text(name));
        }
        let (object, done) = if let Some(&Property::Spread(source)) = properties.first() {
            let source = self.expr(source);
            (self.op(Opcode::CopyObject, &[source]), 1)
        } else {
            (self.frame.builder.op_with(Opcode::Object, keys, &values), values.len())
        };
        if has_methods {
            self.frame.store(Slot::Literal(expr), object);
        }
        properties[done..].iter().for_each(|property| self.add_property(expr, object, property));
        object
    }

    fn add_property(&mut self, literal: ExprId, object: ValueId, property: &Property) {
        match *property {
            Property::Value { ref key, value } => {
                let key = self.key(key);
                let value = self.value_for(&key, value);
                self.define(object, key, value);
            }
            Property::Method { ref key, function } => {
                self.define_member(object, key, self.body[function].role, true, |this| {
                    this.closure(function, HomeObject::Literal(literal))
                });
            }
            Property::Spread(value) | Property::Prototype(value) => {
                let opcode = if matches!(property, Property::Spread(_)) {
                    Opcode::CopyProperties
                } else {
                    Opcode::SetLiteralPrototype
                };
                let value = self.expr(value);
                self.op(opcode, &[object, value]);
            }
        }
    }
}
