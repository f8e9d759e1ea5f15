//! Puts the bodies of all modules together, with the function that runs them.

use indexmap::IndexSet;
use tsir::internal::abi::node::SCHEME;
use tsir::internal::{
    self as ir, BlockId, Builder, FunctionKind, Opcode, Prediction, Program, Signature, Symbol, Text, Type, ValueId,
};

use super::access::Place;
use super::{generate, libraries, positions, texts};
use crate::db::{Db, File, Product, Workspace, file_label};
use crate::hir::{BodyKey, Format};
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
    })
}

fn call_loader(main: &mut Builder, function: &str, arguments: &[ValueId]) -> ValueId {
    let first = [
        main.op_with(Opcode::Intrinsic, [format!("Modules.{function}").as_str().into()], &[]),
        main.op(Opcode::Undefined, &[]),
    ];
    main.op_with(Opcode::Call, [function.into()], &[&first, arguments].concat())
}

/// Describes the modules to the runtime, and gives the record of the last.
fn describe(db: &dyn Db, program: &mut Program, main: &mut Builder, files: &[File]) -> ValueId {
    let mut records = indexmap::IndexMap::new();
    for &file in files {
        let mut closure = |key: BodyKey| main.op_with(Opcode::Closure, [file.symbol(db, &key.0).into()], &[]);
        let (run, source) = (
            closure(BodyKey::module()),
            match syntax::item_tree(db, file).format {
                Format::CommonJs => closure(BodyKey::common_js()),
                Format::Json => main.string(file.text(db).as_deref().unwrap_or_default()),
                Format::Module => main.op(Opcode::Undefined, &[]),
            },
        );
        let arguments = [
            main.string(&**file_label(db, file)),
            run,
            source,
            main.op_with(Opcode::LoadGlobal, [namespace_symbol(db, file).into()], &[]),
            main.op(if modules::is_transpiled(db, file) { Opcode::True } else { Opcode::False }, &[]),
        ];
        let record = *records.entry(file).or_insert(call_loader(main, "define", &arguments));
        main.effect(Opcode::StoreGlobal, [record_symbol(db, file).into()], &[record]);
        program.globals.insert(record_symbol(db, file), Prediction::Any);
    }
    for (&file, &record) in &records {
        for lender in libraries::lenders(db, main, file) {
            let arguments = [record, main.string(""), lender, main.op(Opcode::True, &[])];
            call_loader(main, "link", &arguments);
        }
        for dependency in modules::dependencies(db, file) {
            let [is_static, is_required] = [Way::Static, Way::Require]
                .map(|way| main.op(if dependency.way == way { Opcode::True } else { Opcode::False }, &[]));
            let target = match &dependency.loaded {
                Loaded::File(file) => main.op_with(Opcode::LoadGlobal, [record_symbol(db, *file).into()], &[]),
                Loaded::Builtin(name) => {
                    main.op_with(Opcode::Intrinsic, [format!("{SCHEME}{name}").as_str().into()], &[])
                }
                Loaded::Fault(fault) => main.string(&**fault),
                Loaded::Path(file) => {
                    let label = main.string(&**file_label(db, *file));
                    call_loader(main, "path", &[label])
                }
                Loaded::Absent => main.op(Opcode::Null, &[]),
            };
            let arguments = [record, main.string(&*dependency.specifier), target, is_static, is_required];
            call_loader(main, "link", &arguments);
        }
    }
    records[records.len() - 1]
}

fn start(db: &dyn Db, symbol: Symbol, file: File) -> Builder {
    Builder::new(ir::Function::new(
        symbol,
        Signature::new(FunctionKind::Method, Text::default(), 0),
        file_label(db, file).clone(),
    ))
}

