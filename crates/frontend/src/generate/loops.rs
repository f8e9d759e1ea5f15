//! Loops.

use rustc_hash::FxHashSet;
use tsir::internal::prelude::BlockExt;
use tsir::internal::{self as ir, Prediction, Type, Value};

use super::Generator;
use super::control::{Control, Jump, Open};
use super::pattern::Mode;
use super::variables::Slot;
use crate::hir::*;

impl Generator<'_> {
    /// Generates a loop's body. `body` starts by adding `inner` controls, such as an open iteration, which `continue` does
    /// not leave and `break` does.
    fn loop_body(
        &mut self,
        labels: Vec<Name>,
        [next, exit]: [ir::Block; 2],
        inner: usize,
        body: impl FnOnce(&mut Self),
    ) {
        let resume = Jump::To(next, self.frame.controls.len() + 1 + inner);
        self.with_control(Control::Breakable { labels, unlabelled: true, exit, next: Some(resume) }, body);
        self.fall_into(next);
    }

    /// The `let`s of a `for` loop that a closure made in it may capture, and that so need a variable for each round.
    fn captured_counters(&self, scope: ScopeId) -> Vec<BindingId> {
        let captured = self.captured_lets.get_or_init(|| self.find_captured_lets());
        self.body[scope].bindings.values().copied().filter(|binding| captured.contains(binding)).collect()
    }

    /// The body's `let` bindings that a closure uses, or that are referred to in place.
    fn find_captured_lets(&self) -> FxHashSet<BindingId> {
        let body = self.body;
        let captured = |(id, expr): (ExprId, &Expr)| {
            let Expr::Name(name) = expr else { return None };
            let binding = body.lookup(name.scope, &name.name, Meanings::RUNTIME)?;
            let is_closure =
                |scope: ScopeId| matches!(body[scope].kind, ScopeKind::Function(_) | ScopeKind::Initializer { .. });
            let mut between = body.scopes_from(name.scope).take_while(|&scope| scope != body[binding].scope);
            let is_let = body[binding].storage == Some(Storage::Let);
            (is_let && (self.is_referred_to(id) || between.any(is_closure))).then_some(binding)
        };
        let seen_by_eval = body.scopes_seen_by_eval.iter().flat_map(|&scope| body[scope].bindings.values().copied());
        let seen_by_eval = seen_by_eval.filter(|&binding| body[binding].storage == Some(Storage::Let));
        body.exprs.iter().filter_map(captured).chain(seen_by_eval).collect()
    }

    /// `while`, or `for` after its first part.
    pub(super) fn test_first_loop(
        &mut self,
        labels: Vec<Name>,
        scope: Option<ScopeId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    ) {
        let [head, next, exit] = self.build.blocks();
        let counters = scope.map(|scope| self.captured_counters(scope)).unwrap_or_default();
        if !counters.is_empty() {
            return self.loop_with_captured_counters(labels, &counters, test, update, body);
        }
        // The test is generated twice, so that whatever is hoisted out of the loop runs only if the loop does.
        self.loop_test(test, head, exit);
        self.build.switch_to(head);
        self.loop_body(labels, [next, exit], 0, |this| this.statements(&[body]));
        update.into_iter().for_each(|update| _ = self.expr(update));
        self.loop_test(test, head, exit);
        self.build.switch_to(exit);
    }

    fn loop_test(&mut self, test: Option<ExprId>, again: ir::Block, exit: ir::Block) {
        match test {
            Some(test) => self.condition(test, again, exit),
            None => self.build.jump(again, &[]),
        }
    }

    /// The update runs on the next round's variables, so it moves to the head of the loop, where they are made.
    fn loop_with_captured_counters(
        &mut self,
        labels: Vec<Name>,
        counters: &[BindingId],
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    ) {
        let [head, taken, next, exit] = self.build.blocks();
        let repeat = |this: &mut Self, again: bool| {
            let mut values: Vec<_> = counters.iter().map(|&counter| this.load_slot(Slot::Binding(counter))).collect();
            values.push(this.build.boolean(again));
            this.build.jump(head, &values);
        };
        repeat(self, false);
        self.build.switch_to(head);
        for &counter in counters {
            let prediction = self.predictions.binding(counter);
            let value = head.add_parameter(&self.build, Type::Value, prediction.clone());
            self.declare_variable(counter, prediction.clone());
            self.store_slot(Slot::Binding(counter), value);
        }
        let again = head.add_parameter(&self.build, Type::Value, Prediction::Boolean);
        self.when(again, |this| _ = this.optional_expr(update));
        self.loop_test(test, taken, exit);
        self.build.switch_to(taken);
        self.loop_body(labels, [next, exit], 0, |this| this.statements(&[body]));
        repeat(self, true);
        self.build.switch_to(exit);
    }

    pub(super) fn test_last_loop(&mut self, labels: Vec<Name>, body: StmtId, test: ExprId) {
        let [head, next, exit] = self.build.blocks();
        self.fall_into(head);
        self.loop_body(labels, [next, exit], 0, |this| this.statements(&[body]));
        self.condition(test, head, exit);
        self.build.switch_to(exit);
    }

    pub(super) fn open_iteration(&mut self, iterable: Value, description: &str) -> Value {
        let opened = self.build.iterate(description, iterable);
        self.build.iteration(opened)
    }

    pub(super) fn for_each(&mut self, labels: Vec<Name>, each: &ForEach) {
        let [head, taken, next, exit] = self.build.blocks();
        self.enter_scope(each.scope);
        let source = self.expr(each.source);
        let description = self.spelling(each.source);
        let (open, done, item) = match each.over {
            Over::Keys => {
                let enumeration = self.build.enumerate(source);
                self.fall_into(head);
                let key = self.build.next_key(enumeration);
                (None, self.build.is_empty(key), key)
            }
            Over::Values => {
                let iteration = self.open_iteration(source, &description);
                self.fall_into(head);
                self.at(self.body.anchor(each.pattern));
                let value = self.build.step(iteration);
                (Some(Open::Sync { iteration, done: None }), self.build.is_empty(value), value)
            }
            Over::AsyncValues => {
                let iterator = self.build.async_iterator(&*description, source);
                let method = self.build.get_property("next", iterator);
                self.fall_into(head);
                let result = self.awaited_result(method, iterator);
                (Some(Open::Async { iterator }), self.build.get_property("done", result), result)
            }
        };
        self.build.branch_to(done, exit, taken);
        self.build.switch_to(taken);
        let item = if each.over == Over::AsyncValues { self.build.get_property("value", item) } else { item };
        let round = |this: &mut Self| {
            this.enter_scope(each.scope);
            let item = this.predict(item, this.predictions.pattern(each.pattern), false);
            this.disposing(each.kind.as_slice(), |this| {
                each.kind.into_iter().for_each(|kind| this.take_resource(kind, item));
                this.bind(each.pattern, item, if each.kind.is_some() { Mode::Initialize } else { Mode::Assign }, None);
                this.statements(&[each.body]);
            });
            this.at(this.body.anchor(each.scope));
        };
        self.loop_body(labels, [next, exit], open.iter().len(), |this| match open {
            Some(open) => this.closing(open, round),
            None => round(this),
        });
        self.build.jump(head, &[]);
        self.build.switch_to(exit);
    }
}
