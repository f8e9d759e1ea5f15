//! Refusing what a declarative class cannot have, by name.

use crate::db::Db;
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::*;
use crate::syntax::BodyId;

pub(super) type Refusable<T> = Result<T, Diagnostic>;

/// A stretch of any body's source.
#[derive(Clone, Copy)]
pub(super) struct At(pub BodyId, pub Anchor);

impl At {
    pub fn fault(self, db: &dyn Db, message: String) -> Diagnostic {
        Problem { message, ..Problem::unsupported(self.1, "") }.locate(db, self.0)
    }

    pub fn refuse<T>(self, db: &dyn Db, what: &str) -> Refusable<T> {
        Err(self.fault(db, format!("{what} is not supported in a declarative class")))
    }

    /// Refuses the first construct that is there.
    pub fn refuse_any(self, db: &dyn Db, constructs: &[(bool, &str)]) -> Refusable<()> {
        constructs.iter().find(|it| it.0).map_or(Ok(()), |it| self.refuse(db, it.1))
    }

    pub fn read_too_early(self, db: &dyn Db, name: &str) -> Diagnostic {
        self.fault(db, format!("`{name}` is read before it is set"))
    }
}

pub(super) fn expression_name(expr: &Expr) -> &'static str {
    match expr {
        Expr::Literal(Literal::Null) => "`null`",
        Expr::Literal(Literal::BigInt(_)) => "a bigint",
        Expr::RegExp { .. } => "a regular expression",
        Expr::TaggedTemplate(_) => "a tagged template",
        Expr::This(_) => "`this` outside a class",
        Expr::Super(_) => "`super`",
        Expr::NewTarget => "`new.target`",
        Expr::Module => "`import.meta`",
        Expr::Object(_) => "an object literal",
        Expr::Function(_) => "a function",
        Expr::Class(_) => "a class expression",
        Expr::PrivateMember { .. } | Expr::PrivateIn { .. } => "a private name",
        Expr::Index { .. } => "an element access by index",
        Expr::Call { .. } | Expr::Intrinsic(_) => "a call",
        Expr::New(_) => "`new` in a `const` of a module",
        Expr::Array(_) => "an array in a `const` of a module",
        Expr::Chain(_) => "an optional chain `?.`",
        Expr::Unary { op: UnaryOp::TypeOf, .. } => "`typeof`",
        Expr::Unary { op: UnaryOp::Void, .. } => "`void`",
        Expr::Unary { op: UnaryOp::Delete, .. } => "`delete`",
        Expr::Update { .. } => "an increment or decrement",
        Expr::Binary { op: BinaryOp::In, .. } => "the operator `in`",
        Expr::Binary { op: BinaryOp::InstanceOf, .. } => "`instanceof`",
        Expr::Logical { op: LogicalOp::And, .. } => "the logical operator `&&`",
        Expr::Logical { op: LogicalOp::Or, .. } => "the logical operator `||`",
        Expr::Logical { op: LogicalOp::Coalesce, .. } => "the logical operator `??`",
        Expr::Assign { .. } | Expr::Destructure { .. } => "an assignment, other than a statement `this.field = value`,",
        Expr::CompoundAssign { .. } | Expr::LogicalAssign { .. } => "a compound assignment",
        Expr::Conditional { .. } => "a conditional expression `?:`",
        Expr::Sequence(_) => "the comma operator",
        Expr::Await(_) => "`await`",
        Expr::Yield { .. } => "`yield`",
        _ => "an expression whose value is unused",
    }
}

pub(super) fn statement_name(body: &Body, statement: &Stmt) -> &'static str {
    match statement {
        &Stmt::Expr(expr) => match &body[expr] {
            Expr::New(_) | Expr::Array(_) | Expr::This(_) => "an expression whose value is unused",
            other => expression_name(other),
        },
        Stmt::Variables { kind: VariableKind::Let, .. } => "`let`",
        Stmt::Variables { kind: VariableKind::Var, .. } => "`var`",
        Stmt::Variables { kind: VariableKind::Using | VariableKind::AwaitUsing, .. } => "`using`",
        Stmt::Block(_) => "a block",
        Stmt::Function { .. } => "a function",
        Stmt::Class { .. } => "a nested class",
        Stmt::Enum(_) => "an enum",
        Stmt::If { .. } => "an `if` statement",
        Stmt::While { .. } | Stmt::DoWhile { .. } => "a `while` loop",
        Stmt::For { .. } | Stmt::ForEach(_) => "a `for` loop",
        Stmt::Switch { .. } => "a `switch` statement",
        Stmt::Labeled { .. } => "a label",
        Stmt::Return(_) => "`return`",
        Stmt::Throw(_) => "`throw`",
        Stmt::Try { .. } => "a `try` statement",
        _ => "this statement",
    }
}

pub(super) fn type_name(ty: &TypeSyntax) -> String {
    match ty {
        TypeSyntax::Keyword(keyword) => return format!("the type `{}`", format!("{keyword:?}").to_lowercase()),
        TypeSyntax::Named { path, .. } => {
            let name = path.rest.iter().fold(path.first.name.to_string(), |it, next| format!("{it}.{}", next.name));
            return format!("the type `{name}`");
        }
        TypeSyntax::Literal(Literal::Null) => "the type `null`",
        TypeSyntax::Literal(_) => "the type of a bigint",
        TypeSyntax::Tuple(_) => "a tuple of different types",
        TypeSyntax::Union(_) => "a union of different types",
        TypeSyntax::Intersection(_) => "an intersection type",
        TypeSyntax::Object(_) | TypeSyntax::Mapped(_) => "an object type",
        TypeSyntax::Function(_) | TypeSyntax::Constructor { .. } => "a function type",
        TypeSyntax::This(_) => "the type `this`",
        _ => "a computed type",
    }
    .into()
}
