//! Puts the bodies of all modules together, with the function that runs them.

use indexmap::IndexSet;
use tsir::internal::abi::node::{SCHEME, module_named};
use tsir::internal::abi::text;
use tsir::internal::prelude::BlockExt;
use tsir::internal::{Builder, Header, Packed, Prediction, Program, Symbol, Type, Value, exposed_functions};

use super::access::Place;
use super::native::spell_places;
use super::positions::Placer;
use super::{generate, libraries, texts};
use crate::db::{Db, File, Product, Workspace, file_label};
use crate::hir::{BodyKey, Format, Name};
use crate::linking::intrinsics::call_runtime;
use crate::linking::{self, borrow::call_libraries};
use crate::members;
use crate::modules::{self, Loaded, Resolution, Way};
use crate::syntax;

/// The path of the function that makes a module's functions.
pub(super) const HOIST: &str = "<hoist>";

pub(super) fn namespace_symbol(db: &dyn Db, file: File) -> Symbol {
    file.global_symbol(db, "<namespace>")
}

pub(super) fn record_symbol(db: &dyn Db, file: File) -> Symbol {
    file.global_symbol(db, "<record>")
}

/// Whether the order in which the modules run is known only at run time.
fn needs_loader(db: &dyn Db, files: &[File]) -> bool {
    files.iter().enumerate().any(|(position, &file)| {
        let items = syntax::item_tree(db, file);
        items.uses_record
            || items.format != Format::Module
            || (items.has_top_level_await && position + 1 < files.len())
            || modules::dependencies(db, file).iter().any(|it| it.way != Way::Static)
            // A worker may start in any module.
            || items.requests.iter().any(|request| module_named(&request.specifier.name) == Some("worker_threads"))
    })
}

fn call_loader(main: &mut Builder, function: &str, arguments: &[Value]) -> Value {
    call_runtime(main, "Modules", function, arguments)
}

/// Calls a function of the runtime's part for text, with a file's label and perhaps a value.
fn call_with_label(db: &dyn Db, main: &mut Builder, function: &str, file: File, value: Option<Value>) -> Value {
    let label = main.string(&**file_label(db, file));
    call_runtime(main, text::PART, function, &Vec::from_iter([label].into_iter().chain(value)))
}

/// Has the program name the runtime's function that loads from disk, at the first place in a file that may need that.
fn ask_for_disk(db: &dyn Db, program: &mut Program, main: &mut Builder, file: File) {
    let Some(span) = modules::unforeseen_load(db, file) else { return };
    let function = Packed::build(Header::synthetic(file.symbol(db, "<disk>"), file_label(db, file).clone()), |build| {
        build.cursor.origin.position = crate::source::position(db, file, span.start);
        let load = build.intrinsic(&*format!("{}.load", text::PART));
        build.ret(load);
    });
    call(main, function.symbol().clone());
    program.add(function);
}

/// Tells the runtime's loader of each module and of what it imports, and gives the record of the entry module.
fn describe(db: &dyn Db, program: &mut Program, main: &mut Builder, files: &[File]) -> Value {
    let mut records = indexmap::IndexMap::new();
    let is_from_disk = Workspace::get(db).product(db) == Product::Import;
    for file in linking::own_modules(db).filter(|file| file.is_present(db)) {
        let record = call_with_label(db, main, "record", file, None);
        main.store_global(record_symbol(db, file), record);
    }
    for &file in files {
        ask_for_disk(db, program, main, file);
        let mut closure = |key: BodyKey| main.closure(file.symbol(db, &key.0), &[]);
        let run = closure(BodyKey::module());
        let source = match syntax::item_tree(db, file).format {
            Format::CommonJs => closure(BodyKey::common_js()),
            Format::Json => main.string(file.text(db).as_deref().unwrap_or_default()),
            Format::Module | Format::Text => main.undefined(),
        };
        let arguments = [
            main.string(&**file_label(db, file)),
            run,
            source,
            main.load_global(namespace_symbol(db, file)),
            main.boolean(modules::is_transpiled(db, file)),
        ];
        let arguments = Vec::from_iter(arguments.into_iter().chain(is_from_disk.then(|| main.boolean(true))));
        let record = *records.entry(file).or_insert(call_loader(main, "define", &arguments));
        main.store_global(record_symbol(db, file), record);
        program.globals.insert(record_symbol(db, file), Prediction::Any);
    }
    for (&file, &record) in &records {
        for lender in libraries::lenders(db, main, file) {
            let arguments = [record, main.string(""), lender, main.boolean(true)];
            call_loader(main, "link", &arguments);
        }
        for dependency in modules::dependencies(db, file) {
            let [is_static, is_required] = [Way::Static, Way::Require].map(|way| main.boolean(dependency.way == way));
            let target = match &dependency.loaded {
                Loaded::File(file) => main.load_global(record_symbol(db, *file)),
                Loaded::Builtin(name) => main.intrinsic(&*format!("{SCHEME}{name}")),
                Loaded::Fault(fault) => main.string(&**fault),
                Loaded::Path(file) => {
                    let label = main.string(&**file_label(db, *file));
                    call_loader(main, "path", &[label])
                }
                Loaded::Absent => main.null(),
            };
            let arguments = [record, main.string(&*dependency.specifier), target, is_static, is_required];
            call_loader(main, "link", &arguments);
        }
    }
    records[records.len() - 1]
}

