//! The generic form of an op: a call of the runtime's function that its row names.

use tsir::internal::View::{self, *};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::prelude::*;
use tsir::internal::{Attr, Text};

use super::OpLowering;
use crate::emitter::{Any, Word};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn generic(&self, view: &View) -> Word<'l> {
        let reads_length = matches!(view, GetProperty { name, .. } if name.is("length"));
        self.ask(
            if reads_length { RuntimeFn::GetLength } else { self.runtime_function() },
            &self.generic_arguments(view),
        )
    }

    /// Most functions take the op's operands and then its strings. Those that take anything else are listed.
    fn generic_arguments(&self, view: &View) -> Vec<Any<'l>> {
        let emit = self.emit;
        let get = |operand: Value| self.values.get(operand);
        let string = |text: &Text| Any::from(self.tables.string(text));
        let cache = |name: &Text| Any::from(self.tables.new_cache(name));
        let count = |operands: &[Value]| emit.u64(operands.len() as u64);
        let spill = |operands: &[Value]| Any::from(self.values.spill(operands));
        match *view {
            GetProperty { ref name, object } => vec![get(object), cache(name)],
            SetProperty { ref name, object, value }
            | SloppySetProperty { ref name, object, value }
            | DefineProperty { ref name, object, value } => vec![get(object), get(value), cache(name)],
            GetSuperProperty { ref name, home, this } => vec![get(home), get(this), cache(name)],
            LookupName { ref name } | LookupNameOrUndefined { ref name } | BigInt { digits: ref name } => {
                vec![cache(name)]
            }
            InstanceOf { value, target } => vec![get(value), get(target), cache(&Text::default())],
            AssignName { ref name, value } | SloppyAssignName { ref name, value } => vec![string(name), get(value)],
            InstancePrototype { new_target } => {
                vec![get(new_target), cache(&"prototype".into())]
            }
            GetPrivate { object, name } | HasPrivate { object, name } => {
                vec![get(object), get(name), cache(&Text::default())]
            }
            SetPrivate { object, name, value } => vec![get(object), get(name), get(value), cache(&Text::default())],
            IterationStep { source, cursor } => {
                vec![get(source), get(cursor), cache(&"done".into()), cache(&"value".into())]
            }

            Call { ref spelling, callee, this, ref arguments } => {
                vec![get(callee), get(this), string(spelling), count(arguments), spill(arguments)]
            }
            Construct { ref spelling, callee, new_target, ref arguments } => {
                vec![get(callee), get(new_target), cache(spelling), count(arguments), spill(arguments)]
            }
            CreateThis { new_target } => vec![get(new_target), cache(&Text::default())],
            RegExp { ref pattern, ref flags } => vec![cache(pattern), string(flags)],
            Concat { ref strings } => vec![count(strings), spill(strings)],
            CopyProperties { target, source, ref excluded } => {
                vec![get(target), get(source), count(excluded), spill(excluded)]
            }
            MappedArguments { callee, array, ref records } => {
                vec![get(callee), get(array), count(records), spill(records)]
            }

            StoreField { field, record, value } => vec![get(record), emit.u64(field as u64), get(value)],
            Launch { ref resumer, callee, frame } => vec![get(callee), get(frame), symbols::info(emit, resumer).into()],
            OfferGlobal { ref global, is_writable } => {
                vec![symbols::global(emit, global).into(), emit.u64((is_writable != 0).into())]
            }
            Require { requirement, value } => vec![get(value), emit.u64(requirement as u64)],
            Convert { ref to, value } => vec![get(value), emit.u64(to.scalar() as u64)],
            Wrapping { ref operator, ref integer, left, right } => {
                vec![get(left), get(right), emit.u64(operator.wrapping() as u64), emit.u64(integer.scalar() as u64)]
            }
            BigIntOperator { operator, left, right } => vec![get(left), get(right), emit.u64(operator as u64)],
            BoxWord { is_signed, word } => vec![get(word), emit.u64(is_signed as u64)],

            _ => {
                let mut arguments = Vec::from_iter(self.op.operands(self.ir).into_iter().map(get));
                for attr in self.op.attrs(self.ir) {
                    let Attr::Text(text) = attr else { unreachable!("the arguments for {view:?} must be listed") };
                    arguments.push(string(&text));
                }
                arguments
            }
        }
    }
}
