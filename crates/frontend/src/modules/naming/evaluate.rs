//! What an expression may evaluate to, as far as that bears on specifiers and paths.
//!
//! It takes no account of the order of statements: a variable has every value that it is ever given.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Node;
use super::callees::last_name;
use super::definitions::{Definitions, Source, variable};
use super::text::Text;
use super::value::{Value, combine, place, union};
use crate::db::{Db, File};
use crate::hir::*;
use crate::modules::{Asking, Resolution, View, is_transpiled};
use crate::syntax::{self, Definition};

/// An expression whose values are more steps away than this is taken to be unknown.
const DEEPEST: u32 = 64;

/// Evaluates expressions, and remembers what it has found of variables.
pub(super) struct Evaluator<'a> {
    pub db: &'a dyn Db,
    definitions: RefCell<FxHashMap<File, Rc<Definitions>>>,
    known: RefCell<FxHashMap<Node, Vec<Value>>>,
    variables: RefCell<FxHashMap<Definition, Vec<Value>>>,
    depth: Cell<u32>,
}

impl<'a> Evaluator<'a> {
    pub fn new(db: &'a dyn Db) -> Self {
        Self {
            db,
            definitions: RefCell::default(),
            known: RefCell::default(),
            variables: RefCell::default(),
            depth: Cell::default(),
        }
    }

    pub fn definitions(&self, file: File) -> Rc<Definitions> {
        self.definitions.borrow_mut().entry(file).or_insert_with(|| Definitions::of(self.db, file).into()).clone()
    }

    pub fn of(&self, node: Node) -> Vec<Value> {
        if let Some(known) = self.known.borrow().get(&node) {
            return known.clone();
        } else if self.depth.get() == DEEPEST {
            return vec![Value::Unknown];
        }
        self.depth.update(|depth| depth + 1);
        let found = self.evaluate(node);
        self.depth.update(|depth| depth - 1);
        self.known.borrow_mut().insert(node, found.clone());
        found
    }

    fn evaluate(&self, node: Node) -> Vec<Value> {
        let of = |expr| self.of(node.sibling(expr));
        let text = |text: &tsir::internal::Text| vec![Value::Text(Text::plain(text.to_string()))];
        match *node.data(self.db) {
            Expr::Literal(Literal::String(ref string)) => text(string),
            Expr::Template { ref strings, ref values } => {
                let parts = values.iter().zip(&strings[1..]).flat_map(|(&value, after)| [of(value), text(after)]);
                parts.fold(text(&strings[0]), |start, part| combine(&start, &part, Text::followed_by))
            }
            Expr::Binary { op: BinaryOp::Add, left, right } => combine(&of(left), &of(right), Text::followed_by),
            Expr::Name(ref name) => self.name(node, name),
            Expr::Array(_) | Expr::Object(_) => vec![Value::Literal(node)],
            Expr::Function(function) => vec![Value::Function((node.body, function))],
            Expr::Member { object, ref name, .. } => self.member(node.sibling(object), &name.name),
            Expr::Index { object, .. } => self.elements(&of(object)),
            Expr::Call { ref call, .. } | Expr::New(ref call) => self.call(node, call),
            Expr::Typed { value, .. }
            | Expr::Chain(value)
            | Expr::Assign { value, .. }
            | Expr::Logical { op: LogicalOp::And, right: value, .. } => of(value),
            Expr::Sequence(ref all) => all.last().map_or_else(Vec::new, |&last| of(last)),
            Expr::Logical { left, right, .. } | Expr::Conditional { then: left, otherwise: right, .. } => {
                union([of(left), of(right)].concat())
            }
            _ => vec![Value::Unknown],
        }
    }

    fn name(&self, node: Node, name: &Reference) -> Vec<Value> {
        let db = self.db;
        let file = node.body.file(self.db);
        let found = variable(db, node);
        let is_of_common_js = found.map_or_else(|| is_transpiled(db, file), |it| it.is_common_js_parameter(db));
        vec![match (&*name.name, found) {
            ("require", _) if is_of_common_js => Value::Require,
            ("module", _) if is_of_common_js => Value::Module(file),
            ("__filename", _) if is_of_common_js => place(file.path(db)),
            ("__dirname", _) if is_of_common_js => place(file.path(db).parent().unwrap_or(Path::new("/"))),
            (_, Some(variable)) => return self.variable(variable),
            _ => Value::Unknown,
        }]
    }

