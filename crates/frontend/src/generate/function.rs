//! Functions: their parameters, their bodies and their closures.

use tsir::internal::prelude::BlockExt;
use tsir::internal::{FunctionKind, Prediction, Signature, Type, Value};

use super::Generator;
use super::class::ClassRef;
use super::control::Jump;
use super::frame::{HomeObject, Receiver};
use super::pattern::Mode;
use super::variables::Slot;
use crate::hir::*;

fn kind_of(function: &Function) -> FunctionKind {
    match (function.role, function.is_async, function.is_generator) {
        (_, true, true) => FunctionKind::AsyncGenerator,
        (_, true, false) => FunctionKind::Async,
        (_, false, true) => FunctionKind::Generator,
        (Role::Function, ..) => FunctionKind::Plain,
        (Role::Arrow | Role::Method, ..) => FunctionKind::Method,
        (Role::Getter, ..) => FunctionKind::Getter,
        (Role::Setter, ..) => FunctionKind::Setter,
        (Role::Constructor, ..) => FunctionKind::Class,
    }
}

impl Generator<'_> {
    /// Generates the function that is the root of a body.
    pub(super) fn root_function(&mut self, id: FunctionId) {
        let home = match self.body[id].home {
            Home::Instance => HomeObject::Prototype(ClassRef::Enclosing),
            Home::Static => HomeObject::Constructor(ClassRef::Enclosing),
            Home::None | Home::Object => HomeObject::None,
        };
        self.function(id, home);
    }

    fn function(&mut self, id: FunctionId, home: HomeObject) -> Vec<Slot> {
        let function = &self.body[id];
        let length =
            function.parameters.iter().take_while(|parameter| parameter.default.is_none() && !parameter.rest).count();
        let signature = Signature {
            sloppy: function.is_sloppy,
            ..Signature::new(kind_of(function), (*function.name).into(), length as u32)
        };
        let receiver = if function.role == Role::Arrow {
            self.frame.receiver
        } else {
            Receiver { function: Some(id), home, ..Receiver::default() }
        };
        self.in_frame(&function.path, signature, Some(id), receiver, |this| this.fill_function(id))
    }

    pub(super) fn closure(&mut self, id: FunctionId, home: HomeObject) -> Value {
        let captures = self.closures.get(&id).cloned().unwrap_or_else(|| self.function(id, home));
        let variables: Vec<_> = captures.iter().map(|&slot| self.variable_of(slot)).collect();
        self.closures.insert(id, captures);
        self.build.closure(self.symbol(&self.body[id].path), &variables)
    }

    pub(super) fn closure_of(&mut self, callable: &Callable, home: HomeObject) -> Value {
        match callable {
            Callable::Inline(function) => self.closure(*function, home),
            Callable::Detached(key) => self.build.closure(self.symbol(&key.0), &[]),
        }
    }

    fn fill_function(&mut self, id: FunctionId) {
        let function = &self.body[id];
        self.start_function(id);
        let callee = self.frame.op.callee(&self.build);
        let this = self.frame.op.this(&self.build);
        if function.construction.is_none() && function.role != Role::Arrow {
            self.build.predicted(this, self.predictions.this(id).clone());
        }
        if function.is_async && !function.is_generator {
            self.build.start_coroutine();
        }
        if function.is_sloppy && function.role != Role::Arrow {
            let this = self.build.sloppy_this(this);
            self.declare_slot(Slot::This(id), "this", Prediction::Any);
            self.store_slot(Slot::This(id), this);
        }
        let own_name = function.written_name.as_ref().zip(self.body[function.scope].parent);
        let own_name = own_name.and_then(|(name, scope)| self.body.declared_in(scope, &name.name, Meanings::RUNTIME));
        if let Some(own) = own_name.filter(|&own| {
            self.body[own].storage == Some(Storage::Callee)
                && self.body[own].declarations == [Declaration::Function(Callable::Inline(id))]
        }) {
            self.declare_slot(Slot::Binding(own), &self.body[own].name, Prediction::Function);
            self.initialize(own, callee);
        }
        self.declare_bindings(function.scope);
        let base_instance =
            function.construction.as_ref().and_then(|construction| self.begin_construction(id, construction));
        self.parameters(id);
        base_instance.into_iter().for_each(|this| self.assign_parameter_properties(id, this));
        if function.is_generator {
            self.build.start_coroutine();
        }
        let result = match &function.body {
            Some(FunctionBody::Expr(value)) => Some(self.expr(*value)),
            Some(FunctionBody::Block(block)) => {
                self.block(block);
                self.at_closing(self.body.anchor(id));
                None
            }
            None => None,
        };
        self.jump(Jump::Return, result);
    }

    pub(super) fn parameter(&mut self, prediction: Prediction) -> Value {
        self.frame.op.entry(&self.build).add_parameter(&self.build, Type::Value, prediction)
    }

    /// A last parameter that holds all further arguments.
    pub(super) fn rest_parameter(&mut self) -> Value {
        self.frame.op.update_header(&self.build, |header| header.signature.variadic = true);
        self.parameter(Prediction::Array(Prediction::Any.into()))
    }

    /// Makes `arguments` from an array of them all. In sloppy code with simple parameters, its elements alias those.
    fn arguments_object(&mut self, id: FunctionId, all: Value) -> Value {
        let body = self.body;
        if !body[id].is_sloppy || !body.has_simple_parameters(id) {
            return self.build.arguments(all);
        }
        let bindings: Vec<_> = body[id]
            .parameters
            .iter()
            .filter_map(|it| if let Pattern::Binding { binding, .. } = body[it.pattern] { Some(binding) } else { None })
            .collect();
        let mut variables = Vec::new();
        for (index, binding) in bindings.iter().enumerate() {
            if bindings[index + 1..].contains(binding) {
                let variable = self.build.variable("<shadowed>");
                let position = self.build.number(index as f64);
                let value = self.build.get_element(all, position);
                self.build.store(variable, value);
                variables.push(variable);
            } else {
                variables.push(self.variable_of(Slot::Binding(*binding)));
            }
        }
        let callee = self.frame.op.callee(&self.build);
        self.build.sloppy_arguments(callee, all, &variables)
    }

    fn parameters(&mut self, id: FunctionId) {
        let function = &self.body[id];
        let arguments = self.body[function.scope]
            .bindings
            .values()
            .copied()
            .find(|&it| self.body[it].storage == Some(Storage::Arguments));
        let all = arguments.map(|binding| {
            let all = self.rest_parameter();
            let object = self.arguments_object(id, all);
            self.initialize(binding, object);
            all
        });
        for (index, parameter) in function.parameters.iter().enumerate() {
            let value = match (all, parameter.rest) {
                (None, false) if parameter.default.is_some() => self.parameter(Prediction::Any),
                (None, false) => self.parameter(self.predictions.pattern(parameter.pattern).clone()),
                (None, true) => self.rest_parameter(),
                (Some(all), rest) => {
                    let position = self.build.number(index as f64);
                    if rest {
                        let slice = self.build.intrinsic("Array.prototype.slice");
                        self.build.call("slice", slice, all, &[position])
                    } else {
                        self.build.get_element(all, position)
                    }
                }
            };
            let element = PatternElement { pattern: parameter.pattern, default: parameter.default };
            self.bind_given(element, Mode::Initialize, value);
        }
    }
}
