//! What an expression may evaluate to, as far as that bears on specifiers and paths.
//!
//! It takes no account of the order of statements: a variable has every value that it is ever given.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::definitions::{Definitions, FunctionRef, Source, variable};
use super::{Node, UNKNOWN};
use crate::db::{Db, File};
use crate::hir::*;
use crate::modules::{Asking, Resolution, Target, View, is_transpiled, target_of};
use crate::overlay::normal;
use crate::syntax::{self, Definition};

pub(super) const FILE_SCHEME: &str = "file://";

/// An expression with more values than this, or further from its values than this, is taken to be unknown.
const MOST_VALUES: usize = 256;
const DEEPEST: u32 = 64;

/// A string, or a URL by its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Text {
    pub text: String,
    /// Whether it starts with the place of one of the program's files, which is another place in an executable.
    pub is_located: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Text(Text),
    /// What an array or object literal makes.
    Literal(Node),
    /// An array that a built-in makes, by what it may hold.
    List(Rc<[Value]>),
    Function(FunctionRef),
    Require,
    /// `require.resolve` or `import.meta.resolve`.
    Resolve(Asking),
    /// The `module` of a file.
    Module(File),
    /// The `import.meta` of a file.
    Meta(File),
    Unknown,
}

impl Text {
    pub fn of(value: &Value) -> Self {
        if let Value::Text(text) = value { text.clone() } else { Self::plain(UNKNOWN.into()) }
    }

    fn plain(text: String) -> Self {
        Self { text, is_located: false }
    }

    pub fn located(text: String) -> Self {
        Self { text, is_located: true }
    }

    fn followed_by(&self, rest: &Self) -> Self {
        let is_start = self.text.is_empty() || self.text == FILE_SCHEME;
        Self { text: self.text.clone() + &rest.text, is_located: self.is_located || (is_start && rest.is_located) }
    }

    /// The path, if this is a URL.
    pub fn path(&self) -> &str {
        self.text.strip_prefix(FILE_SCHEME).unwrap_or(&self.text)
    }

    /// As `path.resolve` goes on from this with one more segment.
    fn joined(&self, segment: &Self) -> Self {
        if segment.is_located {
            return segment.clone();
        }
        let text = format!("{}/{}", self.path(), segment.text);
        if self.is_located { Self::located(normal(text.as_ref()).display().to_string()) } else { Self::plain(text) }
    }

    fn folder(&self) -> Self {
        Self { text: self.path().rsplit_once('/').map_or(".", |(folder, _)| folder).into(), ..*self }
    }

    /// The specifier that means the same in a file, wherever the two are moved together.
    pub fn specifier_in(self, file: &Path) -> String {
        if !self.is_located {
            return self.text;
        }
        let path = crate::db::path_from(file.parent().unwrap_or(file), &normal(self.path().as_ref()));
        format!("{}{}", if path.starts_with("..") { "" } else { "./" }, path.display())
    }
}

fn place(path: &Path) -> Value {
    Value::Text(Text::located(path.display().to_string()))
}

/// The last name in `name` or `object.name`, also in the `(0, object.name)` of transpiled code. An import goes by the
/// name that it was exported as, and the number with which a bundler has made a name unique is left out.
pub(super) fn last_name(db: &dyn Db, node: Node) -> Option<&str> {
    let name = match node.data(db) {
        Expr::Name(name) => match variable(db, node).and_then(|it| it.data(db).declarations.first()) {
            Some(Declaration::Import(Import { imported: Imported::Name(exported), .. })) => exported,
            _ => &name.name,
        },
        Expr::Member { name, .. } => &name.name,
        Expr::Sequence(all) => return last_name(db, node.sibling(*all.last()?)),
        &(Expr::Typed { value, .. } | Expr::Chain(value)) => return last_name(db, node.sibling(value)),
        _ => return None,
    };
    Some(name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '$'))
}

/// A built-in that makes one path or URL of others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathFunction {
    Join,
    Folder,
    /// It gives the same place in another form.
    Same,
    Url,
    CreateRequire,
}

impl PathFunction {
    /// These are known by their names alone, since packages get hold of them in too many ways to follow.
    pub fn of(db: &dyn Db, callee: Node) -> Option<Self> {
        Some(match last_name(db, callee)? {
            "join" | "resolve" => Self::Join,
            "dirname" => Self::Folder,
            "fileURLToPath" | "pathToFileURL" | "normalize" | "realpathSync" | "String" => Self::Same,
            "URL" => Self::Url,
            name if name.contains("createRequire") => Self::CreateRequire,
            _ => return None,
        })
    }
}

/// Evaluates expressions, and remembers what it has found of variables.
pub(super) struct Values<'a> {
    pub db: &'a dyn Db,
    definitions: RefCell<FxHashMap<File, Rc<Definitions>>>,
    known: RefCell<FxHashMap<Node, Vec<Value>>>,
    variables: RefCell<FxHashMap<Definition, Vec<Value>>>,
    depth: Cell<u32>,
}

/// Each value once.
fn union(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut distinct = indexmap::IndexSet::new();
    for value in values {
        if distinct.insert(value) && distinct.len() > MOST_VALUES {
            return vec![Value::Unknown];
        }
    }
    distinct.into_iter().collect()
}