    fn variable(&self, variable: Definition) -> Vec<Value> {
        let db = self.db;
        let followed = Resolution::of(db, variable, View::Code).and_then(|it| it.binding());
        let Some(variable) = followed else { return vec![Value::Unknown] };
        if let Some(known) = self.variables.borrow().get(&variable) {
            return known.clone();
        }
        // This is the answer for a variable whose value depends on itself.
        self.variables.borrow_mut().insert(variable, vec![Value::Unknown]);
        let definitions = self.definitions(variable.body.file(db));
        let found = match definitions.sources(variable) {
            [] => vec![Value::Unknown],
            sources => union(sources.iter().flat_map(|source| self.source(source))),
        };
        self.variables.borrow_mut().insert(variable, found.clone());
        found
    }

    fn source(&self, source: &Source) -> Vec<Value> {
        match *source {
            Source::Value(node) => self.of(node),
            Source::Element(ref list) => self.elements(&self.source(list)),
            Source::Property(ref object, ref name) => self.property(&self.source(object), name),
            Source::Parameter(function, position) => {
                let given = self.definitions(function.0.file(self.db)).arguments(function, position);
                union(given.iter().flat_map(|source| self.source(source)))
            }
            Source::Function(function) => vec![Value::Function(function)],
            Source::Unknown => vec![Value::Unknown],
        }
    }

    /// What some lists or objects hold, under the key if one is given.
    fn contents(&self, holders: &[Value], wanted: Option<&str>) -> Vec<Value> {
        let within = |holder: &Value| {
            let node = match holder {
                Value::Literal(node) => *node,
                Value::List(held) if wanted.is_none() => return held.to_vec(),
                _ => return vec![Value::Unknown],
            };
            let held: Vec<_> = match node.data(self.db) {
                Expr::Array(elements) if wanted.is_none() => {
                    elements.iter().flatten().map(|it| (!it.spread).then_some(it.value)).collect()
                }
                Expr::Object(properties) => {
                    let value = |property: &Property| match property {
                        Property::Value { key, value } => {
                            wanted.is_none_or(|name| key.name() == name).then_some(Some(*value))
                        }
                        Property::Method { .. } => None,
                        Property::Spread(_) | Property::Prototype(_) => Some(None),
                    };
                    properties.iter().filter_map(value).collect()
                }
                _ => Vec::new(),
            };
            // An empty literal will be filled later, so its contents are unknown.
            let held = if held.is_empty() { vec![None] } else { held };
            held.into_iter().flat_map(|it| it.map_or(vec![Value::Unknown], |it| self.of(node.sibling(it)))).collect()
        };
        union(holders.iter().flat_map(within))
    }

    pub fn elements(&self, lists: &[Value]) -> Vec<Value> {
        self.contents(lists, None)
    }

    pub fn property(&self, objects: &[Value], name: &str) -> Vec<Value> {
        let db = self.db;
        let of_one = |object: &Value| {
            vec![match (object, name) {
                (Value::Require, "resolve") => Value::Resolve(Asking::Require),
                (Value::Meta(_), "resolve") => Value::Resolve(Asking::Import),
                (Value::Module(_), "require") => Value::Require,
                (Value::Meta(file), "url") | (Value::Meta(file) | Value::Module(file), "filename") => {
                    place(file.path(db))
                }
                (Value::Meta(file), "dirname") | (Value::Module(file), "path") => {
                    place(file.path(db).parent().unwrap_or(Path::new("/")))
                }
                (Value::Text(url), "href" | "pathname") if url.is_located => object.clone(),
                _ => return self.contents(std::slice::from_ref(object), Some(name)),
            }]
        };
        union(objects.iter().flat_map(of_one))
    }

    fn member(&self, object: Node, name: &str) -> Vec<Value> {
        // Bundlers rename `module`, so `require` on `freeModule`, `require.main` and the like counts too.
        if name == "require" && last_name(self.db, object).is_some_and(|it| it.ends_with("odule") || it == "main") {
            return vec![Value::Require];
        }
        self.property(&self.of(object), name)
    }
}

impl Definition {
    /// Whether this is one of the variables that CommonJS gives a module.
    fn is_common_js_parameter(self, db: &dyn Db) -> bool {
        *self.body.key(db) == BodyKey::common_js()
            && syntax::body(db, self.body)[self.data(db).scope].kind == ScopeKind::Function(FunctionId::ROOT)
    }
}
