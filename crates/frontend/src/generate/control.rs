//! Jumps, and the statements that have something to do when one leaves them.

use tsir::internal::prelude::BlockExt;
use tsir::internal::{self as ir, Prediction, Type, Value};

use super::Generator;
use crate::hir::*;

/// A way out of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// To a block. The number says how many of the frame's controls are around that block too, and so are not left.
    To(ir::Block, usize),
    Return,
    /// Continues an exception that a `finally` block has held up.
    Throw,
}

/// An iteration that is closed when something leaves its loop or pattern early.
#[derive(Clone, Copy)]
pub(super) enum Open {
    /// With the variable that says whether it has ended, if it may have.
    Sync {
        iteration: Value,
        done: Option<Value>,
    },
    Async {
        iterator: Value,
    },
}

/// A statement that is being generated, as the jumps inside it see it.
pub(super) enum Control {
    /// What `break` and, in a loop, `continue` can name. Only a loop or `switch` is `unlabelled`.
    Breakable { labels: Vec<Name>, unlabelled: bool, exit: ir::Block, next: Option<Jump> },
    /// An iteration to close on the way out. What closing it throws goes to `handler`, which is that of the loop itself.
    Iterating { open: Open, handler: Option<ir::Target> },
    /// A `finally` block, which is generated once for all the `jumps` that pass through it. Its parameters are the
    /// position among those of the one to resume afterwards, and the value that this returns or throws.
    Finally { block: ir::Block, jumps: Vec<Jump> },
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

    pub(super) fn jump(&mut self, jump: Jump, value: Option<Value>) {
        let inner = self.build.cursor.handler.clone();
        self.unwind(jump, value);
        self.build.cursor.handler = inner;
    }

    fn unwind(&mut self, jump: Jump, value: Option<Value>) {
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
                    self.build.cursor.handler = handler.clone();
                    self.close(open);
                }
                Control::Finally { block, jumps } => {
                    let block = *block;
                    let position = jumps.iter().position(|&other| other == jump).unwrap_or(jumps.len());
                    jumps.extend((position == jumps.len()).then_some(jump));
                    return self.enter_finally(block, position, value);
                }
            }
        }
        match (jump, value) {
            (Jump::To(block, _), _) => self.build.jump(block, &[]),
            (Jump::Throw, exception) => exception.into_iter().for_each(|exception| self.throw(exception)),
            (Jump::Return, _) => {
                self.build.cursor.handler = None;
                let result = match self.frame.function.and_then(|function| self.body[function].construction.as_ref()) {
                    Some(construction) => self.constructed(construction.derived, value),
                    None => value.unwrap_or_else(|| self.build.undefined()),
                };
                self.build.ret(result);
            }
        }
    }

    fn enter_finally(&mut self, block: ir::Block, position: usize, value: Option<Value>) {
        let arguments = [self.build.number(position as f64), value.unwrap_or_else(|| self.build.undefined())];
        self.build.jump(block, &arguments);
    }

    pub(super) fn throw(&mut self, exception: Value) {
        self.build.throw(exception);
        self.build.unreachable();
    }

    /// Runs `attempt`, and `recover` with whatever it throws. Either may fall through to what follows.
    pub(super) fn catching(&mut self, attempt: impl FnOnce(&mut Self), recover: impl FnOnce(&mut Self, Value)) {
        let [handler, after] = self.build.blocks();
        let outer = self.build.cursor.handler.replace(handler.into());
        attempt(self);
        self.build.cursor.handler = outer;
        self.build.jump(after, &[]);
        self.build.switch_to(handler);
        let exception = self.build.catch();
        recover(self, exception);
        self.fall_into(after);
    }

    pub(super) fn finally(&mut self, attempt: impl FnOnce(&mut Self), finally: impl FnOnce(&mut Self)) {
        let [block, after] = self.build.blocks();
        let [position, value] =
            [Prediction::Number, Prediction::Any].map(|it| block.add_parameter(&self.build, Type::Value, it));
        let jumps = vec![Jump::To(after, self.frame.controls.len()), Jump::Throw];
        let control = self.with_control(Control::Finally { block, jumps }, |this| {
            this.catching(attempt, |this, exception| this.enter_finally(block, 1, Some(exception)));
            this.enter_finally(block, 0, None);
        });
        self.build.switch_to(block);
        finally(self);
        let Some(Control::Finally { jumps, .. }) = control else { unreachable!("controls nest") };
        for (index, jump) in jumps.into_iter().enumerate().skip(1) {
            let index = self.build.number(index as f64);
            let chosen = self.build.strict_equal(position, index);
            self.when(chosen, |this| this.jump(jump, Some(value)));
        }
        self.fall_into(after);
    }

    /// Runs `inside`, and closes the iteration if that throws or jumps out.
    pub(super) fn closing(&mut self, open: Open, inside: impl FnOnce(&mut Self)) {
        self.with_control(Control::Iterating { open, handler: self.build.cursor.handler.clone() }, |this| {
            this.catching(inside, |this, exception| {
                this.catching(|this| this.close(open), |_, _| {});
                this.throw(exception);
            });
        });
    }

    /// IteratorClose or AsyncIteratorClose.
    pub(super) fn close(&mut self, open: Open) {
        match open {
            Open::Sync { iteration, done: None } => _ = self.build.close(iteration),
            Open::Sync { iteration, done: Some(done) } => {
                let done = self.build.load(done);
                self.unless(done, |this| this.close(Open::Sync { iteration, done: None }));
            }
            Open::Async { iterator } => {
                let method = self.build.get_property("return", iterator);
                let missing = self.build.is_nullish(method);
                self.unless(missing, |this| _ = this.awaited_result(method, iterator));
            }
        }
    }

    /// Calls a method of an async iterator, and waits for its result object.
    pub(super) fn awaited_result(&mut self, method: Value, iterator: Value) -> Value {
        let promise = self.build.call("the iterator's method", method, iterator, &[]);
        let result = self.build.r#await(promise);
        let is_object = self.build.is_object(result);
        self.unless(is_object, |this| this.throw_error("TypeError", "Iterator result is not an object"));
        result
    }
}
