//! One class: its parameters, its fields, and the ops of its body.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Attr, NameId, Opcode, PlaceId, TypeId};

/// A value within a class. The parameters are numbered first, and then the ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub u32);

/// A parameter.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: NameId,
    /// Its type.
    pub ty: TypeId,
}

/// A field.
#[derive(Clone, Copy, Debug)]
pub struct FieldDeclaration {
    /// Its type.
    pub ty: TypeId,
    /// Its entry in `field_locs`, or else the place of `om.class.fields`.
    pub place: PlaceId,
}

/// An op of a body.
#[derive(Clone, Debug)]
pub struct Op {
    /// The kind of op.
    pub opcode: Opcode,
    /// Its attribute: the part of it that is fixed in the text, such as the name of the field that it reads.
    pub attr: Attr,
    /// The type of its result.
    pub ty: TypeId,
    /// Where it is.
    pub place: PlaceId,
    /// Which of its class's `operands` are its own.
    operands: Range<u32>,
}

/// A class. The order of its ops means nothing.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its name.
    pub name: NameId,
    /// Where it is.
    pub place: PlaceId,
    /// Its parameters. Add them all before any op, since the ops are numbered after them.
    pub parameters: Vec<Parameter>,
    /// Its fields, as declared.
    pub fields: IndexMap<NameId, FieldDeclaration, FxBuildHasher>,
    /// The operands and the place of `om.class.fields`. An external class has none.
    pub results: Option<(Vec<Local>, PlaceId)>,
    pub(crate) ops: Vec<Op>,
    /// The operands of all its ops, one op after another.
    pub(crate) operands: Vec<Local>,
    /// The name that each op's result had in the text, with a space after each. Only the message about a dataflow cycle
    /// needs these, so they share one string.
    pub(crate) result_names: String,
}

impl Class {
    /// An external class with no parameters or fields.
    pub fn new(name: NameId, place: PlaceId) -> Self {
        Self {
            name,
            place,
            parameters: Vec::new(),
            fields: IndexMap::default(),
            results: None,
            ops: Vec::new(),
            operands: Vec::new(),
            result_names: String::new(),
        }
    }

    /// Adds an op, and gives its result.
    pub fn push(&mut self, opcode: Opcode, attr: Attr, operands: &[Local], ty: TypeId, place: PlaceId) -> Local {
        let start = self.operands.len() as u32;
        self.operands.extend(operands);
        self.ops.push(Op { opcode, attr, ty, place, operands: start..self.operands.len() as u32 });
        Local(self.local_count() - 1)
    }

    /// Records what the text calls the result of the first op that has no name yet. The name may be empty.
    pub(crate) fn name_next_result(&mut self, name: &str) {
        self.result_names.extend([name, " "]);
    }

    /// How many parameters and ops it has.
    pub fn local_count(&self) -> u32 {
        (self.parameters.len() + self.ops.len()) as u32
    }

    /// The op that defines a value, or `None` if the value is a parameter.
    pub fn op(&self, local: Local) -> Option<&Op> {
        self.ops.get((local.0 as usize).checked_sub(self.parameters.len())?)
    }

    /// The operands of one of its ops.
    pub fn operands(&self, op: &Op) -> &[Local] {
        &self.operands[op.operands.start as usize..op.operands.end as usize]
    }

    pub(crate) fn operands_mut(&mut self, op: usize) -> &mut [Local] {
        let Range { start, end } = self.ops[op].operands;
        &mut self.operands[start as usize..end as usize]
    }

    /// The type of a value.
    pub fn type_of(&self, local: Local) -> TypeId {
        self.op(local).map_or_else(|| self.parameters[local.0 as usize].ty, |op| op.ty)
    }

    pub(crate) fn is_external(&self) -> bool {
        self.results.is_none()
    }
}
