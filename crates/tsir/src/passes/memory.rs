//! What each op of a fast copy may read and write, in classes that never overlap.

use crate::code::{Attr, Inst, ValueId};
use crate::dialect::Effect;
use crate::dialect::Opcode::{self, *};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Class {
    /// All that only the program's own code can change: layouts, prototypes, built-ins, flags.
    Shapes,
    /// Whether an array holds only numbers.
    ArrayKinds,
    /// Arrays' lengths, and where their elements are.
    Lengths,
    Elements,
    /// The contents of buffers.
    Bytes,
    /// The contents of maps and sets.
    Entries,
    PrivateFields,
    /// The globals, as they are reached through their places.
    Offered,
    /// The slots with a name, the record fields with a number, or one global.
    Slots(Attr),
}

pub(super) fn reads(inst: &Inst) -> Vec<Class> {
    let slots = || Class::Slots(inst.attrs[0].clone());
    match inst.opcode {
        CheckFlag | CheckBuiltin | CheckLayout | CheckArray | CheckTypedArray | CheckCollection | LoadInherited
        | LoadPrototype | SoughtPrototype | Inherits | RunsBuiltinLoop => {
            vec![Class::Shapes]
        }
        CheckNumberArray => vec![Class::ArrayKinds],
        LoadCached if inst.text(0).is("length") => vec![Class::Shapes, Class::Lengths, slots()],
        LoadCached | LoadMethod | CheckMethod | CheckGetter => vec![Class::Shapes, slots()],
        LoadSlot | LoadField | LoadGlobal => vec![slots()],
        LoadOffered => vec![Class::Offered],
        LoadPrivate => vec![Class::PrivateFields],
        FindEntry | CountEntries => vec![Class::Entries],
        Length | Elements => vec![Class::Lengths],
        LoadElement | ReadElement => vec![Class::Elements],
        LoadInteger | LoadFloat => vec![Class::Bytes],
        _ => Vec::new(),
    }
}

/// Whether an op gives the same whenever its operands and what it reads are the same.
pub(super) fn is_repeatable(opcode: Opcode) -> bool {
    matches!(opcode.effect(), Effect::Pure | Effect::Reads | Effect::Guards)
}

/// Whether the collector may run during an op, after which the fast copy goes on.
pub(super) fn may_collect(opcode: Opcode) -> bool {
    let asks_runtime = matches!(
        opcode,
        CheckLayout
            | CheckMethod
            | CheckGetter
            | LoadMethod
            | LoadInherited
            | LoadCached
            | StoreCached
            | SoughtPrototype
            | LoadPrivate
            | StorePrivate
            | ClassPrototype
            | PutElement
            | Push
            | FindEntry
            | PutEntry
            | RemoveEntry
            | CodeUnit
            | ReadCodeUnit
            | UnitString
            | StrictEqual
            | TypeOf
            | HasType
    );
    asks_runtime || matches!(opcode.effect(), Effect::Allocates | Effect::Throws | Effect::Anything)
}

/// The operands that an op's result depends on, which a checkpoint is not.
pub(super) fn inputs(inst: &Inst) -> &[ValueId] {
    &inst.operands[..inst.operands.len() - usize::from(inst.opcode.effect() == Effect::Guards)]
}

/// What some ops write.
#[derive(Default)]
pub(super) struct Writes {
    everything: bool,
    classes: Vec<Class>,
}

impl Writes {
    /// `is_number` says whether a value certainly is one.
    pub fn of<'a>(insts: impl IntoIterator<Item = &'a Inst>, is_number: impl Fn(ValueId) -> bool) -> Self {
        let mut writes = Self::default();
        for inst in insts {
            let slots = || Class::Slots(inst.attrs[0].clone());
            let widens = |position: usize| (!is_number(inst.operands[position])).then_some(Class::ArrayKinds);
            match inst.opcode {
                StoreSlot | StoreCached | StoreField => writes.classes.push(slots()),
                StoreGlobal => writes.classes.extend([slots(), Class::Offered]),
                StoreOffered => writes.everything = true,
                StoreElement => writes.classes.extend([Class::Elements].into_iter().chain(widens(3))),
                PutElement => writes.classes.extend([Class::Elements, Class::Lengths].into_iter().chain(widens(2))),
                Push | Append => writes.classes.extend([Class::Elements, Class::Lengths].into_iter().chain(widens(1))),
                Pop => writes.classes.push(Class::Lengths),
                StorePrivate => writes.classes.push(Class::PrivateFields),
                PutEntry | RemoveEntry => writes.classes.push(Class::Entries),
                StoreInteger | StoreFloat => writes.classes.push(Class::Bytes),
                NewObject if inst.integer(1) == 0 => {}
                opcode => writes.everything |= opcode.effect() == Effect::Anything,
            }
        }
        writes
    }

    pub fn is_empty(&self) -> bool {
        !self.everything && self.classes.is_empty()
    }

    pub fn overlap(&self, read: &[Class]) -> bool {
        read.iter().any(|class| self.everything || self.classes.contains(class))
    }
}
