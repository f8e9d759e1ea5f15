//! What a class's constructor does beyond its statements.

use tsir::internal::{Opcode, ValueId};

use super::Generator;
use super::class::{ClassRef, Hidden};
use super::frame::{HomeObject, Slot};
use crate::hir::*;

impl Generator<'_> {
    /// What a constructor does before it takes its parameters. It gives the new instance, if the class is a base.
    pub(super) fn begin_construction(&mut self, id: FunctionId, construction: &Construction) -> Option<ValueId> {
        let HomeObject::Prototype(class) = self.frame.receiver.home else { unreachable!("a constructor has a class") };
        let (new_target, prediction) = (self.frame.builder.function.new_target(), self.predictions.this(id));
        let is_call = self.op(Opcode::IsNullish, &[new_target]);
        let message = format!("Class constructor {} cannot be invoked without 'new'", self.body[id].name);
        self.when(is_call, |this| this.throw_error("TypeError", &message));
        self.frame.declare(Slot::This(id), "this", prediction.clone());
        if construction.derived {
            if construction.implicit {
                let arguments = self.rest_parameter();
                let forward = |this: &mut Self, [parent, target]: [ValueId; 2]| {
                    this.op_with(Opcode::ConstructSpread, "Super constructor", &[parent, target, arguments])
                };
                self.super_call(self.body.anchor(id), forward);
            }
            return None;
        }
        let this = self.op(Opcode::CreateThis, &[new_target]);
        self.frame.builder.predict(this, prediction.clone());
        self.frame.store(Slot::This(id), this);
        self.initialize_instance(id, class, this);
        Some(this)
    }

    fn parameter_properties(&self, constructor: FunctionId) -> Vec<BindingId> {
        let properties = self.body[constructor].parameters.iter().filter(|parameter| parameter.is_property);
        properties
            .filter_map(
                |it| if let Pattern::Binding { binding, .. } = self.body[it.pattern] { Some(binding) } else { None },
            )
            .collect()
    }

    /// [InitializeInstanceElements](https://tc39.es/ecma262/#sec-initializeinstanceelements).
    pub(super) fn initialize_instance(&mut self, constructor: FunctionId, class: ClassRef, this: ValueId) {
        let Some(construction) = &self.body[constructor].construction else { return };
        if construction.branded {
            let operands = [this, self.load_hidden(class, Hidden::Brand), self.undefined()];
            self.op(Opcode::DefinePrivate, &operands);
        }
        if construction.decorated {
            self.run_initializers(class, "instance", this);
        }
        if self.config.use_define_for_class_fields {
            for binding in self.parameter_properties(constructor) {
                let undefined = self.undefined();
                self.op_with(Opcode::DefineProperty, &*self.body[binding].name, &[this, undefined]);
            }
        } else if !self.parameter_properties(constructor).is_empty() {
            // Then the fields are assigned after the parameter properties.
            return;
        }
        self.define_instance_fields(construction, class, this);
    }

    fn define_instance_fields(&mut self, construction: &Construction, class: ClassRef, this: ValueId) {
        let outer = std::mem::replace(&mut self.frame.receiver.in_initializer, true);
        construction.fields.iter().for_each(|field| self.define_field(class, this, field));
        self.frame.receiver.in_initializer = outer;
    }

    pub(super) fn assign_parameter_properties(&mut self, constructor: FunctionId, this: ValueId) {
        let properties = self.parameter_properties(constructor);
        for &binding in &properties {
            let value = self.load(&self.place_of(binding));
            let value = self.predict(value, self.predictions.binding(binding), true);
            self.op_with(Opcode::SetProperty, &*self.body[binding].name, &[this, value]);
        }
        if let (Some(construction), HomeObject::Prototype(class)) =
            (&self.body[constructor].construction, self.frame.receiver.home)
            && !properties.is_empty()
            && !self.config.use_define_for_class_fields
        {
            self.define_instance_fields(construction, class, this);
        }
    }

    /// What a constructor gives when it returns a value, or none.
    pub(super) fn constructed(&mut self, derived: bool, returned: Option<ValueId>) -> ValueId {
        let Some(returned) = returned else { return self.this() };
        let is_object = self.op(Opcode::IsObject, &[returned]);
        let is_ignored = self.op(Opcode::Not, &[is_object]);
        self.replace_if(is_ignored, returned, |this| {
            if derived {
                let is_undefined = this.is_undefined(returned);
                this.unless(is_undefined, |this| {
                    this.throw_error("TypeError", "Derived constructors may only return object or undefined")
                });
            }
            this.this()
        })
    }
}
