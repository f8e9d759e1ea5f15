//! The flow through statements: branches, loops, jumps and handlers.

use super::Builder;
use crate::hir::*;
use crate::infer::flow::graph::*;

/// Where a `break` or `continue` may go.
#[derive(Default)]
pub(super) struct Exit {
    labels: Vec<Name>,
    /// Whether a `break` with no label can go here, as it can to a loop or a `switch`.
    is_breakable: bool,
    is_loop: bool,
    breaks: Vec<FlowId>,
    continues: Vec<FlowId>,
}

impl Builder<'_> {
    pub(super) fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    fn statement(&mut self, statement: StmtId) {
        self.frame.code.statements.push(statement);
        match self.body[statement] {
            Stmt::Expr(value) => self.discarded(value),
            Stmt::ImportEquals { value, .. } => self.expr(value),
            Stmt::Block(ref block) => self.statements(&block.statements),
            Stmt::Variables { ref declarators, .. } => {
                for declarator in declarators {
                    // The variable may be an alias of a test, as in `const isText = typeof x === "string"`.
                    declarator.initializer.into_iter().for_each(|value| self.tested(value));
                    self.pattern(declarator.pattern, declarator.initializer.map_or(Source::Unset, Source::Value));
                }
            }
            Stmt::Function { function: Callable::Inline(function), .. } => {
                _ = self.function(function, Flow::Start(None))
            }
            Stmt::Class { class, .. } => self.class(class, None),
            Stmt::Enum(id) => self.exprs(self.body[id].members.iter().filter_map(|member| member.initializer)),
            Stmt::Namespace(id) => self.statements(&self.body[id].block.statements),
            Stmt::With { object, body, .. } => {
                self.expr(object);
                self.statement(body);
            }
            Stmt::If { test, then, otherwise } => {
                self.branches(test, |this| this.statement(then), |this| this.statements(otherwise.as_slice()))
            }
            Stmt::While { test, body } => self.repeat(|this| this.go_on_if(test), body, |_| {}),
            Stmt::DoWhile { body, test } => self.repeat(|_| {}, body, |this| this.go_on_if(test)),
            Stmt::For { init, test, update, body, .. } => {
                self.statements(init.as_slice());
                self.repeat(
                    |this| test.into_iter().for_each(|test| this.go_on_if(test)),
                    body,
                    |this| this.exprs(update),
                );
            }
            Stmt::ForEach(ref each) => self.for_each(each),
            Stmt::Switch { value, ref cases, .. } => self.switch(statement, value, cases),
            Stmt::Labeled { ref label, body } => {
                self.frame.labels.push(label.clone());
                self.within(Exit { labels: vec![label.clone()], ..Exit::default() }, |this| this.statement(body));
                self.frame.labels.clear();
            }
            Stmt::Break(ref label) => self.jump(label.as_ref(), false),
            Stmt::Continue(ref label) => self.jump(label.as_ref(), true),
            Stmt::Return(value) => self.leave(self.body.anchor(statement), value),
            Stmt::Throw(value) => {
                self.expr(value);
                self.now = UNREACHABLE;
            }
            Stmt::Try { ref body, ref catch, ref finally } => self.attempt(body, catch.as_ref(), finally.as_ref()),
            Stmt::Empty | Stmt::Function { .. } | Stmt::Interface(_) | Stmt::TypeAlias(_) => {}
        }
    }

    fn within(&mut self, exit: Exit, walk: impl FnOnce(&mut Self)) {
        self.frame.exits.push(exit);
        walk(self);
        let breaks = self.frame.exits.pop().unwrap_or_default().breaks;
        self.now = self.join(breaks.into_iter().chain([self.now]));
    }

    fn jump(&mut self, label: Option<&Name>, continues: bool) {
        let is_meant = |exit: &&mut Exit| {
            (exit.is_loop || !continues) && label.map_or(exit.is_breakable, |label| exit.labels.contains(label))
        };
        let from = std::mem::replace(&mut self.now, UNREACHABLE);
        if let Some(exit) = self.frame.exits.iter_mut().rfind(is_meant) {
            if continues { &mut exit.continues } else { &mut exit.breaks }.push(from);
        }
    }

    /// Walks a loop's test, which leaves the loop if it fails.
    fn go_on_if(&mut self, test: ExprId) {
        let held;
        (held, self.now) = self.condition(test);
        self.jump(None, false);
        self.now = held;
    }

    /// Walks a loop. `head` runs before the body in each round, and `tail` after it.
    fn repeat(&mut self, head: impl FnOnce(&mut Self), body: StmtId, tail: impl FnOnce(&mut Self)) {
        let exit = Exit {
            labels: std::mem::take(&mut self.frame.labels),
            is_breakable: true,
            is_loop: true,
            ..Exit::default()
        };
        self.within(exit, |this| {
            let top = this.after(|entry| Flow::Loop(vec![entry]));
            this.now = top;
            head(this);
            this.statement(body);
            let continues = this.frame.exits.last_mut().map(|exit| std::mem::take(&mut exit.continues));
            this.now = this.join(continues.into_iter().flatten().chain([this.now]));
            tail(this);
            let back = std::mem::replace(&mut this.now, UNREACHABLE);
            if let Flow::Loop(ways) = &mut this.graph.points[top.index()] {
                ways.push(back);
            }
        });
    }

    fn for_each(&mut self, each: &ForEach) {
        if each.over == Over::Keys {
            self.tested(each.source)
        } else {
            self.expr(each.source)
        }
        let head = |this: &mut Self| {
            let top = this.now;
            this.jump(None, false);
            this.now = top;
            if each.over == Over::Keys {
                this.now = this.fork(Test::Nullish(each.source)).1;
            }
            this.pattern(each.pattern, Source::Declared);
        };
        self.repeat(head, each.body, |_| {});
    }

    fn switch(&mut self, statement: StmtId, value: ExprId, cases: &[Case]) {
        self.tested(value);
        let start = std::mem::replace(&mut self.now, UNREACHABLE);
        let enter = |this: &mut Self, position: Option<usize>| {
            let fallen = std::mem::replace(&mut this.now, start);
            position.and_then(|at| cases[at].test).into_iter().for_each(|test| this.tested(test));
            this.now = start;
            let taken = this.after(|before| Flow::Test { test: Test::Case(statement, position), holds: true, before });
            this.now = this.join([fallen, taken]);
        };
        self.within(Exit { is_breakable: true, ..Exit::default() }, |this| {
            for (position, case) in cases.iter().enumerate() {
                enter(this, case.test.map(|_| position));
                this.statements(&case.statements);
            }
            if cases.iter().all(|case| case.test.is_some()) {
                enter(this, None);
            }
        });
    }

    /// Walks a `try` statement.
    fn attempt(&mut self, body: &Block, catch: Option<&Catch>, finally: Option<&Block>) {
        let outer = std::mem::replace(&mut self.frame.throws, vec![self.now]);
        self.statements(&body.statements);
        if let Some(catch) = catch {
            let completed = self.now;
            let thrown = self.join(self.frame.throws.clone());
            self.now = thrown;
            catch.parameter.into_iter().for_each(|pattern| self.pattern(pattern, Source::Declared));
            self.statements(&catch.body.statements);
            self.now = self.join([completed, self.now]);
        }
        let throws = std::mem::replace(&mut self.frame.throws, outer);
        self.frame.throws.extend(&throws);
        let Some(finally) = finally else { return };
        // The code after the statement is reached only if the `try` or `catch` completes, but the `finally` block is
        // also reached by exceptions. So the block is walked twice: first to find the point after it, and then for the
        // uses inside it.
        let completed = self.now;
        let was_rehearsing = std::mem::replace(&mut self.frame.is_rehearsing, true);
        let recorded = (self.frame.code.returns.len(), self.frame.code.statements.len());
        self.statements(&finally.statements);
        self.frame.is_rehearsing = was_rehearsing;
        if !was_rehearsing {
            let after = self.now;
            let any_way = self.join(throws.into_iter().chain([completed]));
            self.frame.code.returns.truncate(recorded.0);
            self.frame.code.statements.truncate(recorded.1);
            self.now = any_way;
            self.statements(&finally.statements);
            self.now = after;
        }
    }
}
