//! Statements.

use super::Generator;
use super::control::{Control, Jump};
use super::pattern::Mode;
use super::variables::Slot;
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        self.enter_scope(block.scope);
        self.scoped_statements(&block.statements);
    }

    /// The statements of a scope, whose resources are disposed of at its end.
    pub(super) fn scoped_statements(&mut self, statements: &[StmtId]) {
        self.disposing(&self.declared_kinds(statements), |this| this.statements(statements));
    }

    pub(super) fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement, Vec::new()));
    }

    pub(super) fn statement(&mut self, id: StmtId, mut labels: Vec<Name>) {
        self.at(self.body.anchor(id));
        let is_compound = matches!(
            self.body[id],
            Stmt::While { .. }
                | Stmt::DoWhile { .. }
                | Stmt::ForEach(_)
                | Stmt::Switch { .. }
                | Stmt::With { .. }
                | Stmt::If { .. }
                | Stmt::Try { .. }
        );
        if is_compound {
            self.complete_with(None);
        }
        match self.body[id] {
            Stmt::Labeled { ref label, body } => {
                labels.push(label.clone());
                self.statement(body, labels);
            }
            Stmt::While { test, body } => self.test_first_loop(labels, None, Some(test), None, body),
            Stmt::For { scope, init, test, update, body } => {
                self.enter_scope(scope);
                self.disposing(&self.declared_kinds(init.as_slice()), |this| {
                    this.statements(init.as_slice());
                    this.complete_with(None);
                    this.test_first_loop(labels, Some(scope), test, update, body);
                });
            }
            Stmt::DoWhile { body, test } => self.test_last_loop(labels, body, test),
            Stmt::ForEach(ref each) => self.for_each(labels, each),
            Stmt::Switch { value, scope, ref cases } => self.switch(labels, value, scope, cases),
            _ if !labels.is_empty() => {
                let exit = self.build.new_block();
                self.with_control(Control::Breakable { labels, unlabelled: false, exit, next: None }, |this| {
                    this.statements(&[id])
                });
                self.fall_into(exit);
            }
            Stmt::Expr(expr) => {
                let value = self.expr(expr);
                self.complete_with(Some(value));
            }
            Stmt::Block(ref block) => self.block(block),
            Stmt::Variables { kind, ref declarators, ambient: false } => {
                declarators.iter().for_each(|it| self.declarator(kind, it))
            }
            Stmt::Class { binding, class } if !self.body[class].ambient => {
                let class = self.class(class, None);
                self.initialize(binding, class);
            }
            Stmt::Function { binding, hoisted_to: Some(var), .. } => {
                let function = self.load(&self.names.place_of(binding));
                if self.body.outer_variables.contains(&var) {
                    self.assign_outer_function(var, function);
                } else {
                    self.store(&self.names.place_of(var), function);
                }
            }
            Stmt::Function { binding, function: Callable::Inline(function), .. }
                if self.body[binding].storage == Some(Storage::Member) && self.body[function].body.is_some() =>
            {
                self.export_function(binding)
            }
            Stmt::ImportEquals { binding, value } => self.import_equals(binding, value),
            Stmt::With { object, scope, body } => self.with_statement(object, scope, body),
            Stmt::Enum(id) => self.enumeration(&self.body[id]),
            Stmt::Namespace(id) => self.namespace(&self.body[id]),
            Stmt::If { test, then, otherwise } => self.if_statement(test, then, otherwise),
            Stmt::Break(ref label) | Stmt::Continue(ref label) => self.break_or_continue(id, label.as_ref()),
            Stmt::Return(value) => self.return_statement(id, value),
            Stmt::Throw(value) => {
                let exception = self.expr(value);
                self.at(self.body.anchor(id));
                self.throw(exception);
            }
            Stmt::Try { ref body, ref catch, finally: None } => self.try_catch(body, catch.as_ref()),
            Stmt::Try { ref body, ref catch, finally: Some(ref finally) } => {
                let attempt = |this: &mut Self| {
                    this.try_catch(body, catch.as_ref());
                    this.at(this.body.anchor(finally.scope));
                };
                self.finally(attempt, |this| this.keeping_completion(|this| this.block(finally)))
            }
            Stmt::Empty
            | Stmt::Variables { .. }
            | Stmt::Function { .. }
            | Stmt::Class { .. }
            | Stmt::Interface(_)
            | Stmt::TypeAlias(_) => {}
        }
    }

    fn with_statement(&mut self, object: ExprId, scope: ScopeId, body: StmtId) {
        let object = self.expr(object);
        let object = self.build.to_object(object);
        self.declare_slot(Slot::With(scope), "<with>", Default::default());
        self.store_slot(Slot::With(scope), object);
        self.statements(&[body]);
    }

    fn if_statement(&mut self, test: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let [yes, no, after] = self.build.blocks();
        self.condition(test, yes, if otherwise.is_some() { no } else { after });
        for (block, branch) in [(yes, Some(then)), (no, otherwise)] {
            self.build.switch_to(block);
            self.statements(branch.as_slice());
            self.fall_into(after);
        }
    }

    fn break_or_continue(&mut self, id: StmtId, label: Option<&Name>) {
        match self.find_jump(label, matches!(self.body[id], Stmt::Continue(_))) {
            Some(jump) => self.jump(jump, None),
            None => {
                _ = self.report(Problem::new(1107, self.body.anchor(id), "no enclosing statement can be left this way"))
            }
        }
    }

    fn return_statement(&mut self, id: StmtId, value: Option<ExprId>) {
        let awaits = self
            .frame
            .function
            .is_some_and(|function| self.body[function].is_async && self.body[function].is_generator);
        let value = value.map(|value| self.expr(value));
        self.at(self.body.anchor(id));
        let value = value.map(|value| if awaits { self.build.r#await(value) } else { value });
        self.jump(Jump::Return, value);
    }

    fn declarator(&mut self, kind: VariableKind, declarator: &Declarator) {
        if kind != VariableKind::Var || declarator.initializer.is_some() {
            let target = self.target_inside_with(declarator.pattern);
            let value = self.optional_expr(declarator.initializer);
            self.take_resource(kind, value);
            if let Some(target) = target {
                return self.write(&target, value);
            }
            self.bind(declarator.pattern, value, Mode::Initialize, declarator.initializer);
        }
    }

    fn try_catch(&mut self, body: &Block, catch: Option<&Catch>) {
        let Some(catch) = catch else { return self.block(body) };
        self.catching(
            |this| {
                this.block(body);
                this.at(this.body.anchor(catch.scope));
            },
            |this, exception| {
                this.throw_unless_taken(catch, exception);
                this.complete_with(None);
                this.enter_scope(catch.scope);
                catch
                    .parameter
                    .into_iter()
                    .for_each(|parameter| this.bind(parameter, exception, Mode::Initialize, None));
                this.block(&catch.body);
            },
        );
    }

    fn switch(&mut self, labels: Vec<Name>, value: ExprId, scope: ScopeId, cases: &[Case]) {
        let value = self.expr(value);
        let exit = self.build.new_block();
        self.enter_scope(scope);
        let blocks: Vec<_> = cases.iter().map(|_| self.build.new_block()).collect();
        for (test, &block) in cases.iter().zip(&blocks).filter_map(|(case, block)| Some((case.test?, block))) {
            let test = self.expr(test);
            let next = self.build.new_block();
            let matches = self.build.strict_equal(value, test);
            self.build.branch_to(matches, block, next);
            self.build.switch_to(next);
        }
        self.build.jump(cases.iter().position(|case| case.test.is_none()).map_or(exit, |default| blocks[default]), &[]);
        self.with_control(Control::Breakable { labels, unlabelled: true, exit, next: None }, |this| {
            for (case, &block) in cases.iter().zip(&blocks) {
                this.fall_into(block);
                this.statements(&case.statements);
            }
        });
        self.fall_into(exit);
    }
}
