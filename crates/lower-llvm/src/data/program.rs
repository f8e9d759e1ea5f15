//! The data that all units share, which the root unit defines.

use inkwell::module::Linkage;
use tsir::internal::abi::bits::EMPTY;
use tsir::internal::abi::data::{PROGRAM_SYMBOL, part_symbol};
use tsir::internal::abi::text;
use tsir::internal::{Layout, SourceText, Symbol};

use super::Tables;
use crate::emitter::{Any, Emitter};
use crate::options::{CarriedFile, Startup};
use crate::plan::Plan;
use crate::symbols;

/// Higher levels take twice as long to save a twentieth.
const COMPRESSION_LEVEL: u8 = 3;

/// Defines the layouts, the module-level variables and the `Program`, given the names of all units.
pub(crate) fn define_program<'l, 'n>(
    emit: &Emitter<'l>,
    tables: &Tables<'_, 'l>,
    plan: &Plan,
    startup: &Startup,
    units: impl Iterator<Item = &'n String>,
) {
    let Plan { program, options, .. } = plan;
    plan.layouts.iter().for_each(|layout| define_layout(emit, tables, layout));
    let globals = Vec::from_iter(program.globals.keys().map(|global| define_global(emit, global)));
    let units = Vec::from_iter(units.map(|name| emit.data_named(name).into()));
    let parts = Vec::from_iter(startup.parts.iter().map(|name| emit.data_named(&part_symbol(name)).into()));
    let service =
        |&(name, symbol): &(&str, &str)| emit.record(&[emit.text(&name.into()), emit.data_named(symbol).into()]);
    let annex = Vec::from_iter(startup.annex.iter().map(service));
    let sources = Vec::from_iter(plan.sources.iter().map(|source| compressed(emit, source.text.as_bytes())));
    let files = Vec::from_iter(startup.files.iter().map(|file| carried_file(emit, file)));
    let contents = emit.record(&[
        symbols::info(emit, &program.main).into(),
        emit.slice(&units),
        emit.slice(&globals),
        emit.u64(options.collector as u64),
        emit.u64(options.heap_limit.unwrap_or(usize::MAX) as u64),
        emit.slice(&parts),
        emit.text(&startup.entry.as_str().into()),
        emit.u64(startup.has_loader.into()),
        emit.slice(&sources),
        emit.slice(&excerpts(emit, &plan.sources)),
        emit.slice(&files),
        emit.byte_slice(&startup.constant_texts),
        emit.u64(startup.compiles_text.into()),
        if startup.carries_compiler { emit.data_named(text::LIBRARY_SYMBOL).into() } else { emit.u64(0) },
        emit.slice(&annex),
    ]);
    emit.define_data(PROGRAM_SYMBOL, contents, Linkage::External, true);
}

fn define_layout<'l>(emit: &Emitter<'l>, tables: &Tables<'_, 'l>, layout: &Layout) {
    let slots = layout.keys.iter().enumerate().map(|(slot, key)| {
        emit.record(&[tables.string_at(tables.string_number(key)).into(), emit.u64(layout.holds_number(slot).into())])
    });
    let contents = emit.record(&[emit.slice(&Vec::from_iter(slots)), emit.u64(layout.position as u64)]);
    emit.define_data(&symbols::layout_name(layout), contents, Linkage::External, true);
}

fn define_global<'l>(emit: &Emitter<'l>, global: &Symbol) -> Any<'l> {
    emit.define_data(&symbols::global_name(global), emit.u64(EMPTY), Linkage::External, false).as_pointer_value().into()
}

fn compressed<'l>(emit: &Emitter<'l>, bytes: &[u8]) -> Any<'l> {
    let deflated = miniz_oxide::deflate::compress_to_vec(bytes, COMPRESSION_LEVEL);
    emit.record(&[emit.byte_slice(&deflated), emit.u64(bytes.len() as u64)])
}

fn carried_file<'l>(emit: &Emitter<'l>, file: &CarriedFile) -> Any<'l> {
    emit.record(&[emit.byte_slice(file.label.as_bytes()), compressed(emit, &file.contents)])
}

/// Where each function's text is among the sources. They are sorted by identity, since the runtime searches them.
fn excerpts<'l>(emit: &Emitter<'l>, sources: &[SourceText]) -> Vec<Any<'l>> {
    let mut excerpts = Vec::new();
    for (source, number) in sources.iter().zip(0..) {
        excerpts.extend(source.excerpts.iter().map(|it| (it.function.identity(), number, &it.range)));
    }
    excerpts.sort_by_key(|&(identity, ..)| identity);
    let records = excerpts.into_iter().map(|(identity, source, range)| {
        emit.record(&[emit.u64(identity), emit.u32(source), emit.u32(range.start as u32), emit.u32(range.end as u32)])
    });
    records.collect()
}
