//! What an op may do besides giving its results. Removing, merging and hoisting ask only this, so they work on any dialect.

use pliron::context::Context;
use pliron::derive::op_interface;
use pliron::op::{Op, op_cast};
use pliron::operation::Operation;
use pliron::opts::dce::SideEffects;
use pliron::result::Result;
use smallvec::SmallVec;

use super::{Effect, Opcode, View};
use crate::data::{Attr, Symbol, Text};
use crate::ir::prelude::*;

/// A part of a running program's state. No two overlap, but for [`Resource::All`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// All of it. Any op that may run the program's code reads and writes this.
    All,
    /// The bytes of every `ArrayBuffer`.
    Buffers,
    /// What every `ts.variable` holds.
    Variables,
    /// One module-level variable.
    Global(Symbol),
    /// Some state of another dialect's own, under a name that it picks.
    Named(&'static str),
    /// All that only the program's own code can change: layouts, prototypes, built-ins, flags.
    #[doc(hidden)]
    Shapes,
    /// Whether an array holds only numbers.
    #[doc(hidden)]
    ArrayKinds,
    /// Arrays' lengths, and where their elements are.
    #[doc(hidden)]
    Lengths,
    #[doc(hidden)]
    Elements,
    /// The contents of maps and sets.
    #[doc(hidden)]
    Entries,
    #[doc(hidden)]
    PrivateFields,
    /// The globals, as they are reached through their places.
    #[doc(hidden)]
    Offered,
    /// The slots of all objects that have this key.
    #[doc(hidden)]
    Slot(Text),
    /// The field of all records that has this number.
    #[doc(hidden)]
    Field(i64),
}

/// A [`Resource`] as a row names it. One that has a key takes it from the op's first attribute.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Memory {
    All,
    Buffers,
    Variables,
    Global,
    Shapes,
    ArrayKinds,
    Lengths,
    Elements,
    Entries,
    PrivateFields,
    Offered,
    Slot,
    Field,
}

impl Memory {
    fn resource(self, key: Option<&Attr>) -> Resource {
        match (self, key) {
            (Self::Buffers, _) => Resource::Buffers,
            (Self::Variables, _) => Resource::Variables,
            (Self::Shapes, _) => Resource::Shapes,
            (Self::ArrayKinds, _) => Resource::ArrayKinds,
            (Self::Lengths, _) => Resource::Lengths,
            (Self::Elements, _) => Resource::Elements,
            (Self::Entries, _) => Resource::Entries,
            (Self::PrivateFields, _) => Resource::PrivateFields,
            (Self::Offered, _) => Resource::Offered,
            (Self::Global, Some(Attr::Symbol(global))) => Resource::Global(global.clone()),
            (Self::Slot, Some(Attr::Text(key))) => Resource::Slot(key.clone()),
            (Self::Field, Some(Attr::Integer(field))) => Resource::Field(*field),
            (Self::All | Self::Global | Self::Slot | Self::Field, _) => Resource::All,
        }
    }
}

/// What an op may do besides giving its results.
///
/// ```
/// use tsir::{Effects, Resource};
///
/// let lookup = Effects::pure().reading(Resource::Named("table"));
/// let update = Effects::pure().writing(Resource::Named("table"));
/// assert!(lookup.is_removable() && !update.is_removable());
/// assert!(update.may_change(&lookup) && Effects::anything().may_change(&lookup));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    reads: SmallVec<[Resource; 2]>,
    writes: SmallVec<[Resource; 2]>,
    allocates: bool,
    throws: bool,
    /// Whether it must stay although it writes nothing, as a guard or a marker must.
    stays: bool,
    /// Whether it may be merged and moved although it must stay, as a guard may.
    guards: bool,
}

impl Effects {
    /// The results depend on the operands alone. Such an op may be run where the program would not have run it.
    pub fn pure() -> Self {
        Self::default()
    }

    /// It may run any code, and throw. This is assumed of an op that declares nothing.
    pub fn anything() -> Self {
        Self::pure().reading(Resource::All).writing(Resource::All).allocating().throwing()
    }

    /// The results also depend on a resource.
    #[must_use]
    pub fn reading(mut self, resource: Resource) -> Self {
        self.reads.push(resource);
        self
    }

    /// It also changes a resource.
    #[must_use]
    pub fn writing(mut self, resource: Resource) -> Self {
        self.writes.push(resource);
        self
    }

    /// It also makes something new each time, so that two such ops are never one.
    #[must_use]
    pub fn allocating(self) -> Self {
        Self { allocates: true, ..self }
    }

