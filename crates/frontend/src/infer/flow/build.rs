//! Builds a body's flow graph.

use super::graph::*;
use crate::db::Db;
use crate::hir::*;
use crate::infer::types::Ty;
use crate::syntax::{self, BodyId};

#[salsa::tracked]
pub fn flow_graph(db: &dyn Db, id: BodyId) -> FlowGraph {
    let graph = FlowGraph { points: vec![Flow::Unreachable, Flow::Start(None)], ..FlowGraph::default() };
    let mut builder = Builder { body: syntax::body(db, id), graph, now: FlowId::new(1), frame: Frame::default() };
    match &builder.body.root {
        Root::Module(statements) => builder.statements(statements),
        Root::Function { function, .. } => _ = builder.function(*function, Flow::Start(None)),
    }
    builder.graph.code.insert(None, builder.frame.code);
    builder.graph
}

/// Where a `break` or `continue` may go.
#[derive(Default)]
struct Exit {
    labels: Vec<Name>,
    /// Whether a `break` with no label means it.
    is_breakable: bool,
    is_loop: bool,
    breaks: Vec<FlowId>,
    continues: Vec<FlowId>,
}

/// The state that each function has anew.
#[derive(Default)]
struct Frame {
    function: Option<FunctionId>,
    code: Code,
    exits: Vec<Exit>,
    labels: Vec<Name>,
    /// The points inside the nearest `try` from which an exception may leave with other types than at its start.
    throws: Vec<FlowId>,
    /// Where the nearest optional chain skips from.
    skips: Vec<FlowId>,
    is_testing: bool,
    /// Whether a `finally` block is being followed only for what comes after it.
    is_rehearsing: bool,
}

struct Builder<'a> {
    body: &'a Body,
    graph: FlowGraph,
    now: FlowId,
    frame: Frame,
}

