//! Literals: primitives, templates, arrays and objects.

use tsir::internal::{Opcode, Prediction, Text, Value};

use super::Generator;
use super::frame::HomeObject;
use super::variables::Slot;
use crate::hir::*;

/// A longer literal is made in steps, so that not all its values are live at once.
const LONGEST_AT_ONCE: usize = 64;

/// A property's key, evaluated.
#[derive(Clone)]
pub(super) enum PropertyKey {
    Name(Text),
    Value(Value),
}

impl Generator<'_> {
    pub(super) fn literal(&mut self, literal: &Literal) -> Value {
        match literal {
            Literal::Null => self.build.null(),
            Literal::Boolean(truth) => self.build.boolean(*truth),
            Literal::Number(number) => self.build.number(number.value()),
            Literal::String(text) => self.build.string(text.clone()),
            Literal::BigInt(digits) => self.build.big_int(&**digits),
        }
    }

    pub(super) fn template(&mut self, strings: &[Text], values: &[ExprId]) -> Value {
        let mut parts = Vec::new();
        for (index, string) in strings.iter().enumerate() {
            if !string.units().is_empty() || values.is_empty() {
                parts.push(self.build.string(string.clone()));
            }
            if let Some(&value) = values.get(index) {
                let value = self.expr(value);
                parts.push(self.build.to_string(value));
            }
        }
        if let [only] = parts[..] { only } else { self.build.concat(&parts) }
    }

    /// The frozen array of a tagged template's strings, which is made once.
    pub(super) fn template_object(&mut self, expr: ExprId, template: &TaggedTemplate) -> Value {
        let symbol = self.symbol(&format!(":{}.<template {}>", self.id.key(self.db).0, expr.index()));
        self.output.globals.push((symbol.clone(), Prediction::Any));
        let kept = self.build.load_global(symbol.clone());
        let missing = self.build.is_empty(kept);
        self.replace_if(missing, kept, |this| {
            let [cooked, raw] =
                [template.cooked.clone(), template.raw.iter().cloned().map(Some).collect()].map(|strings| {
                    let string = |text: Option<Text>| match text {
                        Some(text) => this.build.string(text),
                        None => this.build.undefined(),
                    };
                    let strings: Vec<_> = strings.into_iter().map(string).collect();
                    this.build.array(&strings)
                });
            let object = this.build.template_object(cooked, raw);
            this.build.store_global(symbol, object);
            object
        })
    }

    /// `None` is a hole.
    pub(super) fn array(&mut self, elements: impl Iterator<Item = Option<Argument>>) -> Value {
        let mut elements = elements.peekable();
        let mut first = Vec::new();
        while let Some(element) =
            elements.next_if(|element| first.len() < LONGEST_AT_ONCE && element.is_none_or(|element| !element.spread))
        {
            first.push(self.element(element));
        }
        let array = self.build.array(&first);
        for element in elements {
            let value = self.element(element);
            self.build.operator(
                if element.is_some_and(|element| element.spread) { Opcode::AppendAll } else { Opcode::Append },
                &[array, value],
            );
        }
        array
    }

    fn element(&mut self, element: Option<Argument>) -> Value {
        match element {
            Some(element) => self.expr(element.value),
            None => self.build.empty(),
        }
    }

    pub(super) fn key(&mut self, key: &Key) -> PropertyKey {
        if let Key::Computed(key) = key {
            let key = self.expr(*key);
            let any_object = self.build.boolean(true);
            return PropertyKey::Value(self.build.to_property_key(key, any_object));
        }
        self.named_key(key.name())
    }

    pub(super) fn named_key(&mut self, name: &str) -> PropertyKey {
        let name = Text::from(name);
        name.array_index().map_or(PropertyKey::Name(name), |index| PropertyKey::Value(self.build.number(index.into())))
    }

    pub(super) fn key_value(&mut self, key: &PropertyKey) -> Value {
        match key {
            PropertyKey::Name(name) => self.build.string(name.clone()),
            PropertyKey::Value(value) => *value,
        }
    }

    pub(super) fn define(&mut self, object: Value, key: PropertyKey, value: Value) {
        match key {
            PropertyKey::Name(name) => self.build.define_property(name, object, value),
            PropertyKey::Value(key) => self.build.define_element(object, key, value),
        };
    }

    /// The value of a property. An anonymous function or class is named after a key that is known only now.
    pub(super) fn value_for(&mut self, key: &PropertyKey, value: ExprId) -> Value {
        match (key, &self.body[self.body.without_types(value)]) {
            (&PropertyKey::Value(key), &Expr::Class(class)) if self.body[class].name.is_empty() => {
                self.class(class, Some(key))
            }
            (&PropertyKey::Value(key), &Expr::Function(function)) if self.body[function].name.is_empty() => {
                let function = self.expr(value);
                self.build.set_function_name(function, key);
                function
            }
            _ => self.expr(value),
        }
    }

    /// Defines a method, getter or setter, and gives its key.
    pub(super) fn define_member(
        &mut self,
        object: Value,
        key: &Key,
        role: Role,
        enumerable: bool,
        function: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let evaluated = self.key(key);
        let name = self.key_value(&evaluated);
        let function = function(self);
        let enumerable = self.build.boolean(enumerable);
        if let Key::Computed(_) = key {
            self.build.set_function_name(function, name);
        }
        match role {
            Role::Getter => self.build.define_getter(object, name, function, enumerable),
            Role::Setter => self.build.define_setter(object, name, function, enumerable),
            _ => self.build.define_method(object, name, function, enumerable),
        };
        name
    }

    pub(super) fn object(&mut self, expr: ExprId, properties: &[Property]) -> Value {
        let has_methods = properties.iter().any(|property| matches!(property, Property::Method { .. }));
        if has_methods {
            self.declare_slot(Slot::Literal(expr), "<literal>", Prediction::Any);
        }
        let mut keys = Vec::new();
        let mut values = Vec::new();
        for property in properties.iter().take(LONGEST_AT_ONCE) {
            let (Property::Value { key: Key::Named(key), .. } | Property::Method { key: Key::Named(key), .. }) =
                property
            else {
                break;
            };
            let name = Text::from(&*key.name);
            if name.array_index().is_some() || keys.contains(&name) {
                break;
            }
            values.push(match *property {
                Property::Value { value, .. } => self.expr(value),
                Property::Method { function, .. } if self.body[function].role == Role::Method => {
                    self.closure(function, HomeObject::Literal(expr))
                }
                _ => break,
            });
            keys.push(name);
        }
        let (object, done) = if let Some(&Property::Spread(source)) = properties.first() {
            let source = self.expr(source);
            (self.build.copy_object(source), 1)
        } else {
            (self.build.object(keys, &values), values.len())
        };
        if has_methods {
            self.store_slot(Slot::Literal(expr), object);
        }
        properties[done..].iter().for_each(|property| self.add_property(expr, object, property));
        object
    }

    fn add_property(&mut self, literal: ExprId, object: Value, property: &Property) {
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
                self.build.operator(opcode, &[object, value]);
            }
        }
    }
}
