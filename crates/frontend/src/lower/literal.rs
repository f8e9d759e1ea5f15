//! Literals: primitives, templates, arrays and objects.

use swc_ecma_ast as ast;
use tsir::internal::semantics;

use super::early::has_invalid_escape;
use super::function::Naming;
use super::{Lowerer, text_of};
use crate::hir::*;

impl Lowerer {
    pub(super) fn literal(&mut self, literal: &ast::Lit) -> Expr {
        Expr::Literal(match literal {
            ast::Lit::Null(_) => Literal::Null,
            ast::Lit::Bool(it) => Literal::Boolean(it.value),
            ast::Lit::Num(it) => Literal::Number(Number::new(it.value)),
            ast::Lit::Str(it) => Literal::String(text_of(&it.value)),
            ast::Lit::BigInt(it) => Literal::BigInt(it.value.to_string().into()),
            ast::Lit::JSXText(it) => Literal::String(text_of(&it.value)),
            ast::Lit::Regex(it) => {
                self.early_errors().check_regex(it);
                return Expr::RegExp { pattern: it.exp.clone(), flags: it.flags.clone() };
            }
        })
    }

    pub(super) fn template(&mut self, it: &ast::Tpl) -> Expr {
        let strings = it.quasis.iter().map(|part| part.cooked.as_ref().map(text_of).unwrap_or_default()).collect();
        Expr::Template { strings, values: self.exprs(&it.exprs) }
    }

    pub(super) fn tagged_template(&mut self, it: &ast::TaggedTpl) -> Expr {
        let cooked =
            |part: &ast::TplElement| part.cooked.as_ref().filter(|_| !has_invalid_escape(&part.raw)).map(text_of);
        let raw = |part: &ast::TplElement| part.raw.replace("\r\n", "\n").replace('\r', "\n").as_str().into();
        Expr::TaggedTemplate(Box::new(TaggedTemplate {
            tag: self.expr(&it.tag),
            type_arguments: self.type_arguments(it.type_params.as_deref()),
            cooked: it.tpl.quasis.iter().map(cooked).collect(),
            raw: it.tpl.quasis.iter().map(raw).collect(),
            values: self.exprs(&it.tpl.exprs),
        }))
    }

    pub(super) fn array(&mut self, it: &ast::ArrayLit) -> Expr {
        Expr::Array(it.elems.iter().map(|item| item.as_ref().map(|item| self.argument(item))).collect())
    }

    pub(super) fn object(&mut self, it: &ast::ObjectLit) -> Expr {
        let properties: Vec<_> = it.props.iter().map(|property| self.property(property)).collect();
        self.early_errors().check_object(&properties, it);
        Expr::Object(properties)
    }

    pub(super) fn key(&mut self, key: &ast::PropName) -> Key {
        let name: Name = match key {
            ast::PropName::Ident(name) => name.sym.clone(),
            ast::PropName::Num(number) => semantics::number_text(number.value).into(),
            ast::PropName::BigInt(number) => number.value.to_string().into(),
            ast::PropName::Computed(computed) => return Key::Computed(self.expr(&computed.expr)),
            ast::PropName::Str(string) => match string.value.as_str() {
                Some(name) => name.into(),
                None => {
                    return Key::Computed(
                        self.builder.add(Expr::Literal(Literal::String(text_of(&string.value))), string),
                    );
                }
            },
        };
        Key::Named(self.builder.ident(&name, key))
    }

    fn property(&mut self, property: &ast::PropOrSpread) -> Property {
        let (key, function, role) = match property {
            ast::PropOrSpread::Spread(spread) => return Property::Spread(self.expr(&spread.expr)),
            ast::PropOrSpread::Prop(property) => match &**property {
                ast::Prop::Method(it) => (&it.key, &it.function, Role::Method),
                ast::Prop::Getter(it) => (&it.key, &it.function, Role::Getter),
                ast::Prop::Setter(it) => (&it.key, &it.function, Role::Setter),
                ast::Prop::Shorthand(name) | ast::Prop::Assign(ast::AssignProp { key: name, .. }) => {
                    if property.is_assign() {
                        self.problems.error(1312, property, "`=` can follow a property's name only in a pattern");
                    }
                    return Property::Value {
                        key: Key::Named(self.builder.ident(&name.sym, name)),
                        value: self.name(name),
                    };
                }
                ast::Prop::KeyValue(it) => {
                    let key = self.key(&it.key);
                    return match key.name() {
                        "__proto__" => Property::Prototype(self.expr(&it.value)),
                        _ if let Key::Computed(computed) = key => {
                            Property::Value { value: self.stored_expr(&it.value, computed), key }
                        }
                        name => Property::Value { value: self.named_expr(&it.value, name), key },
                    };
                }
            },
        };
        let key = self.key(key);
        let naming =
            Naming { path: self.method_path("", &key, function), name: key.name().into(), role, home: Home::Object };
        Property::Method { function: self.function(function, naming, None), key }
    }
}
