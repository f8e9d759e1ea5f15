//! Blocks and branches, and the shapes of code that has a fast path and a slow one.
//!
//! At its lower efforts LLVM leaves blocks in the order that it is given them. So the usual way on from a block is inserted
//! straight after it, while a new label goes to the function's end.

use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, PhiValue};

use super::{Any, Emitter, Label, Word};

/// Emits one way of computing a word. Where that way does not apply, it branches to the label that it is given.
pub(crate) type Path<'p, 'l> = &'p dyn Fn(Label<'l>) -> Word<'l>;

/// Where to go if something is so, and where if it is not.
#[derive(Clone, Copy)]
pub(crate) struct Ways<'l> {
    pub yes: Label<'l>,
    pub no: Label<'l>,
    /// How often each is taken, if that is known.
    pub weights: Option<[u32; 2]>,
}

impl Ways<'_> {
    pub fn swapped(self) -> Self {
        Self { yes: self.no, no: self.yes, weights: self.weights.map(|[yes, no]| [no, yes]) }
    }
}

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

    /// A new block for the usual way on from the current one.
    pub fn next_label(&self) -> Label<'l> {
        if self.keeps_source_order.get() {
            self.new_label()
        } else {
            self.llvm.insert_basic_block_after(self.current_label(), "")
        }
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

    /// As [`Self::branch`], but a constant takes only a jump.
    pub fn choose(&self, truth: Word<'l>, ways: Ways<'l>) {
        match truth.get_zero_extended_constant() {
            Some(holds) => self.jump(if holds == 1 { ways.yes } else { ways.no }),
            None if let Some(weights) = ways.weights => self.weighted_branch(truth, [ways.yes, ways.no], weights),
            None => self.branch(truth, ways.yes, ways.no),
        }
    }

    fn weighted_branch(&self, truth: Word<'l>, [then, otherwise]: [Label<'l>; 2], weights: [u32; 2]) {
        let [first, second] = weights.map(|weight| self.u32(weight).into());
        let weights = self.llvm.metadata_node(&[self.llvm.metadata_string("branch_weights").into(), first, second]);
        let branch = self.builder.build_conditional_branch(truth, then, otherwise).unwrap();
        branch.set_metadata(weights, self.llvm.get_kind_id("prof")).unwrap();
    }

    /// Branches on the truth that the first of some paths gives that applies, or else on what `slow` does.
    pub fn decide_by(&self, paths: &[Path<'_, 'l>], slow: impl FnOnce() -> Word<'l>, ways: Ways<'l>) {
        for path in paths {
            let next = self.new_label();
            self.choose(path(next), ways);
            self.position_at(next);
        }
        self.choose(slow(), ways);
    }

    /// Which way some code goes, as a truth.
    pub fn truth_of(&self, decide: impl FnOnce(Ways<'l>)) -> Word<'l> {
        let [join, no, yes] = [(); 3].map(|()| self.next_label());
        decide(Ways { yes, no, weights: None });
        let ends = [(yes, true), (no, false)].map(|(label, holds)| {
            self.position_at(label);
            self.end_path([self.truth(holds).into()], join)
        });
        self.merge(join, &ends)[0].into_int_value()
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
        if truth.get_zero_extended_constant() == Some(1) {
            return;
        }
        let next = self.llvm.insert_basic_block_after(self.current_label(), "");
        self.weighted_branch(truth, [next, otherwise], [ODDS, 1]);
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
        if truth.get_zero_extended_constant() == Some(1) {
            return;
        }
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
        let [result] =
            self.all_with_slow_path(|other| [fast(other).as_basic_value_enum()], || [slow().as_basic_value_enum()]);
        result
    }

    /// The same, for several results.
    pub fn all_with_slow_path<const N: usize>(
        &self,
        fast: impl FnOnce(Label<'l>) -> [Any<'l>; N],
        slow: impl FnOnce() -> [Any<'l>; N],
    ) -> [Any<'l>; N] {
        let otherwise = self.new_label();
        let join = self.next_label();
        let first = self.end_path(fast(otherwise), join);
        self.position_at(otherwise);
        let second = self.end_path(slow(), join);
        self.merge(join, &[first, second])
    }

    /// What the first of some paths gives that applies, or else what `slow` does.
    pub fn first_of(&self, paths: &[Path<'_, 'l>], slow: impl FnOnce() -> Word<'l>) -> Word<'l> {
        let join = self.next_label();
        let mut results = Vec::new();
        for path in paths {
            let next = self.new_label();
            results.push(self.end_path([path(next).into()], join));
            self.position_at(next);
        }
        results.push(self.end_path([slow().into()], join));
        self.merge(join, &results)[0].into_int_value()
    }

    fn end_path<const N: usize>(&self, results: [Any<'l>; N], join: Label<'l>) -> ([Any<'l>; N], Label<'l>) {
        let end = self.current_label();
        self.jump(join);
        (results, end)
    }

    fn merge<const N: usize>(&self, join: Label<'l>, ends: &[([Any<'l>; N], Label<'l>)]) -> [Any<'l>; N] {
        if self.keeps_source_order.get() {
            self.move_to_end(join);
        }
        self.position_at(join);
        std::array::from_fn(|at| {
            let phi = self.phi(ends[0].0[at].get_type());
            ends.iter().for_each(|(results, from)| phi.add_incoming(&[(&results[at], *from)]));
            phi.as_basic_value()
        })
    }

    /// Makes a block the last of its function.
    pub fn move_to_end(&self, label: Label<'l>) {
        let last = label.get_parent().and_then(|function| function.get_last_basic_block());
        last.filter(|&last| last != label).map(|last| label.move_after(last));
    }
}
