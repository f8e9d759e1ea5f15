//! The type of any expression, by its kind.

use super::patterns::shape_of;
use super::{BodyContext, Checker, Diagnostics, Pending};
use crate::hir::*;
use crate::infer::flow::Refinement;
use crate::infer::types::{self, *};

impl Checker<'_> {
    /// The type of an expression. It is inferred and recorded the first time that it is asked for, so only the first
    /// `expected` type has any effect. With none, the parts of an array or object literal are widened.
    pub fn expr(&mut self, expr: ExprId, expected: Option<&Ty>) -> Ty {
        if let Some(known) = self.types.exprs.get(&expr) {
            return known.clone();
        }
        let expected = expected.filter(|expected| !matches!(expected, Ty::Any | Ty::Unknown));
        let ty = self.infer_expr(expr, expected);
        let ty = self.cx.typer.bounded(ty);
        let ty = if expected.is_some() { ty } else { self.cx.typer.settle(&ty) };
        self.types.exprs.insert(expr, ty.clone());
        ty
    }

    /// The type of an expression where no type is expected.
    pub fn plain(&mut self, expr: ExprId) -> Ty {
        self.expr(expr, None)
    }

    fn infer_expr(&mut self, expr: ExprId, expected: Option<&Ty>) -> Ty {
        let db = self.cx.db;
        let id = self.cx.id;
        match self.cx.body[expr] {
            Expr::Literal(ref literal) => Ty::literal(literal).with_freshness(true),
            Expr::RegExp { .. } => self.cx.typer.builtin("RegExp", &[]),
            Expr::Template { ref strings, ref values } => self.template(strings, values, expected),
            Expr::TaggedTemplate(ref template) => self.tagged_template(template),
            Expr::Name(ref name) => self.name(expr, name, false),
            Expr::This(scope) => self.narrowed(expr, this_type(db, id, scope)),
            Expr::Super(scope) => super_type(&self.cx, scope).unwrap_or_default(),
            Expr::Array(ref elements) => self.array(elements, expected),
            Expr::Object(ref properties) => self.object(properties, expected),
            Expr::Function(function) => Ty::function(vec![self.function_expression(function, expected)]),
            Expr::Class(class) => {
                self.pending.push(Pending::Class(class));
                ClassRef { body: id, class }.value(db)
            }
            Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. } => self.read_property(expr),
            Expr::Call { ref call, optional } => self.call(expr, call, optional, expected),
            Expr::New(ref call) => self.construct(expr, call, expected),
            Expr::Chain(inner) => {
                self.expr(inner, expected).or(if self.may_skip(inner) { Ty::Undefined } else { Ty::Never })
            }
            Expr::Unary { op, operand } => self.unary(op, operand),
            Expr::Binary { op, left, right } => self.binary(expr, op, [left, right]),
            Expr::Logical { op, left, right } => self.logical(op, [left, right], expected),
            Expr::PrivateIn { object, .. } => {
                self.visit([object]);
                Ty::boolean()
            }
            Expr::Update { .. } | Expr::Assign { .. } | Expr::CompoundAssign { .. } | Expr::LogicalAssign { .. } => {
                self.assignment(expr)
            }
            Expr::Destructure { pattern, value } => {
                let ty = self.expr(value, Some(&shape_of(self.cx.body, pattern)));
                self.pattern(pattern, ty.clone(), None);
                ty
            }
            Expr::Conditional { test, then, otherwise } => {
                self.visit([test]);
                self.either([then, otherwise], expected)
            }
            Expr::Sequence(ref all) => {
                all.iter().fold(Ty::Undefined, |_, &it| self.expr(it, expected.filter(|_| Some(&it) == all.last())))
            }
            Expr::Await(value) => {
                let context =
                    expected.map(|it| it.clone().or(self.cx.typer.builtin("PromiseLike", std::slice::from_ref(it))));
                let awaited = self.expr(value, context.as_ref());
                self.cx.typer.awaited(&awaited)
            }
            // The function that it is in checks what it yields.
            Expr::Yield { .. } => Ty::Unsure,
            Expr::Typed { value, ref typing } => self.typed(expr, value, typing, expected),
            Expr::NewTarget | Expr::Invalid | Expr::Intrinsic(_) | Expr::Module => Ty::Unsure,
        }
    }

    /// The union of two branches, with `[]` in one taking the type of the other.
    fn either(&mut self, branches: [ExprId; 2], expected: Option<&Ty>) -> Ty {
        let [then, otherwise] = branches
            .map(|it| self.expr(it, expected.or(matches!(self.cx.body[it], Expr::Array(_)).then_some(&Ty::Unsure))));
        self.cx.typer.best_of(then, otherwise)
    }

    pub(super) fn logical(&mut self, op: LogicalOp, [left, right]: [ExprId; 2], expected: Option<&Ty>) -> Ty {
        let first = self.expr(left, expected.filter(|_| op != LogicalOp::And));
        let second = self.expr(right, if op == LogicalOp::And { expected } else { expected.or(Some(&first)) });
        let (refinement, holds) = match op {
            LogicalOp::And => (Refinement::Truthy, false),
            LogicalOp::Or => (Refinement::Truthy, true),
            LogicalOp::Coalesce => (Refinement::Nullish, false),
        };
        let kept = self.cx.typer.refine(&first, &refinement, holds);
        if op != LogicalOp::And {
            let second = self.cx.typer.retain(&second, &kept);
            let goes_on = self.cx.typer.refine(&first, &refinement, !holds) != Ty::Never || first == Ty::Never;
            return if !goes_on { first } else { self.cx.typer.best_of(kept, second) };
        }
        // `a && b` gives `a` only if that is falsy, so `string` becomes `""` and `number` becomes `0`.
        let falsy = self.cx.typer.apparent(&kept).each(|member| match member {
            _ if !self.cx.typer.checks.strict_null_checks => Ty::Never,
            Ty::String => Ty::text(""),
            Ty::Number => Constant::number(0.0).into(),
            Ty::Unknown | Ty::BigInt => Ty::Unsure,
            Ty::Any | Ty::Unsure | Ty::Unit(_) | Ty::Sized(_) => member.clone(),
            _ if member.is_nullish() => member.clone(),
            _ => Ty::Never,
        });
        falsy.or(second)
    }

    fn typed(&mut self, expr: ExprId, value: ExprId, typing: &Typing, expected: Option<&Ty>) -> Ty {
        match *typing {
            Typing::As(target) => {
                let target = self.cx.typer.declared(self.cx.id, target);
                let source = self.expr(value, Some(&target));
                self.extensions().note_entry(value, &target);
                let [from, to] = [&source, &target].map(|it| self.cx.typer.without_literals(it));
                if self.diagnostics.is_enabled() && !self.cx.typer.may_overlap(&from, &to) {
                    let message = || {
                        format!(
                            "{} is never {}; go through `unknown` if this is meant",
                            self.cx.typer.show(&from),
                            self.cx.typer.show(&to)
                        )
                    };
                    self.diagnostics.report(2352, self.cx.body.anchor(expr), message);
                }
                target
            }
            Typing::Satisfies(target) => {
                let target = self.cx.typer.declared(self.cx.id, target);
                let ty = self.check_fit(value, &target, 1360, self.cx.body.anchor(expr));
                if target.has_unsure() && ty.has_fresh() { Ty::Unsure } else { self.cx.typer.retain(&ty, &target) }
            }
            Typing::AsConst => {
                let ty = self.expr(value, Some(expected.unwrap_or(&Ty::Unsure)));
                let frozen = self.cx.typer.freeze(&ty);
                // Where a mutable array is wanted, TypeScript lets `as const` make a mutable tuple.
                if expected.is_some_and(|it| self.cx.typer.assignable(&frozen, it) == Verdict::No)
                    && self.cx.typer.assignable(&ty, expected.unwrap_or(&ty)) != Verdict::No
                {
                    return Ty::Unsure;
                }
                frozen
            }
            Typing::NonNull => {
                self.read_perhaps_unset(value);
                let ty = self.expr(value, expected);
                self.cx.typer.refine(&ty, &Refinement::Nullish, false)
            }
            Typing::Instantiate(_) => {
                self.visit([value]);
                Ty::Unsure
            }
        }
    }

    /// Types an operand that is allowed to be a variable with no value yet.
    pub(super) fn read_perhaps_unset(&mut self, operand: ExprId) {
        if let Expr::Name(name) = &self.cx.body[operand] {
            let ty = self.name(operand, name, true);
            self.types.exprs.insert(operand, ty);
        }
    }

    /// What iterating over an expression gives.
    pub(super) fn items_of(&mut self, source: ExprId, expected: Option<&Ty>, awaits: bool) -> Ty {
        let ty = self.expr(source, expected);
        let present = self.non_null_operand(source, ty);
        (!awaits).then(|| self.extensions().loose_item(source, &present)).flatten().unwrap_or_else(|| {
            item_type(&self.cx.typer, &mut self.diagnostics, &present, self.cx.body.anchor(source), awaits)
        })
    }
}

pub fn super_type(cx: &BodyContext, scope: ScopeId) -> Option<Ty> {
    let this = this_type(cx.db, cx.id, scope);
    let (Ty::Variable(types::Variable::This(Nominal::Class(class))) | Ty::Class(class, _)) = this else {
        return None;
    };
    let outline = class_outline(cx.db, class.body, class.class);
    if matches!(this, Ty::Class(..)) { outline.parent_class.clone() } else { outline.parent_instance.clone() }
}

pub(super) fn item_type(typer: &Typer, diagnostics: &mut Diagnostics, ty: &Ty, at: Anchor, awaits: bool) -> Ty {
    typer.iterated(&ty.non_null(), awaits).unwrap_or_else(|| {
        if typer.is_certain(ty) {
            diagnostics
                .report(if awaits { 2504 } else { 2488 }, at, || format!("{} cannot be iterated over", typer.show(ty)));
        }
        Ty::Unsure
    })
}
