//! The generic forms: calls of the runtime.

use std::sync::LazyLock;

use tsir::internal::Opcode::{self, *};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::{Inst, Text};

use crate::emitter::{Any, Int};
use crate::function::Lowering;

impl<'l> Lowering<'_, 'l> {
    pub(super) fn string(&self, text: &Text) -> Int<'l> {
        self.emit.load(self.data.string(text), 0)
    }

    pub(super) fn generic(&self, inst: &Inst) -> Int<'l> {
        let (data, info) = (self.data, inst.opcode.info());
        let (fixed, more) = inst.operands.split_at(info.operands.len());
        let fixed: Vec<_> = fixed.iter().map(|&operand| self.any(operand)).collect();
        let texts = || (0..inst.attrs.len()).map(|attr| self.string(inst.text(attr)).into()).collect::<Vec<Any>>();
        let (cache, number) = (|name: &Text| Any::from(data.cache(name)), || data.word(inst.integer(0) as u64));
        let arguments = match inst.opcode {
            GetProperty
            | SetProperty
            | SloppySetProperty
            | DefineProperty
            | GetSuperProperty
            | LookupName
            | LookupNameOrUndefined => [fixed, vec![cache(inst.text(0))]].concat(),
            InstancePrototype | CreateThis => vec![fixed[0], cache(&"prototype".into())],
            GetPrivate | SetPrivate | HasPrivate => [fixed, vec![cache(&Text::default())]].concat(),
            IterationStep => [fixed, vec![cache(&"done".into()), cache(&"value".into())]].concat(),
            AssignName | SloppyAssignName => [texts(), fixed].concat(),
            NewRecord => vec![number()],
            StoreField => vec![fixed[0], number(), fixed[1]],
            Launch => [fixed, vec![data.info(inst.symbol(0)).into()]].concat(),
            MakeClosure => vec![data.info(inst.symbol(0)).into(), data.site(None, 0, 0, 0).into(), self.spill(more)[1]],
            _ if info.more_operands.is_some() => [fixed, texts(), self.spill(more).into()].concat(),
            _ => [fixed, texts()].concat(),
        };
        let function = FUNCTIONS[inst.opcode as usize];
        self.call(function.unwrap_or_else(|| panic!("a pass should have replaced `{}`", info.name)), &arguments)
    }
}

/// The function for each op, which most often has its name.
static FUNCTIONS: LazyLock<Vec<Option<RuntimeFn>>> = LazyLock::new(|| {
    let function = |opcode: &Opcode| match opcode {
        Array => Some(RuntimeFn::NewArray),
        MakeClosure => Some(RuntimeFn::NewClosure),
        StoreField => Some(RuntimeFn::SetRecordSlot),
        Launch => Some(RuntimeFn::StartCoroutine),
        same => {
            let name = format!("{same:?}");
            RuntimeFn::ALL.iter().copied().find(|function| function.name() == name)
        }
    };
    Opcode::ALL.iter().map(function).collect()
});
