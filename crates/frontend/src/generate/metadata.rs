//! `emitDecoratorMetadata`: the decorators that `tsc` adds to tell `Reflect.metadata` the types of what is decorated.

use tsir::internal::Value;

use super::Generator;
use super::reference::Target;
use crate::db::Db;
use crate::hir::*;
use crate::infer::{Serialized, serialized};
use crate::syntax::{self, BodyId};

fn of_annotation(db: &dyn Db, id: BodyId, annotation: Option<TypeSyntaxId>) -> Serialized {
    annotation.map_or(Serialized::OBJECT, |written| serialized(db, id, written).clone())
}

/// Firewall: the types of a function's parameters, and of its result.
#[salsa::tracked]
fn signature(db: &dyn Db, id: BodyId, function: FunctionId) -> (Vec<Serialized>, Serialized) {
    let body = syntax::body(db, id);
    let element = |list: TypeSyntaxId| match &body[list] {
        &TypeSyntax::Array(element) => Some(element),
        TypeSyntax::Named { arguments, .. } => arguments.first().copied(),
        _ => None,
    };
    let written = |it: &Parameter| if it.rest { it.annotation.and_then(element) } else { it.annotation };
    let result = match body[function] {
        Function { returns: None, is_async: true, .. } => Serialized::Builtin("Promise"),
        Function { returns: None, role: Role::Method, .. } => Serialized::Undefined,
        Function { returns, .. } => of_annotation(db, id, returns),
    };
    (body[function].parameters.iter().map(|it| of_annotation(db, id, written(it))).collect(), result)
}

impl<'a> Generator<'a> {
    fn signature_of(&self, callable: &Callable) -> &'a (Vec<Serialized>, Serialized) {
        let (id, function) = self.id.function(self.db, callable);
        signature(self.db, id, function)
    }

    /// The decorators for a class, which has one only if it has a constructor.
    pub(super) fn class_metadata(&mut self, class: &Class) -> Vec<Value> {
        let is_written = |constructor: &&Callable| {
            let (id, function) = self.id.function(self.db, constructor);
            syntax::body(self.db, id)[function].construction.as_ref().is_some_and(|it| !it.implicit)
        };
        let wanted = class.constructor.as_ref().filter(|it| self.config.emit_decorator_metadata && is_written(it));
        Vec::from_iter(wanted.map(|constructor| self.parameter_types(class, &self.signature_of(constructor).0)))
    }

    pub(super) fn member_metadata(&mut self, class: &Class, member: &Member) -> Vec<Value> {
        match &member.kind {
            _ if !self.config.emit_decorator_metadata => Vec::new(),
            &MemberKind::Field { annotation, .. } => {
                vec![self.one_type(class, "design:type", &of_annotation(self.db, self.id, annotation))]
            }
            MemberKind::Method { role: Role::Method, function, .. } => {
                let (parameters, result) = self.signature_of(function);
                vec![
                    self.one_type(class, "design:type", &Serialized::Builtin("Function")),
                    self.parameter_types(class, parameters),
                    self.one_type(class, "design:returntype", result),
                ]
            }
            MemberKind::Method { key, function, .. } => {
                let setter = class.members.iter().find_map(|other| match &other.kind {
                    MemberKind::Method { key: its, role: Role::Setter, function } if its.name() == key.name() => {
                        (other.modifiers.is_static == member.modifiers.is_static).then_some(function)
                    }
                    _ => None,
                });
                let (parameters, result) = self.signature_of(setter.unwrap_or(function));
                let own = self.one_type(class, "design:type", parameters.first().unwrap_or(result));
                vec![own, self.parameter_types(class, parameters)]
            }
            _ => Vec::new(),
        }
    }

    fn parameter_types(&mut self, class: &Class, parameters: &[Serialized]) -> Value {
        let values: Vec<_> = parameters.iter().map(|parameter| self.serialized_value(class, parameter)).collect();
        let arguments = [self.build.string("design:paramtypes"), self.build.array(&values)];
        self.call_intrinsic("Decorators.legacyMetadata", &arguments)
    }

    fn one_type(&mut self, class: &Class, key: &str, ty: &Serialized) -> Value {
        let arguments = [self.build.string(key), self.serialized_value(class, ty)];
        self.call_intrinsic("Decorators.legacyMetadata", &arguments)
    }

    fn serialized_value(&mut self, class: &Class, ty: &Serialized) -> Value {
        let (first, rest) = match ty {
            Serialized::Named(path) if let [first, rest @ ..] = &path[..] => (first, rest),
            Serialized::Builtin(name) => return self.build.lookup_name(*name),
            _ => return self.build.undefined(),
        };
        let name = Reference { name: first.clone(), scope: class.scope, anchor: Anchor::default() };
        let (mut value, is_declared) = match self.named_target(&name) {
            Target::Undeclared(_) => (self.build.lookup_name_or_undefined(&**first), false),
            target => (self.read(&target), true),
        };
        for name in rest {
            let is_object = self.build.is_object(value);
            value = self.replace_if(is_object, value, |this| this.build.get_property(&**name, value));
        }
        // A class that a cycle of imports has not defined yet stays `undefined`, which frameworks look for.
        let arguments = [value, self.build.boolean(is_declared && rest.is_empty())];
        self.call_intrinsic("Decorators.legacyType", &arguments)
    }
}
