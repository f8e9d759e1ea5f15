//! What an evaluator has made.
//!
//! Invariant: all of it is in flat tables, and between instantiations every slot is filled.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Limits;
use super::model::{Cell, Class, Draft, InstanceId, Local, TypeId, ValueId};

/// An object. It has a slot for each parameter and op of its class or, if it is elaborated, for each field.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    /// Its position among the model's.
    pub class: u32,
    pub first_slot: u32,
    /// The one value that stands for it.
    pub value: ValueId,
    /// The result of the op that made it. That of a root is never read.
    pub maker: Site,
    pub is_elaborated: bool,
}

/// One value of one instance.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Site {
    pub instance: InstanceId,
    pub local: Local,
}

pub(super) struct Graph<'m> {
    pub model: &'m Draft,
    pub limits: Limits,
    /// It tells this graph's values from another's.
    pub serial: u64,
    /// The model's constants come first. A list's elements, and a path's base, come before it.
    pub cells: Vec<Cell>,
    pub instances: Vec<Instance>,
    pub slots: Vec<ValueId>,
    /// For each type, the position of its class.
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

    /// The position of the class that an op of this type makes an object of.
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

    /// Where the field at this position of an object's class is.
    pub fn field(&self, instance: InstanceId, field: usize) -> Site {
        let local = match &self.class(instance).results {
            Some((results, _)) if !self.instances[instance.index()].is_elaborated => results[field],
            _ => Local(field as u32),
        };
        Site { instance, local }
    }
}
