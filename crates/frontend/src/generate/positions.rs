//! Where ops, functions and variables are said to be, for stack traces and debuggers. Calls are where Node has them.
//!
//! A body knows only anchors. So until [`place`] has run, a position's `line` is an anchor and its `column` an [`Edge`].

use tsir::internal::{self as ir, Position, Prediction, Text};

use super::Generator;
use super::frame::{HomeObject, Slot};
use crate::db::Db;
use crate::hir::*;
use crate::source;
use crate::syntax::BodyId;

/// A point of what an anchor stands for.
#[derive(Clone, Copy)]
enum Edge {
    First,
    Last,
    /// The character that follows.
    After,
}

fn unplaced(anchor: Anchor, edge: Edge) -> Position {
    Position::new(anchor.0, edge as u32)
}

/// Gives lines and columns to a function of a body. The library's get none, so they are as unseen as any built-in.
pub(super) fn place(db: &dyn Db, body: BodyId, function: &mut ir::Function) {
    let is_builtin = crate::library::has(db, body.file(db));
    let placed = |position: Position| {
        if is_builtin || !position.is_known() {
            return Position::default();
        }
        let span = body.span(db, Anchor(position.line));
        // One for each edge.
        let offsets = [span.start, span.end.saturating_sub(1), span.end];
        source::position(db, body.file(db), offsets[position.column as usize])
    };
    function.insts_mut().for_each(|inst| inst.position = placed(inst.position));
    let provenance = &mut function.provenance;
    provenance.start = placed(provenance.start);
    let scopes = provenance.scopes.iter().map(|(&start, &end)| (placed(start), placed(end)));
    provenance.scopes = scopes.filter(|(start, _)| start.is_known()).collect();
}

impl Generator<'_> {
    /// Gives the ops that follow a position.
    pub(super) fn at(&mut self, anchor: Anchor) {
        self.frame.builder.position = unplaced(anchor, Edge::First);
    }

    /// As [`Self::at`], for a closing brace.
    pub(super) fn at_closing(&mut self, anchor: Anchor) {
        self.frame.builder.position = unplaced(anchor, Edge::Last);
    }

    /// A member is at its name or its bracket, which in a chain may be lines below where the expression starts.
    pub(super) fn at_access(&mut self, expr: ExprId) {
        self.frame.builder.position = match &self.body[expr] {
            Expr::Member { name: Ident { anchor, .. }, .. }
            | Expr::PrivateMember { name: Reference { anchor, .. }, .. } => unplaced(*anchor, Edge::First),
            Expr::Index { object, .. } => unplaced(self.body.anchor(*object), Edge::After),
            _ => unplaced(self.body.anchor(expr), Edge::First),
        };
    }

    /// A call is at the last name of its callee or, with none, at its parenthesis.
    pub(super) fn at_call(&mut self, call: ExprId, callee: ExprId) {
        match (&self.body[call], &self.body[self.body.without_types(callee)]) {
            (Expr::New(_), _) | (_, Expr::Name(_) | Expr::Super(_) | Expr::Intrinsic(_)) => {
                self.at(self.body.anchor(call))
            }
            (_, Expr::Member { .. } | Expr::PrivateMember { .. }) => self.at_access(self.body.without_types(callee)),
            _ => self.frame.builder.position = unplaced(self.body.anchor(callee), Edge::After),
        }
    }

    /// Says where the function that is being generated starts, and what it is a method of.
    pub(super) fn start_function(&mut self, id: FunctionId) {
        self.at(self.body.anchor(id));
        let owner = match self.frame.receiver.home {
            _ if self.body[id].role != Role::Method => Text::default(),
            HomeObject::Prototype(class) | HomeObject::Constructor(class) => name_in(self.class_path(class)).into(),
            HomeObject::Literal(_) => "Object".into(),
            HomeObject::None => Text::default(),
        };
        let ir::Builder { function, position, .. } = &mut self.frame.builder;
        (function.provenance.owner, function.provenance.start) = (owner, *position);
    }

    /// Makes a new variable for a binding, which is at the start of the binding's scope.
    pub(super) fn declare_variable(&mut self, binding: BindingId, prediction: Prediction) {
        let Binding { name, scope, .. } = &self.body[binding];
        let [start, end] = [Edge::First, Edge::Last].map(|edge| unplaced(self.body.anchor(*scope), edge));
        let position = std::mem::replace(&mut self.frame.builder.position, start);
        self.frame.declare(Slot::Binding(binding), name, prediction);
        self.frame.builder.position = position;
        self.frame.builder.function.provenance.scopes.insert(start, end);
    }
}

/// The name of what a path leads to. It is empty if that has none.
fn name_in(path: &str) -> &str {
    let last = path.rsplit('.').next().unwrap_or(path);
    last.split(['~', '<']).next().unwrap_or(last)
}