/// The IR of all the bodies of a file, with their real positions.
#[derive(Default)]
pub(crate) struct LinkedFile {
    pub functions: Vec<Packed>,
    pub globals: Vec<(Symbol, Prediction)>,
    /// The modules whose namespace objects it uses.
    pub namespaces: IndexSet<File>,
}

impl LinkedFile {
    pub fn of(db: &dyn Db, file: File) -> Self {
        let mut linked = Self::default();
        for id in syntax::bodies(db, file) {
            let generated = generate(db, id);
            let placer = Placer::new(db, id);
            linked.functions.extend(generated.functions.iter().map(|function| spell_places(placer.place(function))));
            linked.globals.extend(generated.globals.iter().cloned());
            linked.namespaces.extend(&generated.namespaces);
        }
        linked
    }
}

/// The whole program. `main` is the symbol to give the function that runs it.
pub(crate) fn link(db: &dyn Db, main: &str) -> Program {
    let files = Vec::from_iter(linking::own_modules(db).filter(|file| !file.is_present(db)));
    let mut program = Program::new(main.into());
    let mut namespaces = IndexSet::new();
    for linked in files.iter().map(|&file| LinkedFile::of(db, file)) {
        program.globals.extend(linked.globals);
        namespaces.extend(linked.namespaces);
        linked.functions.into_iter().for_each(|function| program.add(function));
    }
    let header = Header::synthetic(main.into(), file_label(db, entry_of(&files)).clone());
    let main = Packed::build(header, |main| fill_main(db, &mut program, main, &files, namespaces));
    program.add(main);
    libraries::borrow(db, &mut program);
    let exposed = exposed_functions(&program);
    let written = files.iter().filter(|file| !file.is_embedded(db)).map(|&file| texts::source_text(db, file));
    // Code that is compiled at another time may ask for any function's source.
    let is_open = Workspace::get(db).product(db) == Product::Import;
    let is_exposed = |function: &Symbol| is_open || exposed.contains(function);
    program.sources = written.filter_map(|source| source.narrowed(is_exposed)).collect();
    program
}

/// The entry file runs after all that it imports.
fn entry_of(files: &[File]) -> File {
    *files.last().expect("the entry file is a module")
}

/// Generates the function that runs the program. It makes the namespace objects, which are at least those in
/// `namespaces`, then every module's hoisted functions, and then runs the modules.
fn fill_main(db: &dyn Db, program: &mut Program, main: &mut Builder, files: &[File], mut namespaces: IndexSet<File>) {
    let entry = entry_of(files);
    let product = Workspace::get(db).product(db);
    let has_exports = !product.is_library() && !modules::run_time_exports(db, entry).is_empty();
    let needs_loader = needs_loader(db, files) || libraries::has_libraries(db);
    namespaces.extend(files.iter().filter(|_| needs_loader));
    namespaces.extend(has_exports.then_some(entry));
    let is_offered = |file: &File| product == Product::OpenBuiltins && *file != entry;
    namespaces.extend(files.iter().copied().filter(is_offered));
    // A namespace that exports another adds that to the set, so this cannot be a loop over the set itself.
    for next in 0.. {
        let Some(&file) = namespaces.get_index(next) else { break };
        if members::library_of(db, file).is_some() {
            continue;
        } else if file.is_present(db) {
            let namespace = call_with_label(db, main, "namespace", file, None);
            main.store_global(namespace_symbol(db, file), namespace);
            continue;
        }
        let exports = modules::run_time_exports(db, file);
        namespaces.extend(
            exports
                .iter()
                .filter_map(|(_, export)| if let Resolution::Module(inner) = export { Some(inner) } else { None }),
        );
        let namespace = make_namespace(db, program, main, file, exports);
        if has_exports && file == entry {
            main.expose(namespace);
        } else if is_offered(&file) {
            call_with_label(db, main, "offer", file, Some(namespace));
        }
    }

    // Where several programs in a process carry a module of the platform, only the first to claim it runs it.
    let claim = |&file: &File| {
        let label = (product == Product::SharedBuiltins && file != entry).then(|| main.string(&**file_label(db, file)));
        label.map(|label| call_libraries(main, "claim", &[label]))
    };
    let claims: Vec<_> = files.iter().map(claim).collect();
    let call_each = |main: &mut Builder, path: &str| {
        Vec::from_iter(files.iter().zip(&claims).map(|(file, &claim)| call_if(main, claim, file.symbol(db, path))))
    };
    call_each(main, HOIST);
    let result = match needs_loader.then(|| describe(db, program, main, files)) {
        None => call_each(main, &BodyKey::module().0)[files.len() - 1],
        Some(record) if product == Product::Import => record,
        Some(record) if !product.is_library() => call_loader(main, "evaluate", &[record]),
        Some(_) => {
            libraries::offer(db, program, main);
            main.undefined()
        }
    };
    main.ret(result);
}

