//! `using` and `await using`.

use tsir::internal::Value;

use super::Generator;
use crate::hir::*;

impl Generator<'_> {
    /// The kinds of the declarations among some statements.
    pub(super) fn declared_kinds(&self, statements: &[StmtId]) -> Vec<VariableKind> {
        statements
            .iter()
            .filter_map(|&it| if let Stmt::Variables { kind, .. } = self.body[it] { Some(kind) } else { None })
            .collect()
    }

    /// Runs `inside`, and then however it ends disposes of the resources that declarations of these kinds took.
    pub(super) fn disposing(&mut self, kinds: &[VariableKind], inside: impl FnOnce(&mut Self)) {
        let awaits = kinds.contains(&VariableKind::AwaitUsing);
        if !awaits && !kinds.contains(&VariableKind::Using) {
            return inside(self);
        }
        let stack = self.call_intrinsic("Using.begin", &[]);
        let outer = self.frame.resources.replace(stack);
        let fail = |this: &mut Self, exception| _ = this.call_intrinsic("Using.fail", &[stack, exception]);
        self.finally(
            |this| this.catching(inside, fail),
            |this| {
                let [again, done] = this.build.blocks();
                this.fall_into(again);
                let pending = this.call_intrinsic("Using.step", &[stack]);
                if awaits {
                    let has_ended = this.build.strict_equal(pending, stack);
                    let next = this.build.new_block();
                    this.build.branch_to(has_ended, done, next);
                    this.build.switch_to(next);
                    this.catching(|this| _ = this.build.r#await(pending), fail);
                    this.build.jump(again, &[]);
                }
                this.fall_into(done);
                this.call_intrinsic("Using.finish", &[stack]);
            },
        );
        self.frame.resources = outer;
    }

    /// Takes a declaration's value as a resource, if it is of a kind that does.
    pub(super) fn take_resource(&mut self, kind: VariableKind, value: Value) {
        if let (VariableKind::Using | VariableKind::AwaitUsing, Some(stack)) = (kind, self.frame.resources) {
            let arguments = [stack, value, self.build.boolean(kind == VariableKind::AwaitUsing)];
            self.call_intrinsic("Using.add", &arguments);
        }
    }
}
