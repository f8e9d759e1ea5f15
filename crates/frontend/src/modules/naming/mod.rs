//! Finds the modules and files that code names at run time: with `require` or `import()`, or by a path that it builds
//! from its own location, as from `__dirname` or `import.meta.url`.
//!
//! Such a name may be computed, so this follows values back through variables, literals, calls and the functions of
//! `node:path`. What cannot be followed stays in the result as [`UNKNOWN`].

mod callees;
mod calls;
mod definitions;
mod evaluate;
mod places;
mod text;
mod value;

use self::callees::last_name;
use self::evaluate::Evaluator;
use self::text::Text;
use self::value::Value;
use super::Asking;
use crate::db::{Db, File};
use crate::hir::*;
use crate::syntax::{self, BodyId};

/// Stands in a pattern for any text. No path has this character.
pub(crate) const UNKNOWN: char = '\0';

/// An expression anywhere in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub body: BodyId,
    pub expr: ExprId,
}

impl Node {
    fn data(self, db: &dyn Db) -> &Expr {
        &syntax::body(db, self.body)[self.expr]
    }

    /// Another expression of the same body.
    fn sibling(self, expr: ExprId) -> Self {
        Self { expr, ..self }
    }

    pub fn anchor(self, db: &dyn Db) -> Anchor {
        syntax::body(db, self.body).anchor(self.expr)
    }
}

/// One thing that a call may ask the module loader for.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct LateRequest {
    /// The specifier, with [`UNKNOWN`] for each part that is computed. A path from the file's own place is relative.
    pub pattern: Name,
    pub asking: Asking,
    /// Whether only the path is wanted, as by `require.resolve`.
    pub only_resolves: bool,
    /// Whether the call is in a `try`, as a probe for something optional is.
    pub is_guarded: bool,
    /// Whether the specifier is a literal in the call. Otherwise it is only one of the values that the argument may
    /// have.
    pub is_spelled: bool,
    pub at: Node,
}

/// A path that code builds from its own location, and passes to something that may open it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NamedPath {
    /// It is absolute, with [`UNKNOWN`] for each part that is computed.
    pub pattern: String,
    pub at: Node,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Named {
    pub requests: Vec<LateRequest>,
    pub paths: Vec<NamedPath>,
}

/// All that a file names.
#[salsa::tracked]
pub(crate) fn named_by(db: &dyn Db, file: File) -> Named {
    if file.is_embedded(db) {
        return Named::default();
    }
    let signs = Signs::of(db, file);
    let evaluator = Evaluator::new(db);
    let calls = nodes(db, file).filter(|_| signs.loads).filter_map(|node| Loading::of(&evaluator, node, signs.aliases));
    let calls: Vec<_> = calls.collect();
    let mut requests: Vec<_> = calls.iter().flat_map(|call| call.requests(&evaluator)).collect();
    let paths = if signs.knows_place { places::escaping(&evaluator, file, &calls) } else { Vec::new() };
    if signs.starts_programs {
        requests.extend(paths.iter().filter_map(|path| started_module(db, file, path)));
    }
    Named { requests, paths }
}

fn nodes(db: &dyn Db, file: File) -> impl Iterator<Item = Node> {
    syntax::bodies(db, file)
        .flat_map(move |body| syntax::body(db, body).exprs.iter().map(move |(expr, _)| Node { body, expr }))
}

/// Cheap signs, from the names that a file mentions, of which analyses it needs. Most files need none.
#[derive(Default)]
struct Signs {
    loads: bool,
    /// Whether `require` may go by another name.
    aliases: bool,
    knows_place: bool,
    starts_programs: bool,
}

