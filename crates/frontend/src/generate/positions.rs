//! Where ops, functions and variables are said to be, for stack traces and debuggers. Calls are where Node has them.
//!
//! A body knows no lines or offsets, only anchors: numbers for the pieces of its syntax, which an edit elsewhere does
//! not change. So a function is generated with *unplaced* origins. In those a position's `line` is an anchor and its
//! `column` an [`Edge`], and both ends of a span are an anchor. [`Placer`] turns them into real ones.

use tsir::internal::{Packed, Position, Prediction, Span, Text};

use super::Generator;
use super::frame::HomeObject;
use super::variables::Slot;
use crate::db::Db;
use crate::hir::*;
use crate::source::{self, LineIndex};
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

/// Gives the functions of one body their lines, columns and offsets.
pub(super) struct Placer<'a> {
    /// The bytes of each anchor, and the lines of their file. The platform's own code has neither, so that it is absent
    /// from stack traces as any other built-in is.
    source: Option<(&'a [source::Span], &'a LineIndex)>,
}

impl<'a> Placer<'a> {
    pub fn new(db: &'a dyn Db, body: BodyId) -> Self {
        let file = body.file(db);
        Self { source: (!crate::platform::has(db, file)).then(|| (body.spans(db), source::line_index(db, file))) }
    }

    pub fn place(&self, function: &Packed) -> Packed {
        function.relocated(|it| self.position(it).unwrap_or_default(), |it| self.span(it.start).unwrap_or_default())
    }

    /// Anchor 0 stands for no place.
    fn span(&self, anchor: u32) -> Option<Span> {
        let (spans, _) = self.source.filter(|_| anchor != 0)?;
        let source::Span { start, end } = spans.get(anchor as usize).copied().unwrap_or_default();
        Some(Span { start, end })
    }

    fn position(&self, unplaced: Position) -> Option<Position> {
        let (_, lines) = self.source?;
        let Span { start, end } = self.span(unplaced.line)?;
        let offsets_by_edge = [start, end.saturating_sub(1), end];
        Some(lines.position(offsets_by_edge[unplaced.column as usize]))
    }
}

impl Generator<'_> {
    /// Gives the ops that `generate` adds the span of an expression, but for those of the expressions inside it.
    pub(super) fn spanning<R>(&mut self, expr: ExprId, generate: impl FnOnce(&mut Self) -> R) -> R {
        let Anchor(anchor) = self.body.anchor(expr);
        let outer = std::mem::replace(&mut self.build.cursor.origin.span, Span { start: anchor, end: anchor });
        let result = generate(self);
        self.build.cursor.origin.span = outer;
        result
    }

    /// Gives the ops that follow a position.
    pub(super) fn at(&mut self, anchor: Anchor) {
        self.build.cursor.origin.position = unplaced(anchor, Edge::First);
    }

    /// As [`Self::at`], for a closing brace.
    pub(super) fn at_closing(&mut self, anchor: Anchor) {
        self.build.cursor.origin.position = unplaced(anchor, Edge::Last);
    }

    /// A member is at its name or its bracket, which in a chain may be lines below where the expression starts.
    pub(super) fn at_access(&mut self, expr: ExprId) {
        self.build.cursor.origin.position = match &self.body[expr] {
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
            _ => self.build.cursor.origin.position = unplaced(self.body.anchor(callee), Edge::After),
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
        let start = self.build.cursor.origin.position;
        self.frame.op.update_header(&self.build, |header| {
            header.provenance.owner = owner;
            header.provenance.start = start;
        });
    }

    /// Makes a new variable for a binding, which is at the start of the binding's scope.
    pub(super) fn declare_variable(&mut self, binding: BindingId, prediction: Prediction) {
        let Binding { name, scope, .. } = &self.body[binding];
        let [start, end] = [Edge::First, Edge::Last].map(|edge| unplaced(self.body.anchor(*scope), edge));
        let position = std::mem::replace(&mut self.build.cursor.origin.position, start);
        self.declare_slot(Slot::Binding(binding), name, prediction);
        self.build.cursor.origin.position = position;
        self.frame.op.update_header(&self.build, |header| header.provenance.scopes.insert(start, end));
    }
}

/// The last name in a path, such as `Inner` in `outer.Inner~2`. It is empty for something anonymous.
fn name_in(path: &str) -> &str {
    let last = path.rsplit('.').next().unwrap_or(path);
    last.split(['~', '<']).next().unwrap_or(last)
}

#[cfg(test)]
mod tests {
    use tsir::internal::Symbol;
    use tsir::internal::prelude::{IntoOp, OpExt};
    use tsir::ts::MultiplyOp;

    use crate::fixture::compile;

    const DOUBLE: &str = "function double(x: number) { return 1 + x * 2; }";

    #[test]
    fn an_op_spans_its_expression() {
        let module = compile(DOUBLE).1.unpack();
        let span = module.ops::<MultiplyOp>()[0].into_op().origin(&module).span;
        assert_eq!(&DOUBLE[span.start as usize..span.end as usize], "x * 2");
    }

    #[test]
    fn moving_a_function_keeps_the_hash_of_its_sites() {
        let hash = |source: &str| compile(source).1.functions[&Symbol::from("main.ts:double")].header().site_hash;
        assert_eq!(hash(DOUBLE), hash(&format!("let first = 0;\n{DOUBLE}")));
        assert_ne!(hash(DOUBLE), hash(&DOUBLE.replace("x * 2", "x + x")));
    }
}
