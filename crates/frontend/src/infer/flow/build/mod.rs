//! Builds a body's flow graph.

mod expressions;
mod places;
mod statements;

use self::statements::Exit;
use super::graph::*;
use crate::db::Db;
use crate::hir::*;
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

/// The builder's state for one function. A nested function starts with a new one.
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
    /// Whether a `finally` block is on the first of its two walks, which serves only to find the point after it.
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

    /// Builds the flow of a function from a starting point, and gives the point at which it has returned.
    fn function(&mut self, id: FunctionId, start: Flow) -> FlowId {
        let function = &self.body[id];
        let start = self.add(start);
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
}
