//! Whether a point can be reached, given the calls that never return and the `switch`es that leave nothing out.

use super::graph::*;
use super::refine::Refinement;
use crate::hir::*;
use crate::infer::check::{Checker, super_type};
use crate::infer::names::{self, Found};
use crate::infer::types::*;
use crate::infer::value_type;

/// What a call that is a statement says of the code after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    Asserts,
    Ends,
    /// Any of these.
    Unsure,
}

impl Checker<'_> {
    /// The type of a dotted name, if that follows from annotations alone. TypeScript treats a call as an assertion, or
    /// as never returning, only if its callee's type is written out.
    fn written_type(&mut self, expr: ExprId) -> Option<Ty> {
        match &self.cx.body[expr] {
            Expr::Name(name) => match names::resolve(self.cx.db, self.cx.id, name, Meanings::VALUE)? {
                Found::Binding(own) if own.body == self.cx.id => {
                    let is_written = match self.cx.body[own.binding].declarations[0] {
                        Declaration::Variable { .. } => {
                            self.cx.body.declarator_of(own.binding).is_some_and(|it| it.annotation.is_some())
                        }
                        Declaration::Parameter { function, index, .. } => {
                            self.cx.body[function].parameters[index].annotation.is_some()
                        }
                        _ => true,
                    };
                    is_written.then(|| self.binding(own.binding))
                }
                other => Some(value_type(self.cx.db, other)),
            },
            Expr::This(scope) => Some(this_type(self.cx.db, self.cx.id, *scope)),
            Expr::Super(scope) => super_type(&self.cx, *scope),
            Expr::Member { object, name: Ident { name, .. }, .. }
            | Expr::PrivateMember { object, name: Reference { name, .. }, .. } => {
                let owner = self.written_type(*object)?;
                Some(self.cx.typer.property_or_index(&owner.non_null(), name)?.ty)
            }
            _ => None,
        }
    }

    pub(super) fn effect(&mut self, expr: ExprId) -> Effect {
        let Expr::Call { call, .. } = &self.cx.body[expr] else { return Effect::None };
        if let Some(&known) = self.narrowing.effects.get(&expr) {
            return known;
        }
        self.narrowing.effects.insert(expr, Effect::None);
        let callee = if self.cx.is_cautious {
            self.written_type(call.callee)
        } else {
            self.written_type(call.callee).filter(|it| *it != Ty::Unsure)
        };
        let signatures = callee.as_ref().map(|callee| self.cx.typer.signatures(callee, false)).unwrap_or_default();
        let effect = match signatures.iter().filter(|it| it.returns == Ty::Never).count() {
            _ if callee == Some(Ty::Unsure) => Effect::Unsure,
            _ if signatures.iter().any(|it| it.predicate.as_ref().is_some_and(|it| it.asserts)) => Effect::Asserts,
            0 => Effect::None,
            count if count == signatures.len() => Effect::Ends,
            _ => Effect::Unsure,
        };
        self.narrowing.effects.insert(expr, effect);
        effect
    }

    /// Whether the cases of a `switch` leave out some value.
    fn has_gap(&mut self, switch: StmtId) -> Verdict {
        let Stmt::Switch { value, ref cases, .. } = self.cx.body[switch] else { return Verdict::Yes };
        let (subject, by_kind) = match self.cx.body[value] {
            Expr::Unary { op: UnaryOp::TypeOf, operand } => (operand, true),
            _ => (value, false),
        };
        let whole = self.plain(subject);
        let mut rest = self.cx.typer.apparent(&whole);
        if !self.narrowing.may_spend(cases.len() * rest.members().len()) {
            return Verdict::Maybe;
        }
        for test in cases.iter().filter_map(|case| case.test) {
            let label = self.plain(test);
            rest = self.cx.typer.refine(&rest, &Refinement::comparison(label, by_kind, true), false);
        }
        match rest {
            Ty::Never => Verdict::No,
            Ty::Unsure => Verdict::Maybe,
            Ty::Any | Ty::Unknown if by_kind => Verdict::Maybe,
            _ => Verdict::Yes,
        }
    }

    /// Whether control can get past the step that leads to a point, supposing that it gets to that step.
    pub(super) fn is_left(&mut self, point: FlowId) -> Verdict {
        match self.cx.flow.points[point.index()] {
            Flow::Unreachable => Verdict::No,
            Flow::Test { test: Test::Case(switch, None), .. } if self.cx.body.lacks_default(switch) => {
                self.has_gap(switch)
            }
            Flow::Call { call, .. } => match (self.effect(call), &self.cx.body[call]) {
                (Effect::Ends, _) => Verdict::No,
                (Effect::Unsure, _) => Verdict::Maybe,
                (Effect::Asserts, Expr::Call { call, .. }) => call
                    .arguments
                    .first()
                    .is_none_or(|it| self.cx.body[it.value] != Expr::Literal(Literal::Boolean(false)))
                    .into(),
                _ => Verdict::Yes,
            },
            _ => Verdict::Yes,
        }
    }

    pub fn is_reached(&mut self, point: FlowId) -> Verdict {
        self.reach(point, &mut Default::default())
    }

    fn reach(&mut self, point: FlowId, known: &mut rustc_hash::FxHashMap<FlowId, Verdict>) -> Verdict {
        if let Some(&verdict) = known.get(&point) {
            return verdict;
        }
        let verdict = self.is_left(point).and(|| match self.cx.flow.points[point.index()] {
            Flow::Unreachable | Flow::Start(_) => Verdict::Yes,
            Flow::Assign { before, .. } | Flow::Test { before, .. } | Flow::Call { before, .. } => {
                self.reach(before, known)
            }
            Flow::Loop(ref ways) => self.reach(ways[0], known),
            Flow::Join(ref ways) => Verdict::any(ways, |&way| self.reach(way, known)),
        });
        known.insert(point, verdict);
        verdict
    }
}