impl Signs {
    fn of(db: &dyn Db, file: File) -> Self {
        let mut signs = Self::default();
        let mut mentions = 0;
        let mut plain_uses = 0;
        for node in nodes(db, file) {
            let is_require = |expr| matches!(node.sibling(expr).data(db), Expr::Name(it) if it.name == "require");
            match *node.data(db) {
                Expr::Name(Reference { ref name, .. }) if name == "require" => mentions += 1,
                Expr::Name(Reference { ref name, .. }) => signs.note(name),
                Expr::Member { object, ref name, .. } => {
                    plain_uses += usize::from(is_require(object));
                    signs.knows_place |= is_require(object) && name.name == "resolve";
                    signs.note(&name.name);
                }
                Expr::Call { call: Call { callee: used, .. }, .. }
                | Expr::Unary { op: UnaryOp::TypeOf, operand: used } => plain_uses += usize::from(is_require(used)),
                Expr::Intrinsic(IMPORT) => signs.loads = true,
                Expr::Intrinsic(IMPORT_META) => {
                    signs.loads = true;
                    signs.knows_place = true;
                }
                _ => {}
            }
        }
        signs.aliases |= mentions > plain_uses;
        signs.loads |= mentions > 0 || signs.aliases;
        signs
    }

    fn note(&mut self, name: &str) {
        self.aliases |= name.ends_with("require") || name.contains("createRequire");
        self.knows_place |= matches!(name, "__dirname" | "__filename");
        self.starts_programs |= matches!(name, "execPath" | "fork" | "Worker");
    }
}

/// A call of `import()`, `require` or one of their `resolve`s.
struct Loading {
    /// The argument that says what is asked for.
    specifier: Node,
    /// Whether that is a list of specifiers, as in `names.map(require)`.
    is_list: bool,
    options: Option<Node>,
    asking: Asking,
    only_resolves: bool,
}

impl Loading {
    fn of(evaluator: &Evaluator, node: Node, has_aliases: bool) -> Option<Self> {
        let db = evaluator.db;
        let Expr::Call { call, .. } = node.data(db) else { return None };
        let argument = |position: usize| call.arguments.get(position).map(|it| node.sibling(it.value));
        let callee = node.sibling(call.callee);
        if matches!(callee.data(db), Expr::Intrinsic(IMPORT)) {
            let specifier = argument(1)?;
            let options = argument(2);
            return Some(Self { specifier, is_list: false, options, asking: Asking::Import, only_resolves: false });
        }
        let asks = |function: Node, specifier: Node, is_list: bool| {
            let is_plain = matches!(last_name(db, function), Some("require" | "resolve"));
            let found = (has_aliases || is_plain).then(|| evaluator.of(function))?;
            let (asking, only_resolves) = found.iter().find_map(|value| match *value {
                Value::Require => Some((Asking::Require, false)),
                Value::Resolve(asking) => Some((asking, true)),
                _ => None,
            })?;
            Some(Self { specifier, is_list, options: None, asking, only_resolves })
        };
        asks(callee, argument(0)?, false).or_else(|| asks(argument(0)?, definitions::visited_list(db, callee)?, true))
    }

    fn requests(&self, evaluator: &Evaluator) -> Vec<LateRequest> {
        let db = evaluator.db;
        let at = self.specifier;
        let given = if self.is_list { evaluator.elements(&evaluator.of(at)) } else { evaluator.of(at) };
        let kind = self.options.map(|it| evaluator.property(&evaluator.property(&evaluator.of(it), "with"), "type"));
        let ending = kind.and_then(|it| crate::assets::ending_for(&Text::of(it.first()?).text)).unwrap_or_default();
        let request = |value: &Value| LateRequest {
            pattern: (Text::of(value).specifier_in(at.body.file(db).path(db)) + ending).into(),
            asking: self.asking,
            only_resolves: self.only_resolves,
            is_guarded: syntax::body(db, at.body).is_in_try(at.anchor(db)),
            is_spelled: matches!(at.data(db), Expr::Literal(_)),
            at,
        };
        given.iter().map(request).collect()
    }
}

/// A request for the module at a path, if the path is of a source file. The program may start a process or a worker
/// with it.
fn started_module(db: &dyn Db, file: File, path: &NamedPath) -> Option<LateRequest> {
    let is_other_code = super::resolve::is_code(path.pattern.as_ref()) && file.path(db) != path.pattern.as_str();
    (is_other_code && !path.pattern.ends_with(".json")).then(|| LateRequest {
        pattern: Text::located(path.pattern.clone()).specifier_in(file.path(db)).into(),
        asking: Asking::Import,
        only_resolves: false,
        is_guarded: true,
        is_spelled: false,
        at: path.at,
    })
}