impl<'a> Values<'a> {
    pub fn new(db: &'a dyn Db) -> Self {
        let (definitions, known, variables, depth) = Default::default();
        Self { db, definitions, known, variables, depth }
    }

    fn definitions(&self, file: File) -> Rc<Definitions> {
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
        let (db, file) = (self.db, node.body.file(self.db));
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
            // An empty literal is there to be filled.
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
        // Bundles pass `module` about under other names.
        if name == "require" && last_name(self.db, object).is_some_and(|it| it.ends_with("odule") || it == "main") {
            return vec![Value::Require];
        }
        self.property(&self.of(object), name)
    }

    fn call(&self, node: Node, call: &Call) -> Vec<Value> {
        let (db, callee) = (self.db, node.sibling(call.callee));
        let argument = |it: &Argument| if it.spread { vec![Value::Unknown] } else { self.of(node.sibling(it.value)) };
        match callee.data(db) {
            Expr::Intrinsic(IMPORT_META) => return vec![Value::Meta(node.body.file(db))],
            Expr::Member { object, name, .. } if name.name == "toString" => return self.of(node.sibling(*object)),
            Expr::Member { object, name, .. }
                if let ([only], Some("Object")) = (&call.arguments[..], last_name(db, node.sibling(*object))) =>
            {
                return self.of_object_function(&name.name, argument(only));
            }
            _ => {}
        }
        let result = |function: &Value| match (function, PathFunction::of(db, callee), &call.arguments[..]) {
            (&Value::Resolve(asking), _, [specifier, ..]) => {
                argument(specifier).iter().map(|it| self.resolved(node, Text::of(it), asking)).collect()
            }
            (&Value::Function(function), ..) => {
                let definitions = self.definitions(function.0.file(db));
                definitions.results(function).iter().flat_map(|&result| self.of(result)).collect()
            }
            (_, Some(PathFunction::CreateRequire), _) => vec![Value::Require],
            (_, Some(PathFunction::Same), [only, ..]) | (_, Some(PathFunction::Url), [only]) => argument(only),
            (_, Some(PathFunction::Folder), [only]) => located(&argument(only), Text::folder),
            (_, Some(PathFunction::Url), [path, base]) => {
                located(&combine(&argument(base), &argument(path), url_from), Text::clone)
            }
            (_, Some(PathFunction::Join), [first, rest @ ..]) => {
                let joined =
                    rest.iter().fold(argument(first), |start, it| combine(&start, &argument(it), Text::joined));
                located(&joined, Text::clone)
            }
            _ => vec![Value::Unknown],
        };
        union(self.of(callee).iter().flat_map(result))
    }

    /// The result of `Object.values` or one of its kin.
    fn of_object_function(&self, name: &str, objects: Vec<Value>) -> Vec<Value> {
        let list = |held: Vec<Value>| vec![Value::List(held.into())];
        match name {
            "freeze" => objects,
            "values" => list(self.elements(&objects)),
            // Only the values are followed, so that a table's keys are not taken for specifiers.
            "entries" => list(list(self.elements(&objects))),
            _ => vec![Value::Unknown],
        }
    }

    /// The result of `require.resolve` or `import.meta.resolve`.
    fn resolved(&self, call: Node, specifier: Text, asking: Asking) -> Value {
        let (db, file) = (self.db, call.body.file(self.db));
        if asking == Asking::Import && specifier.text.starts_with('.') {
            return Value::Text(url_from(&Text::of(&place(file.path(db))), &specifier));
        }
        let specifier = specifier.specifier_in(file.path(db));
        match (!specifier.contains(UNKNOWN)).then(|| target_of(db, file, specifier.into(), asking)) {
            Some(Target::File(found)) => place(found.path(db)),
            _ => Value::Unknown,
        }
    }
}

/// `new URL(path, base)`. A final slash stays, since it makes the result a folder to go on from.
fn url_from(base: &Text, path: &Text) -> Text {
    let is_folder = path.text.ends_with(['/', '.']);
    let url = base.folder().joined(path);
    if is_folder { url.followed_by(&Text::plain("/".into())) } else { url }
}

/// The result of an operation on two texts, for each pair of them.
fn combine(left: &[Value], right: &[Value], operation: impl Fn(&Text, &Text) -> Text + Copy) -> Vec<Value> {
    let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (Text::of(left), Text::of(right))));
    let is_unknown = |text: &Text| text.text.starts_with(UNKNOWN);
    let results = pairs.map(|(left, right)| operation(&left, &right));
    union(results.map(|text| if is_unknown(&text) { Value::Unknown } else { Value::Text(text) }))
}

/// Changes the places among some values. Any other path depends on the current folder, and so is unknown.
fn located(values: &[Value], change: impl Fn(&Text) -> Text) -> Vec<Value> {
    let changed = |value: &Value| match value {
        Value::Text(text) if text.is_located => Value::Text(change(text)),
        _ => Value::Unknown,
    };
    union(values.iter().map(changed))
}

impl Definition {
    /// Whether this is one of the variables that CommonJS gives a module.
    fn is_common_js_parameter(self, db: &dyn Db) -> bool {
        *self.body.key(db) == BodyKey::common_js()
            && syntax::body(db, self.body)[self.data(db).scope].kind == ScopeKind::Function(FunctionId::ROOT)
    }
}
