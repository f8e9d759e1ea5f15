//! What each op of a fast copy may read and write, in classes that never overlap.

use crate::code::{Attr, Inst, ValueId};
use crate::dialect::Effect;
use crate::dialect::Opcode::{self, *};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Class {
    /// Shapes, and all that only the program's own code or a new property can change: prototypes, built-ins, flags.
    Shapes,
    /// Whether an array holds only numbers.
    ArrayKinds,
    /// Arrays' lengths, and where their elements are.
    Lengths,
    Elements,
    /// The contents of buffers.
    Bytes,
    /// The slots with a name, the record fields with a number, or one global.
    Slots(Attr),
}

pub(super) fn reads(inst: &Inst) -> Vec<Class> {
    let slots = || Class::Slots(inst.attrs[0].clone());
    match inst.opcode {
        CheckFlag | CheckBuiltin | CheckLayout | CheckArray | CheckTypedArray | CheckMethod | LoadSuper
        | LoadPrototype => {
            vec![Class::Shapes]
        }
        CheckNumberArray => vec![Class::ArrayKinds],
        LoadCached if inst.text(0).is("length") => vec![Class::Shapes, Class::Lengths, slots()],
        LoadCached | LoadMethod => vec![Class::Shapes, slots()],
        LoadSlot | LoadField | LoadGlobal => vec![slots()],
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
                StoreSlot | StoreField | StoreGlobal => writes.classes.push(slots()),
                StoreCached => writes.classes.extend([Class::Shapes, slots()]),
                StoreElement => writes.classes.extend([Class::Elements].into_iter().chain(widens(3))),
                PutElement => writes.classes.extend([Class::Elements, Class::Lengths].into_iter().chain(widens(2))),
                Push | Append => writes.classes.extend([Class::Elements, Class::Lengths].into_iter().chain(widens(1))),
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
