//! The names, members and elements that only an extension has, as targets.

use tsir::internal::{Opcode, ValueId};

use crate::generate::Generator;
use crate::generate::access::Access;
use crate::generate::reference::Target;
use crate::hir::*;
use crate::infer::native::{Form, Test};
use crate::syntax::Definition;

#[derive(Clone)]
pub(in crate::generate) enum Extended {
    /// Something that cannot be assigned to.
    Value(ValueId),
    /// A class's property, whose calls have a `this` of their own.
    Static { class: ValueId, name: Name, receiver: ValueId },
    /// With the home object, if the methods are those of `super`.
    Indexer { object: ValueId, key: ValueId, home: Option<ValueId>, is_certain: bool },
    /// What a reference is to.
    Referent(ValueId),
}

impl Extended {
    pub fn receiver(&self) -> Option<ValueId> {
        if let Self::Static { receiver, .. } = *self { Some(receiver) } else { None }
    }
}

impl Generator<'_> {
    /// A binding that no name here stands for.
    pub(super) fn defined_target(&mut self, definition: Definition) -> Target {
        let name = definition.data(self.db).name.clone();
        match Access::of(self.db, definition) {
            Some(access) => Target::Binding { access, name, initialized: false },
            None => Target::Undeclared(name),
        }
    }

    pub(super) fn extension_function(&mut self, function: Option<Definition>) -> ValueId {
        let Some(definition) = function else { return self.op_with(Opcode::Intrinsic, "Native.view", &[]) };
        let target = self.defined_target(definition);
        self.read(&target)
    }

    pub(in crate::generate) fn extended_target(&mut self, expr: ExprId) -> Option<Target> {
        let target = match (self.form(expr)?, &self.body[expr]) {
            (Form::Print, _) => Extended::Value(self.op_with(Opcode::Intrinsic, "Native.print", &[])),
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
                let home = matches!(self.body[object], Expr::Super(_)).then(|| self.home(object));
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

    fn extended_member(&mut self, form: &Form, object: ValueId, name: &Name) -> Target {
        Target::Extended(match *form {
            Form::Label(position) => {
                return Target::Element { object, key: self.frame.builder.number(position as f64) };
            }
            Form::Static { class, takes_instance } => {
                let class = match class.map(|definition| self.defined_target(definition)) {
                    Some(target) => self.read(&target),
                    None => self.op_with(Opcode::GetProperty, "constructor", &[object]),
                };
                Extended::Static { class, name: name.clone(), receiver: if takes_instance { object } else { class } }
            }
            Form::Extension { function, takes_this } => {
                let mut operands = vec![self.op_with(Opcode::Intrinsic, "Function.prototype.bind", &[])];
                operands.push(self.extension_function(function));
                operands.extend((!takes_this).then(|| self.undefined()).into_iter().chain([object]));
                Extended::Value(self.op_with(Opcode::Call, &**name, &operands))
            }
            Form::Base => Extended::Value(object),
            _ => unreachable!("no member has another form"),
        })
    }

    /// Calls an indexer's `get` or, given a value, its `set`. One that it may lack gives way to the element.
    fn index(
        &mut self,
        [object, key]: [ValueId; 2],
        home: Option<ValueId>,
        is_certain: bool,
        value: Option<ValueId>,
    ) -> ValueId {
        let name = if value.is_some() { "set" } else { "get" };
        let method = match home {
            Some(home) => self.op_with(Opcode::GetSuperProperty, name, &[home, object]),
            None => self.op_with(Opcode::GetProperty, name, &[object]),
        };
        let call =
            |this: &mut Self| this.op_with(Opcode::Call, name, &[&[method, object, key], value.as_slice()].concat());
        if is_certain {
            return call(self);
        }
        // The `set` of a typed array is no indexer's.
        let getter = if value.is_some() { self.op_with(Opcode::GetProperty, "get", &[object]) } else { method };
        let [has_getter, has_method] = [getter, method].map(|it| self.passes(it, &[Test::Kind("function")]));
        let has_both = self.replace_if(has_getter, has_getter, |_| has_method);
        self.choose(has_both, call, |this| match value {
            Some(value) => this.op(Opcode::SetElement, &[object, key, value]),
            None => this.op(Opcode::GetElement, &[object, key]),
        })
    }

    pub(in crate::generate) fn read_extended(&mut self, target: &Extended) -> ValueId {
        match *target {
            Extended::Value(value) => value,
            Extended::Static { class, ref name, .. } => self.op_with(Opcode::GetProperty, &**name, &[class]),
            Extended::Indexer { object, key, home, is_certain } => self.index([object, key], home, is_certain, None),
            Extended::Referent(reference) => self.call_intrinsic("Native.load", &[reference]),
        }
    }

    pub(in crate::generate) fn write_extended(&mut self, target: &Extended, value: ValueId) {
        match *target {
            Extended::Value(_) => self.throw_error("TypeError", "This cannot be assigned to"),
            Extended::Static { class, ref name, .. } => _ = self.op_with(Opcode::SetProperty, &**name, &[class, value]),
            Extended::Indexer { object, key, home, is_certain } => {
                _ = self.index([object, key], home, is_certain, Some(value))
            }
            Extended::Referent(reference) => _ = self.call_intrinsic("Native.store", &[reference, value]),
        }
    }
}