impl Builder<'_> {
    fn add(&mut self, flow: Flow) -> FlowId {
        self.graph.points.push(flow);
        FlowId::new(self.graph.points.len() - 1)
    }

    fn after(&mut self, flow: impl FnOnce(FlowId) -> Flow) -> FlowId {
        if self.now == UNREACHABLE { UNREACHABLE } else { self.add(flow(self.now)) }
    }

    fn join(&mut self, points: impl IntoIterator<Item = FlowId>) -> FlowId {
        let mut points: Vec<_> = points.into_iter().filter(|&point| point != UNREACHABLE).collect();
        points.dedup();
        if points.len() > 1 { self.add(Flow::Join(points)) } else { points.pop().unwrap_or(UNREACHABLE) }
    }

    /// The points at which a test has held, and has failed.
    fn fork(&mut self, test: Test) -> (FlowId, FlowId) {
        [true, false].map(|holds| self.after(|before| Flow::Test { test, holds, before })).into()
    }

    fn intern(&mut self, owner: Option<PlaceId>, name: Name, binding: Option<BindingId>) -> PlaceId {
        PlaceId::new(self.graph.places.insert_full(Place { owner, name, binding }).0)
    }

    fn place_of(&self, expr: ExprId) -> Option<PlaceId> {
        self.graph.uses.get(&self.body.subject_of(expr)).map(|it| it.0)
    }

    fn record_use(&mut self, expr: ExprId) -> Option<()> {
        let lookup = |it: &Reference| self.body.lookup(it.scope, &it.name, Meanings::VALUE);
        let (owner, name, binding) = match &self.body[expr] {
            Expr::Name(it) => (None, it.name.clone(), lookup(it)),
            Expr::This(_) => (None, "this".into(), None),
            Expr::Super(_) => (None, "super".into(), None),
            Expr::Member { object, name: Ident { name, .. }, .. }
            | Expr::PrivateMember { object, name: Reference { name, .. }, .. } => {
                (Some(self.place_of(*object)?), name.clone(), None)
            }
            Expr::Index { object, index, .. } => match &self.body[*index] {
                Expr::Literal(key) => (Some(self.place_of(*object)?), Ty::literal(key).constant()?.text(), None),
                Expr::Name(key) => (Some(self.place_of(*object)?), format!("[{}]", key.name).into(), lookup(key)),
                Expr::Member { .. } => {
                    (Some(self.place_of(*object)?), format!("[{:?}]", self.place_of(*index)?).into(), None)
                }
                _ => return None,
            },
            _ => return None,
        };
        let place = self.intern(owner, name, binding);
        self.graph.tested.extend(self.frame.is_testing.then_some(place));
        self.graph.uses.insert(expr, (place, self.now));
        Some(())
    }

    fn write(&mut self, place: PlaceId, source: Source) {
        self.now = self.after(|before| Flow::Assign { place, source, before });
        self.frame.throws.push(self.now);
    }

    fn reassign(&mut self, place: PlaceId, source: Source, at: ExprId) {
        let scope = self.graph.place(place).binding.map(|binding| self.body[binding].scope);
        let is_local = scope.is_some_and(|scope| self.body.function_around(scope) == self.frame.function);
        let last = self.graph.reassigned.entry(place).or_insert(Some(at));
        *last = last.filter(|_| is_local).map(|_| at);
        self.graph.extended.extend(self.graph.place(place).owner);
        self.write(place, source);
    }

    fn assign(&mut self, target: ExprId, source: Source) {
        if let Some(place) = self.place_of(target) {
            self.reassign(place, source, target);
        }
    }

    fn pattern(&mut self, pattern: PatternId, source: Source) {
        let part = |this: &mut Self, element: &PatternElement| {
            let skipped = this.now;
            this.exprs(element.default);
            this.now = this.join([skipped, this.now]);
            this.pattern(element.pattern, Source::Declared);
        };
        match &self.body[pattern] {
            &Pattern::Binding { binding, .. } => {
                let place = self.intern(None, self.body[binding].name.clone(), Some(binding));
                match self.body[binding].storage {
                    Some(Storage::Var) if source == Source::Unset => {}
                    Some(Storage::Var) => self.reassign(place, source, ExprId::new(self.body.exprs.len())),
                    _ => self.write(place, source),
                }
            }
            Pattern::Target(target) => {
                self.expr(*target);
                self.assign(*target, Source::Unseen);
            }
            Pattern::Array { elements, rest } => {
                elements.iter().flatten().for_each(|element| part(self, element));
                rest.iter().for_each(|&rest| self.pattern(rest, Source::Declared));
            }
            Pattern::Object { properties, rest } => {
                for (key, element) in properties {
                    self.key(key);
                    part(self, element);
                }
                rest.iter().for_each(|&rest| self.pattern(rest, Source::Declared));
            }
        }
    }

    fn key(&mut self, key: &Key) {
        if let Key::Computed(key) = key {
            self.expr(*key);
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = ExprId>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn tested(&mut self, expr: ExprId) {
        let outer = std::mem::replace(&mut self.frame.is_testing, true);
        self.expr(expr);
        self.frame.is_testing = outer;
    }

    fn condition(&mut self, test: ExprId) -> (FlowId, FlowId) {
        match self.body[test] {
            Expr::Literal(Literal::Boolean(truth)) => {
                if truth {
                    (self.now, UNREACHABLE)
                } else {
                    (UNREACHABLE, self.now)
                }
            }
            Expr::Unary { op: UnaryOp::Not, operand } => {
                let (held, failed) = self.condition(operand);
                (failed, held)
            }
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let decided = self.short_circuit(op, left);
                let (held, failed) = self.condition(right);
                if op == LogicalOp::And {
                    (held, self.join([decided, failed]))
                } else {
                    (self.join([decided, held]), failed)
                }
            }
            _ => {
                self.tested(test);
                self.fork(Test::Truthy(test))
            }
        }
    }

    /// Goes on to where the right operand is evaluated, and gives the point at which it is not.
    fn short_circuit(&mut self, op: LogicalOp, left: ExprId) -> FlowId {
        let (held, failed) = if op == LogicalOp::Coalesce {
            self.tested(left);
            self.fork(Test::Nullish(left))
        } else {
            self.condition(left)
        };
        self.now = if op == LogicalOp::Or { failed } else { held };
        if op == LogicalOp::Or { held } else { failed }
    }

    fn link(&mut self, object: ExprId, optional: bool) {
        if optional {
            let skipped = self.short_circuit(LogicalOp::Coalesce, object);
            self.frame.skips.push(std::mem::replace(&mut self.now, skipped));
        } else {
            self.expr(object);
        }
    }

    fn expr(&mut self, expr: ExprId) {
        match self.body[expr] {
            Expr::Member { object, optional, .. } | Expr::PrivateMember { object, optional, .. } => {
                self.link(object, optional)
            }
            Expr::Index { object, index, optional } => {
                self.link(object, optional);
                self.expr(index);
            }
            Expr::Call { ref call, optional } => self.call(call, optional),
            Expr::Chain(inner) => {
                let outer = std::mem::take(&mut self.frame.skips);
                self.expr(inner);
                let skips = std::mem::replace(&mut self.frame.skips, outer);
                self.now = self.join(skips.into_iter().chain([self.now]));
            }
            Expr::Logical { op, left, right } | Expr::LogicalAssign { op, target: left, value: right } => {
                let decided = self.short_circuit(op, left);
                self.expr(right);
                if matches!(self.body[expr], Expr::LogicalAssign { .. }) {
                    self.assign(left, Source::Value(right));
                }
                self.now = self.join([decided, self.now]);
            }
            Expr::Conditional { test, then, otherwise } => {
                self.branches(test, |this| this.expr(then), |this| this.expr(otherwise))
            }
            Expr::Assign { target, value } => {
                self.exprs([target, value]);
                self.assign(target, Source::Value(value));
            }
            Expr::CompoundAssign { target, .. } | Expr::Update { target, .. } => {
                self.exprs(self.body.operands(expr));
                self.assign(target, Source::Value(expr));
            }
            Expr::Unary { op: UnaryOp::Delete, operand } => {
                self.expr(operand);
                self.assign(operand, Source::Declared);
            }
            Expr::Destructure { pattern, value } => {
                self.expr(value);
                self.pattern(pattern, Source::Unseen);
            }
            Expr::Function(function) => _ = self.function(function, Flow::Start(Some((self.now, expr)))),
            Expr::Class(class) => self.class(class, Some(expr)),
            Expr::Object(ref properties) => properties.iter().for_each(|property| self.property(property, expr)),
            _ => self.exprs(self.body.operands(expr)),
        }
        self.frame.code.yields.extend(matches!(self.body[expr], Expr::Yield { .. }).then_some(expr));
        self.record_use(expr);
    }

    fn property(&mut self, property: &Property, literal: ExprId) {
        match *property {
            Property::Value { ref key, value } => {
                self.key(key);
                self.expr(value);
            }
            Property::Method { ref key, function } => {
                self.key(key);
                self.function(function, Flow::Start(Some((self.now, literal))));
            }
            Property::Spread(value) | Property::Prototype(value) => self.expr(value),
        }
    }

    fn call(&mut self, call: &Call, optional: bool) {
        let arguments = call.arguments.iter().map(|argument| argument.value);
        let Expr::Function(function) = self.body[call.callee] else {
            self.link(call.callee, optional);
            return self.exprs(arguments);
        };
        // A function that is called where it is written is part of the flow around it.
        self.exprs(arguments);
        let end = self.function(function, Flow::Join(vec![self.now]));
        if !self.body[function].is_async && !self.body[function].is_generator && end != UNREACHABLE {
            self.now = end;
        }
    }

    fn branches(&mut self, test: ExprId, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (held, failed) = self.condition(test);
        self.now = held;
        then(self);
        let after_then = std::mem::replace(&mut self.now, failed);
        otherwise(self);
        self.now = self.join([after_then, self.now]);
    }

    /// It gives the point at which the function has returned.
    fn function(&mut self, id: FunctionId, start: Flow) -> FlowId {
        let (function, start) = (&self.body[id], self.add(start));
        let frame = Frame { function: Some(id), is_rehearsing: self.frame.is_rehearsing, ..Frame::default() };
        let outer = (std::mem::replace(&mut self.frame, frame), std::mem::replace(&mut self.now, start));
        for parameter in &function.parameters {
            self.exprs(parameter.default);
            self.pattern(parameter.pattern, Source::Declared);
        }
        self.exprs(function.construction.iter().flat_map(|it| &it.fields).filter_map(|field| field.value));
        match &function.body {
            Some(FunctionBody::Block(block)) => self.statements(&block.statements),
            Some(FunctionBody::Expr(value)) => self.leave(self.body.anchor(*value), Some(*value)),
            None => {}
        }
        let mut code = std::mem::replace(&mut self.frame, outer.0).code;
        code.end = Some(std::mem::replace(&mut self.now, outer.1));
        let end = self.join(code.returns.iter().map(|it| it.2).chain(code.end));
        self.graph.code.insert(Some(id), code);
        end
    }

    fn leave(&mut self, anchor: Anchor, value: Option<ExprId>) {
        // What a function returns may make it a type predicate.
        value.into_iter().for_each(|value| self.tested(value));
        self.frame.code.returns.push((anchor, value, std::mem::replace(&mut self.now, UNREACHABLE)));
    }

    fn class(&mut self, id: ClassId, expr: Option<ExprId>) {
        let class = &self.body[id];
        self.exprs(class.extends);
        let methods = class
            .members
            .iter()
            .filter_map(|it| if let MemberKind::Method { function, .. } = &it.kind { Some(function) } else { None });
        for callable in methods.chain(&class.constructor) {
            if let Callable::Inline(function) = callable {
                self.function(*function, Flow::Start(expr.map(|expr| (self.now, expr))));
            }
        }
        for member in &class.members {
            match &member.kind {
                MemberKind::Field { initializer: Some(Initializer::Here(value)), .. } => self.expr(*value),
                MemberKind::StaticBlock(block) => self.statements(&block.statements),
                _ => {}
            }
        }
        let decorators = class.members.iter().map(|member| &member.decorators).chain([&class.decorators]);
        self.exprs(decorators.flat_map(|it| it.own.iter().copied()));
    }

    fn statements(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    fn statement(&mut self, statement: StmtId) {
        self.frame.code.statements.push(statement);
        match self.body[statement] {
            Stmt::Expr(call) if matches!(self.body[call], Expr::Call { .. }) => {
                self.tested(call);
                self.now = self.after(|before| Flow::Call { call, before });
            }
            Stmt::Expr(value) | Stmt::ImportEquals { value, .. } => self.expr(value),
            Stmt::Block(ref block) => self.statements(&block.statements),
            Stmt::Variables { ref declarators, .. } => {
                for declarator in declarators {
                    // A constant may stand for a test.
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

    fn go_on_if(&mut self, test: ExprId) {
        let held;
        (held, self.now) = self.condition(test);
        self.jump(None, false);
        self.now = held;
    }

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

    fn attempt(&mut self, body: &Block, catch: Option<&Catch>, finally: Option<&Block>) {
        let outer = std::mem::replace(&mut self.frame.throws, vec![self.now]);
        self.statements(&body.statements);
        if let Some(catch) = catch {
            let (completed, thrown) = (self.now, self.join(self.frame.throws.clone()));
            self.now = thrown;
            catch.parameter.into_iter().for_each(|pattern| self.pattern(pattern, Source::Declared));
            self.statements(&catch.body.statements);
            self.now = self.join([completed, self.now]);
        }
        let throws = std::mem::replace(&mut self.frame.throws, outer);
        self.frame.throws.extend(&throws);
        let Some(finally) = finally else { return };
        // What follows is reached only by completing, but the block itself is reached in every way.
        let (completed, was_rehearsing) = (self.now, std::mem::replace(&mut self.frame.is_rehearsing, true));
        let recorded = (self.frame.code.returns.len(), self.frame.code.statements.len());
        self.statements(&finally.statements);
        self.frame.is_rehearsing = was_rehearsing;
        if !was_rehearsing {
            let (after, any_way) = (self.now, self.join(throws.into_iter().chain([completed])));
            self.frame.code.returns.truncate(recorded.0);
            self.frame.code.statements.truncate(recorded.1);
            self.now = any_way;
            self.statements(&finally.statements);
            self.now = after;
        }
    }
}
