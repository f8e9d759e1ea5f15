//! The objects and values that an evaluator has made.
//!
//! Each value is a *cell*. Each object is also an *instance*, which owns a run of *slots*: one for each parameter and
//! op of its class, holding the id of the cell that the parameter or op has in this object.
//!
//! Invariant: everything is in flat tables, and between instantiations every slot is filled.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Limits;
use super::model::{Cell, Class, Draft, InstanceId, Local, TypeId, ValueId};

/// An object. It has a slot for each parameter and op of its class or, if it is elaborated, for each field.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    /// The index of its class in the model.
    pub class: u32,
    pub first_slot: u32,
    /// The one cell that refers to it, whose id is therefore its identity.
    pub value: ValueId,
    /// The op that made it, whose operands supply its parameters. The caller supplies those of a root object, so a
    /// root's `maker` is never read.
    pub maker: Site,
    /// Whether `om.elaborated_object` made it, directly from the values of its fields.
    pub is_elaborated: bool,
}

/// The address of a slot: an instance, and a parameter or op of its class.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Site {
    pub instance: InstanceId,
    pub local: Local,
}

pub(super) struct Graph<'m> {
    pub model: &'m Draft,
    pub limits: Limits,
    /// A number that no other graph has, so that a value from another evaluator can be refused.
    pub serial: u64,
    /// The model's constants come first. A list's elements, and a path's base, come before it.
    pub cells: Vec<Cell>,
    pub instances: Vec<Instance>,
    pub slots: Vec<ValueId>,
    /// For each type of an object, the index of its class.
    classes_of_types: Vec<Option<u32>>,
    /// For each class, the positions of its fields in the order of their names.
    sorted_fields: Vec<Vec<u32>>,
}

impl<'m> Graph<'m> {
    pub fn new(model: &'m Draft) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let class_of = |index| Some(model.classes.get_index_of(&model.types.class(TypeId::new(index))?)? as u32);
        let sorted = |class: &Class| {
            let mut fields: Vec<_> = class.fields.keys().map(|&name| &model[name]).zip(0..).collect();
            fields.sort_unstable();
            fields.into_iter().map(|field| field.1).collect()
        };
        Self {
            model,
            limits: Limits::new(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            cells: model.constants.clone(),
            instances: Vec::new(),
            slots: Vec::new(),
            classes_of_types: (0..model.types.iter().len()).map(class_of).collect(),
            sorted_fields: model.classes.values().map(sorted).collect(),
        }
    }

    pub fn add(&mut self, cell: Cell) -> ValueId {
        self.cells.push(cell);
        ValueId::new(self.cells.len() - 1)
    }

    /// The index of the class that an op instantiates, given the type of its result.
    pub fn class_made(&self, ty: TypeId) -> usize {
        self.classes_of_types[ty.index()].expect("the verifier has found the class") as usize
    }

    pub fn class(&self, instance: InstanceId) -> &'m Class {
        &self.model.classes[self.instances[instance.index()].class as usize]
    }

    pub fn sorted_fields(&self, instance: InstanceId) -> &[u32] {
        &self.sorted_fields[self.instances[instance.index()].class as usize]
    }

    pub fn slot(&self, Site { instance, local }: Site) -> usize {
        (self.instances[instance.index()].first_slot + local.0) as usize
    }

    /// The slot that holds a field of an object. `field` is the field's index in its class.
    pub fn field(&self, instance: InstanceId, field: usize) -> Site {
        let local = match &self.class(instance).results {
            Some((results, _)) if !self.instances[instance.index()].is_elaborated => results[field],
            _ => Local(field as u32),
        };
        Site { instance, local }
    }
}
