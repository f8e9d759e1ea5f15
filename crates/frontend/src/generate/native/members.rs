//! The names, members and elements that only an extension has, as targets.

use tsir::internal::Value;

use crate::generate::Generator;
use crate::generate::access::Access;
use crate::generate::reference::Target;
use crate::hir::*;
use crate::infer::native::{Form, Test};
use crate::syntax::Definition;

#[derive(Clone)]
pub(in crate::generate) enum Extended {
    /// Something that cannot be assigned to.
    Value(Value),
    /// A class's property, whose calls have a `this` of their own.
    Static { class: Value, name: Name, receiver: Value },
    /// With the home object, if the methods are those of `super`.
    Indexer { object: Value, key: Value, home: Option<Value>, is_certain: bool },
    /// What a reference is to.
    Referent(Value),
}

impl Extended {
    pub fn receiver(&self) -> Option<Value> {
        if let Self::Static { receiver, .. } = *self { Some(receiver) } else { None }
    }
}

impl Generator<'_> {
    /// The target for a declaration that the checker has found, and that may have no name in this scope.
    pub(super) fn defined_target(&mut self, definition: Definition) -> Target {
        let name = definition.data(self.db).name.clone();
        match Access::of(self.db, definition) {
            Some(access) => Target::Binding { access, name, initialized: false },
            None => Target::Undeclared(name),
        }
    }

    pub(super) fn extension_function(&mut self, function: Option<Definition>) -> Value {
        let Some(definition) = function else { return self.build.intrinsic("Native.view") };
        let target = self.defined_target(definition);
        self.read(&target)
    }

    pub(in crate::generate) fn extended_target(&mut self, expr: ExprId) -> Option<Target> {
        let target = match (self.form(expr)?, &self.body[expr]) {
            (Form::Print, _) => Extended::Value(self.build.intrinsic("Native.print")),
            (Form::Assert, _) => {
                Extended::Value(self.made_up_function(expr, ("assert", 2), |this, given| this.assert(expr, given)))
            }
            (Form::CFunction(name, signature), _) => Extended::Value(self.c_function(expr, name, signature)),
            (Form::Refused(what), _) => Extended::Value(self.refuse(expr, what)),
            (Form::Dereference, Expr::Call { call, .. }) => Extended::Referent(self.expr(call.arguments[0].value)),
            (&Form::Hidden(definition), _) => return Some(self.defined_target(definition)),
            (form, &Expr::Member { object, ref name, optional }) => {
                let object = self.link(object, optional);
                return Some(self.extended_member(form, object, &name.name));
            }
            (&Form::Indexer { is_certain }, &Expr::Index { object, index, optional }) => {
                let home = matches!(self.body[object], Expr::Super(_)).then(|| self.home(self.body.anchor(object)));
                let object = if home.is_some() { self.this() } else { self.link(object, optional) };
                Extended::Indexer { object, key: self.expr(index), home, is_certain }
            }
            (Form::Offset, &Expr::Index { object, index, optional }) => {
                let arguments = [self.link(object, optional), self.expr(index)];
                Extended::Value(self.call_intrinsic("Native.offset", &arguments))
            }
            _ => return None,
        };
        Some(Target::Extended(target))
    }

    fn extended_member(&mut self, form: &Form, object: Value, name: &Name) -> Target {
        Target::Extended(match *form {
            Form::Label(position) => {
                return Target::Element { object, key: self.build.number(position as f64) };
            }
            Form::Static { class, takes_instance } => {
                let class = match class.map(|definition| self.defined_target(definition)) {
                    Some(target) => self.read(&target),
                    None => self.build.get_property("constructor", object),
                };
                Extended::Static { class, name: name.clone(), receiver: if takes_instance { object } else { class } }
            }
            Form::Extension { function, takes_this } => {
                let bind = self.build.intrinsic("Function.prototype.bind");
                let function = self.extension_function(function);
                let bound = if takes_this { vec![object] } else { vec![self.build.undefined(), object] };
                Extended::Value(self.build.call(&**name, bind, function, &bound))
            }
            Form::Base => Extended::Value(object),
            _ => unreachable!("no member has another form"),
        })
    }

    /// Calls an indexer's `get` or, given a value, its `set`. Unless the object certainly has the method, this
    /// tests for it, and falls back on an ordinary element.
    fn index(
        &mut self,
        [object, key]: [Value; 2],
        home: Option<Value>,
        is_certain: bool,
        value: Option<Value>,
    ) -> Value {
        let name = if value.is_some() { "set" } else { "get" };
        let method = match home {
            Some(home) => self.build.get_super_property(name, home, object),
            None => self.build.get_property(name, object),
        };
        let call = |this: &mut Self| this.build.call(name, method, object, &[&[key], value.as_slice()].concat());
        if is_certain {
            return call(self);
        }
        // The `set` of a typed array is no indexer's.
        let getter = if value.is_some() { self.build.get_property("get", object) } else { method };
        let [has_getter, has_method] = [getter, method].map(|it| self.passes(it, &[Test::Kind("function")]));
        let has_both = self.replace_if(has_getter, has_getter, |_| has_method);
        self.choose(has_both, call, |this| match value {
            Some(value) => this.build.set_element(object, key, value),
            None => this.build.get_element(object, key),
        })
    }

    pub(in crate::generate) fn read_extended(&mut self, target: &Extended) -> Value {
        match *target {
            Extended::Value(value) => value,
            Extended::Static { class, ref name, .. } => self.build.get_property(&**name, class),
            Extended::Indexer { object, key, home, is_certain } => self.index([object, key], home, is_certain, None),
            Extended::Referent(reference) => self.call_intrinsic("Native.load", &[reference]),
        }
    }

    pub(in crate::generate) fn write_extended(&mut self, target: &Extended, value: Value) {
        match *target {
            Extended::Value(_) => self.throw_error("TypeError", "This cannot be assigned to"),
            Extended::Static { class, ref name, .. } => _ = self.build.set_property(&**name, class, value),
            Extended::Indexer { object, key, home, is_certain } => {
                _ = self.index([object, key], home, is_certain, Some(value))
            }
            Extended::Referent(reference) => _ = self.call_intrinsic("Native.store", &[reference, value]),
        }
    }
}
