//! What a class's constructor does beyond its statements.

use tsir::internal::Value;

use super::Generator;
use super::class::{ClassRef, Hidden};
use super::frame::HomeObject;
use super::variables::Slot;
use crate::hir::*;

impl Generator<'_> {
    /// What a constructor does before it takes its parameters. It gives the new instance, if the class is a base.
    pub(super) fn begin_construction(&mut self, id: FunctionId, construction: &Construction) -> Option<Value> {
        let HomeObject::Prototype(class) = self.frame.receiver.home else { unreachable!("a constructor has a class") };
        let new_target = self.frame.op.new_target(&self.build);
        let prediction = self.predictions.this(id);
        let is_call = self.build.is_nullish(new_target);
        let message = format!("Class constructor {} cannot be invoked without 'new'", self.body[id].name);
        self.when(is_call, |this| this.throw_error("TypeError", &message));
        self.declare_slot(Slot::This(id), "this", prediction.clone());
        if construction.derived {
            if construction.implicit {
                let arguments = self.rest_parameter();
                let forward = |this: &mut Self, [parent, target]: [Value; 2]| {
                    this.build.construct_spread("Super constructor", parent, target, arguments)
                };
                self.super_call(self.body.anchor(id), forward);
            }
            return None;
        }
        let this = self.build.create_this(new_target);
        self.build.predicted(this, prediction.clone());
        self.store_slot(Slot::This(id), this);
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
    pub(super) fn initialize_instance(&mut self, constructor: FunctionId, class: ClassRef, this: Value) {
        let Some(construction) = &self.body[constructor].construction else { return };
        if construction.branded {
            let brand = self.load_hidden(class, Hidden::Brand);
            let undefined = self.build.undefined();
            self.build.define_private(this, brand, undefined);
        }
        if construction.decorated {
            self.run_initializers(class, "instance", this);
        }
        if self.config.use_define_for_class_fields {
            for binding in self.parameter_properties(constructor) {
                let undefined = self.build.undefined();
                self.build.define_property(&*self.body[binding].name, this, undefined);
            }
        } else if !self.parameter_properties(constructor).is_empty() {
            // Then the fields are assigned after the parameter properties.
            return;
        }
        self.define_instance_fields(construction, class, this);
    }

    fn define_instance_fields(&mut self, construction: &Construction, class: ClassRef, this: Value) {
        let outer = std::mem::replace(&mut self.frame.receiver.in_initializer, true);
        construction.fields.iter().for_each(|field| self.define_field(class, this, field));
        self.frame.receiver.in_initializer = outer;
    }

    pub(super) fn assign_parameter_properties(&mut self, constructor: FunctionId, this: Value) {
        let properties = self.parameter_properties(constructor);
        for &binding in &properties {
            let value = self.load(&self.names.place_of(binding));
            let value = self.predict(value, self.predictions.binding(binding), true);
            self.build.set_property(&*self.body[binding].name, this, value);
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
    pub(super) fn constructed(&mut self, derived: bool, returned: Option<Value>) -> Value {
        let Some(returned) = returned else { return self.this() };
        let is_object = self.build.is_object(returned);
        let is_ignored = self.build.not(is_object);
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
