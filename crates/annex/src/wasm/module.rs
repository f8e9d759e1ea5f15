//! Compiled modules, which any thread may share.

use std::sync::LazyLock;

use serde::Serialize;
use wasm_encoder::{ExportKind, ExportSection, RawSection};
use wasmi::{Config, Engine, ExternType, ValType};
use wasmparser::{ExternalKind, Parser, Payload};

use crate::protocol::{Bytes, Fallible, Fault, Handle};

/// Fuel is what lets a program that is in a long run be stopped.
pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut config = Config::default();
    config.consume_fuel(true).set_max_recursion_depth(20_000).set_max_stack_height(8 << 20);
    Engine::new(&config)
});

/// The name under which a module's start function is exported. wasmi would run that in a way that cannot be suspended.
pub(super) const START: &str = "\0start";

pub struct Module {
    pub(super) compiled: wasmi::Module,
    /// The names, in the order in which it has them. wasmi sorts them.
    pub(super) exports: Vec<String>,
}

fn export_kind(kind: ExternalKind) -> ExportKind {
    match kind {
        ExternalKind::Table => ExportKind::Table,
        ExternalKind::Memory => ExportKind::Memory,
        ExternalKind::Global => ExportKind::Global,
        ExternalKind::Tag => ExportKind::Tag,
        _ => ExportKind::Func,
    }
}

/// The names of a module's exports and, if it has a start function, a module that exports that instead.
fn without_start(bytes: &[u8]) -> wasmparser::Result<(Vec<String>, Option<Vec<u8>>)> {
    let payloads: Vec<_> = Parser::new(0).parse_all(bytes).collect::<Result<_, _>>()?;
    let mut names = Vec::new();
    let mut exports = ExportSection::new();
    let mut rewritten = wasm_encoder::Module::new();
    let mut has_start = false;
    for payload in payloads {
        match payload {
            Payload::ExportSection(section) => {
                for export in section {
                    let export = export?;
                    exports.export(export.name, export_kind(export.kind), export.index);
                    names.push(export.name.into());
                }
            }
            // It comes straight after the exports.
            Payload::StartSection { func, .. } => {
                rewritten.section(exports.export(START, ExportKind::Func, func));
                has_start = true;
            }
            _ if let Some((id, range)) = payload.as_section() => {
                _ = rewritten.section(&RawSection { id, data: &bytes[range] })
            }
            _ => {}
        }
    }
    Ok((names, has_start.then(|| rewritten.finish())))
}

pub fn compile(bytes: Bytes) -> Fallible<Handle<Module>> {
    let original = wasmi::Module::new(&ENGINE, &bytes).map_err(Fault::error)?;
    let (exports, rewritten) = without_start(&bytes).map_err(Fault::error)?;
    let compiled = rewritten.map_or(Ok(original), |it| wasmi::Module::new(&ENGINE, it)).map_err(Fault::error)?;
    Ok(Handle::new(Module { compiled, exports }))
}

/// The type of something that is imported or exported.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Type {
    Function { parameters: Vec<&'static str>, results: Vec<&'static str> },
    Global { value: &'static str, mutable: bool },
    Memory,
    Table { value: &'static str },
}

pub(super) const VALUE_TYPES: [(&str, ValType); 7] = [
    ("i32", ValType::I32),
    ("i64", ValType::I64),
    ("f32", ValType::F32),
    ("f64", ValType::F64),
    ("v128", ValType::V128),
    ("anyfunc", ValType::FuncRef),
    ("externref", ValType::ExternRef),
];

fn name_of(ty: &ValType) -> &'static str {
    VALUE_TYPES.iter().find(|it| it.1 == *ty).map_or("", |it| it.0)
}

impl From<&ExternType> for Type {
    fn from(ty: &ExternType) -> Self {
        match ty {
            ExternType::Func(it) => Self::Function {
                parameters: it.params().iter().map(name_of).collect(),
                results: it.results().iter().map(name_of).collect(),
            },
            ExternType::Global(it) => Self::Global { value: name_of(&it.content()), mutable: it.mutability().is_mut() },
            ExternType::Memory(_) => Self::Memory,
            ExternType::Table(it) => Self::Table { value: name_of(&it.element().into()) },
        }
    }
}

#[derive(Serialize)]
pub struct Description {
    /// Each with its module and its name.
    imports: Vec<(String, String, Type)>,
    exports: Vec<(String, Type)>,
}

pub fn describe(module: Handle<Module>) -> Fallible<Description> {
    let export = |name: &String| Some((name.clone(), Type::from(&module.compiled.get_export(name)?)));
    Ok(Description {
        imports: module.compiled.imports().map(|it| (it.module().into(), it.name().into(), it.ty().into())).collect(),
        exports: module.exports.iter().filter_map(export).collect(),
    })
}

pub fn custom_sections(module: Handle<Module>, name: String) -> Fallible<Vec<Bytes>> {
    Ok(module.compiled.custom_sections().filter(|it| it.name() == name).map(|it| Bytes::from(it.data())).collect())
}