/// Calls a function, and gives its result. With a condition it does so only if that holds, and gives the condition.
fn call_if(build: &mut Builder, condition: Option<Value>, function: Symbol) -> Value {
    let Some(condition) = condition else { return call(build, function) };
    let [then, after] = build.blocks();
    build.branch_to(condition, then, after);
    build.switch_to(then);
    call(build, function);
    build.jump(after, &[]);
    build.switch_to(after);
    condition
}

fn call(build: &mut Builder, function: Symbol) -> Value {
    let callee = build.closure(function, &[]);
    let this = build.undefined();
    build.call("module", callee, this, &[])
}

fn load_export(db: &dyn Db, read: &mut Builder, place: &Place) -> Value {
    match place {
        Place::Global(symbol) => read.load_global(symbol.clone()),
        Place::Module(inner) => read.load_global(namespace_symbol(db, *inner)),
        Place::Builtin(path) => read.intrinsic(&**path),
        Place::Member(owner, name) => {
            let owner = load_export(db, read, owner);
            let owner = read.check_initialized(&**name, owner);
            read.get_property(&**name, owner)
        }
        Place::Variable(_) => unreachable!("a module's own bindings are globals"),
    }
}

/// The function through which a namespace object reads a module's exports. It is given the position of one.
fn export_reader(db: &dyn Db, file: File, exports: &[(Name, Resolution)]) -> Packed {
    Packed::build(Header::synthetic(file.symbol(db, "<exports>"), file_label(db, file).clone()), |read| {
        let wanted = read.block().add_parameter(read, Type::Value, Prediction::Number);
        read_export(db, read, wanted, exports, 0);
    })
}

/// Returns the wanted one of some exports, of which the first has this position. It finds that by halving them.
fn read_export(db: &dyn Db, read: &mut Builder, wanted: Value, exports: &[(Name, Resolution)], first: usize) {
    match exports {
        [] => read.unreachable(),
        [(name, export)] => {
            let value = load_export(db, read, &Place::of_resolution(db, export));
            let value = read.check_initialized(&**name, value);
            read.ret(value);
        }
        _ => {
            let (lower, upper) = exports.split_at(exports.len() / 2);
            let [if_lower, if_upper] = read.blocks();
            let middle = read.number((first + lower.len()) as f64);
            let is_lower = read.less(wanted, middle);
            read.branch_to(is_lower, if_lower, if_upper);
            read.switch_to(if_lower);
            read_export(db, read, wanted, lower, first);
            read.switch_to(if_upper);
            read_export(db, read, wanted, upper, first + lower.len());
        }
    }
}

/// Makes a module's namespace object, and keeps it in a global.
fn make_namespace(
    db: &dyn Db,
    program: &mut Program,
    main: &mut Builder,
    file: File,
    exports: &[(Name, Resolution)],
) -> Value {
    let reader = export_reader(db, file, exports);
    let names: Vec<_> = exports.iter().map(|(name, _)| main.string(&**name)).collect();
    let names = main.array(&names);
    let read = main.closure(reader.symbol(), &[]);
    let namespace = main.module_namespace(names, read);
    main.store_global(namespace_symbol(db, file), namespace);
    program.globals.insert(namespace_symbol(db, file), Prediction::Any);
    program.add(reader);
    namespace
}