/// `main` is the symbol of that function.
pub(crate) fn link(db: &dyn Db, main: &str) -> Program {
    let (files, mut program, mut namespaces) =
        (&Vec::from_iter(linking::own_modules(db)), Program::new(main.into()), IndexSet::new());
    for id in files.iter().flat_map(|&file| syntax::bodies(db, file)) {
        let generated = generate(db, id);
        program.globals.extend(generated.globals.iter().cloned());
        namespaces.extend(&generated.namespaces);
        for mut function in generated.functions.iter().cloned() {
            positions::place(db, id, &mut function);
            super::native::spell_places(&mut function, &generated.places);
            program.add(function);
        }
    }
    let entry = *files.last().expect("the entry file is a module");
    let (mut main, product) = (start(db, program.main.clone(), entry), Workspace::get(db).product(db));
    let has_exports = !product.is_library() && !modules::run_time_exports(db, entry).is_empty();
    let needs_loader = needs_loader(db, files) || libraries::has_libraries(db);
    namespaces.extend(files.iter().filter(|_| needs_loader));
    namespaces.extend(has_exports.then_some(entry));
    for next in 0.. {
        let Some(&file) = namespaces.get_index(next) else { break };
        if members::library_of(db, file).is_some() {
            continue;
        }
        let exports = modules::run_time_exports(db, file);
        namespaces.extend(
            exports
                .iter()
                .filter_map(|(_, export)| if let Resolution::Module(inner) = export { Some(inner) } else { None }),
        );
        let namespace = make_namespace(db, &mut program, &mut main, file, &exports);
        if has_exports && file == entry {
            main.effect(Opcode::Expose, [], &[namespace]);
        }
    }

    let claim = |&file: &File| {
        let label = (product == Product::SharedBuiltins && file != entry).then(|| main.string(&**file_label(db, file)));
        label.map(|label| call_libraries(&mut main, "claim", &[label]))
    };
    let claims: Vec<_> = files.iter().map(claim).collect();
    let call_each = |main: &mut Builder, path: &str| {
        Vec::from_iter(files.iter().zip(&claims).map(|(file, &claim)| call_if(main, claim, file.symbol(db, path))))
    };
    call_each(&mut main, HOIST);
    let result = match needs_loader.then(|| describe(db, &mut program, &mut main, files)) {
        None => call_each(&mut main, &BodyKey::module().0)[files.len() - 1],
        Some(record) if !product.is_library() => call_loader(&mut main, "evaluate", &[record]),
        Some(_) => {
            libraries::offer(db, &program, &mut main);
            main.op(Opcode::Undefined, &[])
        }
    };
    main.terminate(Opcode::Return, &[result], []);
    program.add(main.finish());
    libraries::borrow(db, &mut program);
    let exposed = ir::exposed_functions(&program);
    let written = files.iter().filter(|file| !file.is_embedded(db)).map(|&file| texts::source_text(db, file));
    program.sources = written.filter_map(|source| source.narrowed(|function| exposed.contains(function))).collect();
    program
}

/// Calls a function, and gives its result. With a condition it does so only if that holds, and gives the condition.
fn call_if(builder: &mut Builder, condition: Option<ValueId>, function: Symbol) -> ValueId {
    let Some(condition) = condition else { return call(builder, function) };
    let [then, after] = [(); 2].map(|()| builder.function.add_block());
    builder.branch(condition, then, after);
    builder.switch_to(then);
    call(builder, function);
    builder.jump(after, &[]);
    builder.switch_to(after);
    condition
}

fn call(builder: &mut Builder, function: Symbol) -> ValueId {
    let operands = [builder.op_with(Opcode::Closure, [function.into()], &[]), builder.op(Opcode::Undefined, &[])];
    builder.op_with(Opcode::Call, ["module".into()], &operands)
}

fn load_export(db: &dyn Db, read: &mut Builder, place: &Place) -> ValueId {
    match place {
        Place::Global(symbol) => read.op_with(Opcode::LoadGlobal, [symbol.clone().into()], &[]),
        Place::Module(inner) => read.op_with(Opcode::LoadGlobal, [namespace_symbol(db, *inner).into()], &[]),
        Place::Builtin(path) => read.op_with(Opcode::Intrinsic, [(**path).into()], &[]),
        Place::Member(owner, name) => {
            let owner = load_export(db, read, owner);
            let owner = read.op_with(Opcode::CheckInitialized, [(**name).into()], &[owner]);
            read.op_with(Opcode::GetProperty, [(**name).into()], &[owner])
        }
        Place::Variable(_) => unreachable!("a module's own bindings are globals"),
    }
}

fn make_namespace(
    db: &dyn Db,
    program: &mut Program,
    main: &mut Builder,
    file: File,
    exports: &[(crate::hir::Name, Resolution)],
) -> ValueId {
    let mut read = start(db, file.symbol(db, "<exports>"), file);
    let wanted = read.function.add_parameter(BlockId::ENTRY, Type::Value, Prediction::Number);
    for (index, (name, export)) in exports.iter().enumerate() {
        let (index, found, next) = (read.number(index as f64), read.function.add_block(), read.function.add_block());
        let matches = read.op(Opcode::StrictEqual, &[wanted, index]);
        read.branch(matches, found, next);
        read.switch_to(found);
        let value = load_export(db, &mut read, &Place::of_resolution(db, export));
        let value = read.op_with(Opcode::CheckInitialized, [(**name).into()], &[value]);
        read.terminate(Opcode::Return, &[value], []);
        read.switch_to(next);
    }
    let names: Vec<_> = exports.iter().map(|(name, _)| main.string(&**name)).collect();
    let operands =
        [main.op(Opcode::Array, &names), main.op_with(Opcode::Closure, [read.function.symbol.clone().into()], &[])];
    let namespace = main.op(Opcode::ModuleNamespace, &operands);
    main.effect(Opcode::StoreGlobal, [namespace_symbol(db, file).into()], &[namespace]);
    program.globals.insert(namespace_symbol(db, file), Prediction::Any);
    program.add(read.finish());
    namespace
}
