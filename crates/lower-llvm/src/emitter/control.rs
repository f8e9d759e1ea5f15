//! Blocks and branches, and the shapes of code that has a fast path and a slow one.

use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, PhiValue};

use super::{Any, Emitter, Label, Word};

/// Emits one way of computing a word. Where that way does not apply, it branches to the label that it is given.
pub(crate) type Path<'p, 'l> = &'p dyn Fn(Label<'l>) -> Word<'l>;

/// How many times a check is expected to pass for each time that it fails.
const ODDS: u32 = 2000;

impl<'l> Emitter<'l> {
    /// The block that instructions are being added to.
    pub fn current_label(&self) -> Label<'l> {
        self.builder.get_insert_block().unwrap()
    }

    /// A new block at the end of the current function.
    pub fn new_label(&self) -> Label<'l> {
        self.llvm.append_basic_block(self.current_label().get_parent().unwrap(), "")
    }

    pub fn position_at(&self, label: Label<'l>) {
        self.builder.position_at_end(label);
    }

    /// Emits some code in another block, and comes back.
    pub fn in_block<R>(&self, label: Label<'l>, emit: impl FnOnce() -> R) -> R {
        let current = self.current_label();
        self.position_at(label);
        let result = emit();
        self.position_at(current);
        result
    }

    pub fn phi(&self, ty: BasicTypeEnum<'l>) -> PhiValue<'l> {
        self.builder.build_phi(ty, "").unwrap()
    }

    pub fn jump(&self, label: Label<'l>) {
        self.builder.build_unconditional_branch(label).unwrap();
    }

    pub fn branch(&self, truth: Word<'l>, then: Label<'l>, otherwise: Label<'l>) {
        self.builder.build_conditional_branch(truth, then, otherwise).unwrap();
    }

    /// Goes to the label for a number, which must be one of the cases.
    pub fn switch(&self, number: Word<'l>, cases: impl IntoIterator<Item = (u64, Label<'l>)>) {
        let never = self.new_label();
        let cases = Vec::from_iter(cases.into_iter().map(|(case, label)| (self.word(case), label)));
        self.builder.build_switch(number, never, &cases).unwrap();
        self.position_at(never);
        self.unreachable();
    }

    pub fn unreachable(&self) {
        self.builder.build_unreachable().unwrap();
    }

    pub fn ret(&self, value: impl BasicValue<'l>) {
        self.builder.build_return(Some(&value)).unwrap();
    }

    /// Falls through if the truth holds, as it nearly always does, and else goes to the label.
    pub fn require(&self, truth: Word<'l>, otherwise: Label<'l>) {
        let next = self.llvm.insert_basic_block_after(self.current_label(), "");
        let weights = [self.llvm.metadata_string("branch_weights").into(), self.u32(ODDS).into(), self.u32(1).into()];
        let branch = self.builder.build_conditional_branch(truth, next, otherwise).unwrap();
        branch.set_metadata(self.llvm.metadata_node(&weights), self.llvm.get_kind_id("prof")).unwrap();
        self.position_at(next);
    }

    /// As [`Self::require`], for a truth that is as likely to fail as to hold.
    pub fn only_if(&self, truth: Word<'l>, otherwise: Label<'l>) {
        let next = self.llvm.insert_basic_block_after(self.current_label(), "");
        self.branch(truth, next, otherwise);
        self.position_at(next);
    }

    /// Runs some code only in the rare case that the truth fails.
    pub fn unless(&self, truth: Word<'l>, rare: impl FnOnce()) {
        let slow = self.new_label();
        self.require(truth, slow);
        let after = self.current_label();
        self.in_block(slow, || {
            rare();
            self.jump(after);
        });
    }

    /// What `fast` gives or, if that branches to the label that it is given, what `slow` does.
    pub fn with_slow_path<V: BasicValue<'l>>(
        &self,
        fast: impl FnOnce(Label<'l>) -> V,
        slow: impl FnOnce() -> V,
    ) -> Any<'l> {
        let otherwise = self.new_label();
        let join = self.new_label();
        let first = self.end_path(fast(otherwise), join);
        self.position_at(otherwise);
        let second = self.end_path(slow(), join);
        self.merge(join, &[first, second])
    }

    /// What the first of some paths gives that applies, or else what `slow` does.
    pub fn first_of(&self, paths: &[Path<'_, 'l>], slow: impl FnOnce() -> Word<'l>) -> Word<'l> {
        let join = self.new_label();
        let mut results = Vec::new();
        for path in paths {
            let next = self.new_label();
            results.push(self.end_path(path(next), join));
            self.position_at(next);
        }
        results.push(self.end_path(slow(), join));
        self.merge(join, &results).into_int_value()
    }

    fn end_path(&self, result: impl BasicValue<'l>, join: Label<'l>) -> (Any<'l>, Label<'l>) {
        let end = self.current_label();
        self.jump(join);
        (result.as_basic_value_enum(), end)
    }

    fn merge(&self, join: Label<'l>, results: &[(Any<'l>, Label<'l>)]) -> Any<'l> {
        self.position_at(join);
        let phi = self.phi(results[0].0.get_type());
        results.iter().for_each(|(result, from)| phi.add_incoming(&[(result, *from)]));
        phi.as_basic_value()
    }
}
