//! The generic form of an op, as a call of the runtime.

use tsir::internal::{Argument, GenericForm, View};

use super::OpLowering;
use crate::emitter::{Any, Word};
use crate::symbols;

impl<'l> OpLowering<'_, 'l> {
    pub(super) fn generic(&self, view: &View) -> Word<'l> {
        let Some(GenericForm { function, arguments }) = GenericForm::of(self.ir, self.op, view) else {
            panic!("a pass should have replaced {view:?}")
        };
        self.ask(function, &Vec::from_iter(arguments.into_iter().map(|argument| self.argument(argument))))
    }

    fn argument(&self, argument: Argument) -> Any<'l> {
        let Self { emit, tables, values, .. } = *self;
        match argument {
            Argument::Value(operand) => values.get(operand),
            Argument::Values(operands) => values.spill(&operands).into(),
            Argument::Integer(integer) => emit.u64(integer),
            Argument::String(text) => tables.string(&text).into(),
            Argument::Cache(name) => tables.new_cache(&name).into(),
            Argument::Function(function) => symbols::info(emit, &function).into(),
            Argument::Global(global) => symbols::global(emit, &global).into(),
            Argument::ClosureSite => tables.new_closure_site().into(),
            Argument::ObjectSite(site) => tables.site_at(tables.add_object_site(&site)).into(),
        }
    }
}