    /// It may also throw. Its first result must then be a `ts.value`, for `ts.if_threw` to test.
    #[must_use]
    pub fn throwing(self) -> Self {
        Self { throws: true, ..self }
    }

    /// What it reads.
    pub fn reads(&self) -> &[Resource] {
        &self.reads
    }

    /// What it writes.
    pub fn writes(&self) -> &[Resource] {
        &self.writes
    }

    /// Whether it may throw.
    pub fn may_throw(&self) -> bool {
        self.throws
    }

    /// Whether it can be dropped when nothing uses its results.
    pub fn is_removable(&self) -> bool {
        self.writes.is_empty() && !self.throws && !self.stays
    }

    /// Whether it does the same whenever its operands and what it reads are the same, so that it can be merged and hoisted.
    pub fn is_repeatable(&self) -> bool {
        self.guards || (self.is_removable() && !self.allocates)
    }

    /// Whether running it may change what an op with those other effects gives.
    pub fn may_change(&self, reader: &Self) -> bool {
        let overlap = |written: &Resource, read: &Resource| {
            written == read || *written == Resource::All || *read == Resource::All
        };
        reader.reads.iter().any(|read| self.writes.iter().any(|written| overlap(written, read)))
    }

    /// What some ops write between them.
    pub(crate) fn written_by(context: &Context, ops: impl IntoIterator<Item = OpRef>) -> Self {
        let writers = ops.into_iter().filter(|op| !op.opcode(context).is_removable());
        let written: indexmap::IndexSet<_> = writers.flat_map(|op| Self::of(context, op).writes).collect();
        if written.contains(&Resource::All) {
            return Self::pure().writing(Resource::All);
        }
        Self { writes: written.into_iter().collect(), ..Self::pure() }
    }

    /// Those of any op.
    pub(crate) fn of(context: &Context, op: OpRef) -> Self {
        let opcode = op.opcode(context);
        let memory = || {
            let named = opcode.info().memory.iter();
            op.with_attrs(context, |attrs| named.map(|it| it.resource(attrs.first())).collect())
        };
        let effects = match opcode.effect() {
            _ if opcode == Opcode::Foreign => return Self::declared_by(context, op),
            Effect::Pure => Self::pure(),
            Effect::Reads => Self { reads: memory(), ..Self::pure() },
            Effect::Allocates => Self::pure().allocating(),
            Effect::Writes | Effect::Ends(_) | Effect::Dispatches => {
                Self { writes: memory(), stays: true, ..Self::pure() }
            }
            Effect::Guards => Self { reads: memory(), stays: true, guards: true, ..Self::pure() },
            Effect::Throws => Self { writes: memory(), ..Self::pure().allocating().throwing() },
            Effect::Anything => Self::anything(),
        };
        effects.refined(context, op, opcode)
    }

    /// What one op does, where that is more or less than its row can say.
    fn refined(mut self, context: &Context, op: OpRef, opcode: Opcode) -> Self {
        use Opcode::*;
        if !matches!(opcode, LoadCached | StoreElement | PutElement | Push | Append | NewObject) {
            return self;
        }
        match op.view(context) {
            View::LoadCached { name, .. } if name.is("length") => self.reads.push(Resource::Lengths),
            View::StoreElement { value, .. }
            | View::PutElement { value, .. }
            | View::Push { value, .. }
            | View::Append { value, .. }
                if value.is_from(context, BoxNumber) =>
            {
                self.writes.retain(|it| *it != Resource::ArrayKinds)
            }
            // Only an assignment can meet a setter.
            View::NewObject { assigned: 0, .. } => self.writes.clear(),
            _ => {}
        }
        self
    }

    fn declared_by(context: &Context, op: OpRef) -> Self {
        let op = Operation::get_op_dyn(op, context);
        if let Some(declared) = op_cast::<dyn EffectsInterface>(&*op) {
            return declared.effects(context);
        }
        match op_cast::<dyn SideEffects>(&*op) {
            Some(it) if !it.has_side_effects(context) => Self::pure().reading(Resource::All).allocating(),
            _ => Self::anything(),
        }
    }
}

/// How an op declares its [`Effects`]. For an op with regions, they include those of all the ops inside.
#[op_interface]
pub trait EffectsInterface {
    /// What this op may do.
    fn effects(&self, context: &Context) -> Effects;

    /// There is nothing to check.
    ///
    /// # Errors
    /// Never.
    fn verify(_: &dyn Op, _: &Context) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }
}
