//! The types of expressions.

use super::body::Inferrer;
use super::declared::{declared, literal_type, this_type};
use super::library::{self, builtin};
use super::members::{self, class_outline};
use super::ty::{ClassRef, Ty};
use crate::hir::*;
use crate::modules::Resolution;

/// What an arithmetic operator gives for its operands.
fn numeric(operands: &[&Ty]) -> Ty {
    if operands.iter().any(|operand| operand.members().contains(&Ty::BigInt)) { Ty::BigInt } else { Ty::Number }
}

fn binary(op: BinaryOp, left: &Ty, right: &Ty) -> Ty {
    let (left, right) = (&left.non_null(), &right.non_null());
    let is_numeric = |ty: &Ty| matches!(ty, Ty::Number | Ty::BigInt | Ty::Never);
    match op {
        BinaryOp::Add if *left == Ty::String || *right == Ty::String => Ty::String,
        BinaryOp::Add if *left == Ty::Never && *right == Ty::Never => Ty::Never,
        BinaryOp::Add if !is_numeric(left) || !is_numeric(right) => Ty::Any,
        _ if op.arithmetic().is_some() => numeric(&[left, right]),
        _ => Ty::Boolean,
    }
}

impl Inferrer<'_> {
    /// The type of an expression, which is inferred the first time that it is asked for.
    pub fn expr(&mut self, expr: ExprId, expected: Option<&Ty>) -> Ty {
        if let Some(known) = self.exprs.get(&expr) {
            return known.clone();
        }
        self.exprs.insert(expr, Ty::Any);
        let ty = self.infer_expr(expr, expected);
        self.exprs.insert(expr, ty.clone());
        ty
    }

    fn plain(&mut self, expr: ExprId) -> Ty {
        self.expr(expr, None)
    }

    fn infer_expr(&mut self, expr: ExprId, expected: Option<&Ty>) -> Ty {
        let (db, id) = (self.db, self.id);
        match self.body[expr] {
            Expr::Literal(ref literal) => literal_type(literal),
            Expr::RegExp { .. } => builtin(db, "RegExp", &[]),
            Expr::Template { ref values, .. } => self.after(values, Ty::String),
            Expr::TaggedTemplate(ref template) => {
                let tag = members::signatures(db, &self.plain(template.tag), false);
                self.after(&template.values, tag.first().map_or(Ty::Any, |tag| tag.returns.clone()))
            }
            Expr::Name(ref name) => match library::resolve(db, id, name, Meanings::VALUE) {
                Some(Resolution::Binding(own)) if own.body == id => self.binding(own.binding),
                Some(other) => library::value_type(db, other),
                None if name.name == "undefined" => Ty::Nullish,
                None => Ty::Any,
            },
            Expr::This(scope) => this_type(db, id, scope, true),
            Expr::Super(scope) => match this_type(db, id, scope, true) {
                Ty::Instance(class, _) => class_outline(db, class.body, class.class).parent.clone().unwrap_or(Ty::Any),
                Ty::Class(class) => members::ancestors(db, class).nth(1).map_or(Ty::Any, Ty::Class),
                _ => Ty::Any,
            },
            Expr::Array(ref elements) => self.array(elements, expected),
            Expr::Object(ref properties) => self.object(properties, expected),
            Expr::Function(function) => {
                let context = expected.and_then(|expected| members::signatures(db, expected, false).into_iter().next());
                Ty::Closure(self.function(function, context.as_ref()).into())
            }
            Expr::Class(class) => {
                self.class(class);
                Ty::Class(ClassRef { body: id, class })
            }
            Expr::Member { object, name: Ident { ref name, .. }, .. }
            | Expr::PrivateMember { object, name: Reference { ref name, .. }, .. } => {
                members::property(db, &self.plain(object), name).unwrap_or(Ty::Any)
            }
            Expr::Index { object, index, .. } => match (self.plain(object), self.plain(index), &self.body[index]) {
                (object, _, Expr::Literal(Literal::String(name))) => {
                    members::property(db, &object, &name.to_string().into()).unwrap_or(Ty::Any)
                }
                (object, _, Expr::Literal(Literal::Number(position))) => {
                    members::element(db, &object, Some(position.value() as usize))
                }
                (object, ..) => members::element(db, &object, None),
            },
            Expr::Call { ref call, .. } => self.call(call, false, expected),
            Expr::New(ref call) => self.call(call, true, expected),
            Expr::Chain(inner) => self.plain(inner).or(Ty::Nullish),
            Expr::Unary { op, operand } => match (op, self.plain(operand)) {
                (UnaryOp::Minus | UnaryOp::BitNot, operand) => numeric(&[&operand]),
                (UnaryOp::Plus, _) => Ty::Number,
                (UnaryOp::Not | UnaryOp::Delete, _) => Ty::Boolean,
                (UnaryOp::TypeOf, _) => Ty::String,
                (UnaryOp::Void, _) => Ty::Nullish,
            },
            Expr::Update { target, .. } => numeric(&[&self.plain(target)]),
            Expr::Binary { op, left, right } | Expr::CompoundAssign { op, target: left, value: right } => {
                binary(op, &self.plain(left), &self.plain(right))
            }
            Expr::Logical { op, left, right } | Expr::LogicalAssign { op, target: left, value: right } => {
                let left = self.expr(left, expected);
                let right = self.expr(right, expected.or(Some(&left)));
                if op == LogicalOp::And { left.or(right) } else { left.non_null().or(right) }
            }
            Expr::PrivateIn { object, .. } => self.after(&[object], Ty::Boolean),
            Expr::Assign { target, value } => {
                let target = self.plain(target);
                self.expr(value, Some(&target))
            }
            Expr::Destructure { pattern, value } => {
                let ty = self.expr(value, Some(&Ty::Tuple([].into())));
                self.pattern(pattern, ty.clone());
                ty
            }
            Expr::Conditional { test, then, otherwise } => {
                self.plain(test);
                self.expr(then, expected).or(self.expr(otherwise, expected))
            }
            Expr::Sequence(ref exprs) => exprs.iter().fold(Ty::Any, |_, &expr| self.plain(expr)),
            Expr::Await(value) => members::awaited(db, &self.plain(value)),
            Expr::Yield { value, delegate } => {
                let ty = value.map_or(Ty::Nullish, |value| self.plain(value));
                self.yielded =
                    std::mem::take(&mut self.yielded).or(if delegate { members::iterated(db, &ty) } else { ty });
                Ty::Any
            }
            Expr::Typed { value, ref typing } => match *typing {
                Typing::As(ty) => {
                    let ty = declared(db, id, ty);
                    self.expr(value, Some(&ty));
                    ty
                }
                Typing::Satisfies(ty) => self.expr(value, Some(&declared(db, id, ty))),
                Typing::AsConst => self.expr(value, Some(&Ty::Tuple([].into()))),
                Typing::NonNull => self.expr(value, expected).non_null(),
                Typing::Instantiate(_) => self.expr(value, expected),
            },
            Expr::NewTarget | Expr::Invalid | Expr::Intrinsic(_) | Expr::Module => Ty::Any,
        }
    }

    /// Infers some expressions whose types do not matter to the result.
    fn after(&mut self, exprs: &[ExprId], result: Ty) -> Ty {
        exprs.iter().for_each(|&expr| drop(self.plain(expr)));
        result
    }

    fn array(&mut self, elements: &[Option<Argument>], expected: Option<&Ty>) -> Ty {
        let element = |(position, element): (usize, &Option<Argument>)| match *element {
            Some(Argument { value, spread: true }) => members::iterated(self.db, &self.plain(value)),
            Some(Argument { value, .. }) => {
                self.expr(value, expected.map(|expected| members::element(self.db, expected, Some(position))).as_ref())
            }
            None => Ty::Nullish,
        };
        let types: Vec<_> = elements.iter().enumerate().map(element).collect();
        match expected.map(Ty::non_null) {
            Some(Ty::Tuple(_)) if elements.iter().flatten().all(|element| !element.spread) => Ty::Tuple(types.into()),
            Some(array @ Ty::Array(_)) if types.is_empty() => array,
            _ => Ty::array(Ty::union(types)),
        }
    }

    fn object(&mut self, properties: &[Property], expected: Option<&Ty>) -> Ty {
        let mut types = Vec::new();
        for property in properties {
            let (key, ty) = match *property {
                Property::Value { ref key, value } => {
                    let expected =
                        expected.and_then(|expected| members::property(self.db, expected, &key.name().into()));
                    (key, self.expr(value, expected.as_ref()))
                }
                Property::Method { ref key, function } => {
                    let expected =
                        expected.and_then(|expected| members::property(self.db, expected, &key.name().into()));
                    let context =
                        expected.and_then(|expected| members::signatures(self.db, &expected, false).into_iter().next());
                    match (self.function(function, context.as_ref()), self.body[function].role) {
                        (signature, Role::Method) => (key, Ty::Closure(signature.into())),
                        (signature, Role::Getter) => (key, signature.returns),
                        _ => continue,
                    }
                }
                Property::Spread(value) | Property::Prototype(value) => {
                    if let Ty::Object(spread) = self.plain(value) {
                        types.extend(spread.iter().cloned());
                    }
                    continue;
                }
            };
            self.key(key);
            types.extend((!matches!(key, Key::Computed(_))).then(|| (key.name().into(), ty)));
        }
        Ty::Object(types.into())
    }
}
