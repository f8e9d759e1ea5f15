//! Jumps, and the statements that have something to do when one leaves them.

use tsir::internal::{self as ir, BlockId, Opcode, Prediction, Type, ValueId};

use super::Generator;
use crate::hir::*;

/// A way out of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// To a block, keeping this many controls.
    To(BlockId, usize),
    Return,
    /// Continues an exception that a `finally` block has held up.
    Throw,
}

/// An iteration that is closed when something leaves its loop or pattern early.
#[derive(Clone, Copy)]
pub(super) enum Open {
    /// With the variable that says whether it has ended, if it may have.
    Sync {
        iteration: ValueId,
        done: Option<ValueId>,
    },
    Async {
        iterator: ValueId,
    },
}

pub(super) enum Control {
    /// What `break` and, in a loop, `continue` can name. Only a loop or `switch` is `unlabelled`.
    Breakable {
        labels: Vec<Name>,
        unlabelled: bool,
        exit: BlockId,
        next: Option<Jump>,
    },
    Iterating {
        open: Open,
        handler: Option<ir::Target>,
    },
    /// The block takes the position in `jumps` of what to do afterwards, and that jump's value.
    Finally {
        block: BlockId,
        jumps: Vec<Jump>,
    },
}

impl Generator<'_> {
    pub(super) fn with_control(&mut self, control: Control, inside: impl FnOnce(&mut Self)) -> Option<Control> {
        self.frame.controls.push(control);
        inside(self);
        self.frame.controls.pop()
    }

    /// Where a `break` or `continue` goes.
    pub(super) fn find_jump(&self, label: Option<&Name>, continues: bool) -> Option<Jump> {
        self.frame.controls.iter().enumerate().rev().find_map(|(depth, control)| match control {
            Control::Breakable { labels, unlabelled, exit, next }
                if label.map_or(*unlabelled, |label| labels.contains(label)) =>
            {
                if continues {
                    *next
                } else {
                    Some(Jump::To(*exit, depth))
                }
            }
            _ => None,
        })
    }

    pub(super) fn jump(&mut self, jump: Jump, value: Option<ValueId>) {
        let inner = self.frame.builder.handler.clone();
        self.unwind(jump, value);
        self.frame.builder.handler = inner;
    }

    fn unwind(&mut self, jump: Jump, value: Option<ValueId>) {
        let kept = match jump {
            Jump::To(_, depth) => depth,
            Jump::Return => 0,
            Jump::Throw => self.frame.controls.len(),
        };
        for depth in (kept..self.frame.controls.len()).rev() {
            match &mut self.frame.controls[depth] {
                Control::Breakable { .. } => {}
                Control::Iterating { open, handler } => {
                    let open = *open;
                    self.frame.builder.handler = handler.clone();
                    self.close(open);
                }
                Control::Finally { block, jumps } => {
                    let (block, position) =
                        (*block, jumps.iter().position(|&other| other == jump).unwrap_or(jumps.len()));
                    jumps.extend((position == jumps.len()).then_some(jump));
                    return self.enter_finally(block, position, value);
                }
            }
        }
        match (jump, value) {
            (Jump::To(block, _), _) => self.frame.builder.jump(block, &[]),
            (Jump::Throw, exception) => exception.into_iter().for_each(|exception| self.throw(exception)),
            (Jump::Return, _) => {
                self.frame.builder.handler = None;
                let result = match self.frame.function.and_then(|function| self.body[function].construction.as_ref()) {
                    Some(construction) => self.constructed(construction.derived, value),
                    None => value.unwrap_or_else(|| self.undefined()),
                };
                self.frame.builder.terminate(Opcode::Return, &[result], []);
            }
        }
    }

    fn enter_finally(&mut self, block: BlockId, position: usize, value: Option<ValueId>) {
        let arguments = [self.frame.builder.number(position as f64), value.unwrap_or_else(|| self.undefined())];
        self.frame.builder.jump(block, &arguments);
    }

    pub(super) fn throw(&mut self, exception: ValueId) {
        self.op(Opcode::Throw, &[exception]);
        self.frame.builder.terminate(Opcode::Unreachable, &[], []);
    }

    /// Runs `attempt`, and `recover` with whatever it throws. Either may fall through to what follows.
    pub(super) fn catching(&mut self, attempt: impl FnOnce(&mut Self), recover: impl FnOnce(&mut Self, ValueId)) {
        let [handler, after] = self.frame.blocks();
        let outer = self.frame.builder.handler.replace(handler.into());
        attempt(self);
        self.frame.builder.handler = outer;
        self.frame.builder.jump(after, &[]);
        self.frame.builder.switch_to(handler);
        let exception = self.op(Opcode::Catch, &[]);
        recover(self, exception);
        self.frame.fall_into(after);
    }

    pub(super) fn finally(&mut self, attempt: impl FnOnce(&mut Self), finally: impl FnOnce(&mut Self)) {
        let [block, after] = self.frame.blocks();
        let [position, value] = [Prediction::Number, Prediction::Any]
            .map(|it| self.frame.builder.function.add_parameter(block, Type::Value, it));
        let jumps = vec![Jump::To(after, self.frame.controls.len()), Jump::Throw];
        let control = self.with_control(Control::Finally { block, jumps }, |this| {
            this.catching(attempt, |this, exception| this.enter_finally(block, 1, Some(exception)));
            this.enter_finally(block, 0, None);
        });
        self.frame.builder.switch_to(block);
        finally(self);
        let Some(Control::Finally { jumps, .. }) = control else { unreachable!("controls nest") };
        for (index, jump) in jumps.into_iter().enumerate().skip(1) {
            let index = self.frame.builder.number(index as f64);
            let chosen = self.op(Opcode::StrictEqual, &[position, index]);
            self.when(chosen, |this| this.jump(jump, Some(value)));
        }
        self.frame.fall_into(after);
    }

    /// Runs `inside`, and closes the iteration if that throws or jumps out.
    pub(super) fn closing(&mut self, open: Open, inside: impl FnOnce(&mut Self)) {
        self.with_control(Control::Iterating { open, handler: self.frame.builder.handler.clone() }, |this| {
            this.catching(inside, |this, exception| {
                this.catching(|this| this.close(open), |_, _| {});
                this.throw(exception);
            });
        });
    }

    /// IteratorClose or AsyncIteratorClose.
    pub(super) fn close(&mut self, open: Open) {
        match open {
            Open::Sync { iteration, done: None } => _ = self.op(Opcode::Close, &[iteration]),
            Open::Sync { iteration, done: Some(done) } => {
                let done = self.op(Opcode::Load, &[done]);
                self.unless(done, |this| this.close(Open::Sync { iteration, done: None }));
            }
            Open::Async { iterator } => {
                let method = self.op_with(Opcode::GetProperty, "return", &[iterator]);
                let missing = self.op(Opcode::IsNullish, &[method]);
                self.unless(missing, |this| _ = this.awaited_result(method, iterator));
            }
        }
    }

    /// Calls a method of an async iterator, and waits for its result object.
    pub(super) fn awaited_result(&mut self, method: ValueId, iterator: ValueId) -> ValueId {
        let promise = self.op_with(Opcode::Call, "the iterator's method", &[method, iterator]);
        let result = self.op(Opcode::Await, &[promise]);
        let is_object = self.op(Opcode::IsObject, &[result]);
        self.unless(is_object, |this| this.throw_error("TypeError", "Iterator result is not an object"));
        result
    }
}
