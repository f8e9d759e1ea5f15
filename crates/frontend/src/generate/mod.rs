//! Turns a body into `ts` IR.
//!
//! It reads what inference found, and decides nothing about speed: each binding is a variable, and each operation the
//! op that means it. A body's functions are built in a pliron context that lasts for one query, and leave it packed.
//! They hold no line or offset, so moving a body regenerates nothing; [`link`] adds those, as [`positions`] explains.

mod access;
mod branches;
mod call;
mod class;
mod constructor;
mod control;
mod declaration;
mod decorators;
mod eval;
mod expression;
mod frame;
mod function;
mod libraries;
mod link;
mod literal;
mod loops;
mod metadata;
mod native;
mod pattern;
mod positions;
mod private;
mod reference;
mod statement;
mod text;
mod texts;
mod unsupported;
mod using;
mod variables;

pub(crate) use libraries::has_libraries;
pub(crate) use link::{LinkedFile, link};
use std::cell::OnceCell;
pub(crate) use text::link_text;

use rustc_hash::{FxHashMap, FxHashSet};
use tsir::internal::{Builder, Header, Module, Packed, Prediction, Symbol, Value, View};

use self::access::Resolver;
use self::frame::{Frame, Receiver};
use self::unsupported::MissingUses;
use self::variables::Slot;
use crate::config::Config;
use crate::db::{Database, Db, File, Workspace};
use crate::diagnostic::{Diagnostic, Problem};
use crate::hir::*;
use crate::infer::native::Native;
use crate::infer::{self, Predictions};
use crate::syntax::{self, BodyId};

/// The IR of one body.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Generated {
    functions: Vec<Packed>,
    /// The module-level variables that it declares.
    globals: Vec<(Symbol, Prediction)>,
    /// The modules whose namespace objects it uses.
    namespaces: Vec<File>,
    problems: Vec<Problem>,
}

#[salsa::tracked]
pub(crate) fn generate(db: &dyn Db, id: BodyId) -> Generated {
    Module::with_scratch(|module| generate_in(module, db, id))
}

fn generate_in(module: &mut Module, db: &dyn Db, id: BodyId) -> Generated {
    let body = syntax::body(db, id);
    let inferred = infer::inference(db, id);
    let names = Resolver { db, id, body };
    let missing = MissingUses::find(names);
    // The body's outermost functions are generated as if they were nested in this one, which stays empty.
    let frame = Frame::new(module, Header::synthetic("".into(), "".into()), None, Receiver::default());
    let outermost = frame.op;
    let entry = outermost.entry(module);
    let mut generator = Generator {
        db,
        id,
        body,
        config: crate::config::of(db, id.file(db)),
        predictions: &inferred.predictions,
        native: &inferred.native,
        names,
        build: module.at_end(entry),
        frame,
        closures: FxHashMap::default(),
        accessors: FxHashMap::default(),
        initialized: FxHashSet::default(),
        captured_lets: OnceCell::new(),
        output: Generated { problems: missing.problems(), ..Generated::default() },
        missing,
    };
    match &body.root {
        Root::Module(statements) => generator.module(statements),
        Root::Function { function, .. } if let Some(goal) = generator.goal() => generator.text(*function, goal),
        Root::Function { function, .. } => generator.root_function(*function),
    }
    outermost.erase(&mut generator.build);
    generator.output
}

/// Generates the program's bodies on all processors, so that later queries find them done. `check` is run first, on this thread,
/// and meanwhile the others work on the packages if those need no types.
pub(crate) fn in_advance<T>(db: &Database, check: impl FnOnce() -> T) -> T {
    const BODIES_PER_JOB: usize = 64;
    let files = crate::linking::own_modules(db).filter(|file| file.text(db).is_some());
    let bodies = files.flat_map(|file| syntax::bodies(db, file));
    let (mut in_packages, mut typed): (Vec<BodyId>, Vec<_>) = bodies.partition(|id| id.file(db).is_in_package(db));
    // Packages come last, so that the rest is the same whether or not the cache has them.
    if Workspace::get(db).predicts_packages(db) {
        typed.append(&mut in_packages);
    }
    let generate_all = |db: &Database, bodies: &[BodyId]| {
        let jobs = Vec::from_iter(bodies.chunks(BODIES_PER_JOB));
        db.in_parallel(&jobs, |db, bodies| bodies.iter().for_each(|&id| _ = generate(db, id)));
    };
    std::thread::scope(|scope| {
        if !in_packages.is_empty() {
            let db = db.clone();
            _ = std::thread::Builder::new().spawn_scoped(scope, move || generate_all(&db, &in_packages));
        }
        let checked = check();
        // The types in a cycle depend on where it is entered, so those are inferred on one thread, in order.
        typed.iter().for_each(|&id| _ = infer::inference(db, id));
        generate_all(db, &typed);
        checked
    })
}

/// What in a file cannot be compiled.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    syntax::bodies(db, file)
        .flat_map(|id| generate(db, id).problems.iter().map(move |problem| problem.locate(db, id)))
        .chain(libraries::diagnostics(db, file))
        .collect()
}

/// Walks one body, and generates its functions.
struct Generator<'a> {
    db: &'a dyn Db,
    id: BodyId,
    body: &'a Body,
    config: &'a Config,
    predictions: &'a Predictions,
    native: &'a Native,
    names: Resolver<'a>,
    missing: MissingUses<'a>,
    /// Its cursor is in the function of `frame`.
    build: Builder<'a>,
    /// The innermost function that is being generated.
    frame: Frame,
    /// What each function that has been generated captures.
    closures: FxHashMap<FunctionId, Vec<Slot>>,
    /// The same for the accessors that direct `eval` is given, by their paths.
    accessors: FxHashMap<Name, Vec<Slot>>,
    /// The bindings whose declarations have certainly run wherever code is generated from now on.
    initialized: FxHashSet<BindingId>,
    /// It is worked out for the first loop that needs it.
    captured_lets: OnceCell<FxHashSet<BindingId>>,
    output: Generated,
}

impl Generator<'_> {
    fn symbol(&self, path: &str) -> Symbol {
        self.id.file(self.db).symbol(self.db, path)
    }

    /// Calls one of the runtime's functions, by its path.
    fn call_intrinsic(&mut self, path: &str, arguments: &[Value]) -> Value {
        let callee = self.build.intrinsic(path);
        let this = self.build.undefined();
        self.build.call(path, callee, this, arguments)
    }

    /// Throws a new error of a built-in class, which ends the block.
    fn throw_error(&mut self, class: &str, message: &str) {
        self.build.throw_error(class, message);
        self.build.unreachable();
    }

    /// Reports a mistake, and gives a value to go on with.
    fn report(&mut self, problem: Problem) -> Value {
        self.output.problems.push(problem);
        self.build.undefined()
    }

    /// `{}`.
    fn empty_object(&mut self) -> Value {
        self.build.value(View::Object { keys: Vec::new(), values: Vec::new() })
    }

    /// `typeof value === name`.
    fn has_type(&mut self, value: Value, name: &str) -> Value {
        let actual = self.build.type_of(value);
        let expected = self.build.string(name);
        self.build.strict_equal(actual, expected)
    }

    fn is_undefined(&mut self, value: Value) -> Value {
        let undefined = self.build.undefined();
        self.build.strict_equal(value, undefined)
    }
}
