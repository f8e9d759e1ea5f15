//! A unit's [`CallTable`](tsir::internal::abi::places::CallTable).
//!
//! Only LLVM knows where each call ends up, and it says so only in DWARF's table of lines. So each call has its number
//! from [`Places`] as its *discriminator* there. The sites start as an empty section, which is filled in the object
//! file. Assembly and LLVM's text have no sites.

use std::collections::BTreeMap;

use gimli::{DebugLine, DebugLineOffset};
use inkwell::module::Linkage;
use inkwell::values::FunctionValue;
use object::elf::SectionHeader64;
use object::read::elf::{ElfFile64, FileHeader};
use object::{NativeEndian, Object, ObjectSection, ObjectSymbol, SectionIndex, SymbolKind};
use rustc_hash::FxHashMap;
use tsir::internal::abi::places::Place;

use crate::emitter::{Any, Emitter};
use crate::places::Places;

const SECTION: &str = ".rodata.tsir_calls";

type File<'a> = ElfFile64<'a, NativeEndian>;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The function that the unit's code starts with.
fn first_function<'l>(emit: &Emitter<'l>) -> Option<FunctionValue<'l>> {
    emit.module.get_functions().find(|function| function.get_first_basic_block().is_some())
}

/// The table, once all functions have been lowered. Its sites are still to be filled in.
pub(crate) fn declare<'l>(emit: &Emitter<'l>, places: &Places) -> Any<'l> {
    let calls = emit.define_data("calls", emit.u64(0), Linkage::Private, true);
    calls.set_section(Some(SECTION));
    // All names and files are in one text, each only once.
    let mut text = String::new();
    let mut ranges = FxHashMap::default();
    let mut range_of = |part: String| {
        let range = ranges.entry(part).or_insert_with_key(|part| {
            text.push_str(part);
            [text.len() - part.len(), text.len()]
        });
        emit.record(&range.map(|end| emit.u32(end as u32)))
    };
    let functions = Vec::from_iter(places.functions().iter().map(|function| {
        let name = range_of(function.name_in_traces());
        let file = range_of(function.file.to_string());
        emit.record(&[emit.u64(function.identity()), name, file])
    }));
    emit.record(&[
        first_function(emit).map_or(emit.u64(0), |first| first.as_global_value().as_pointer_value().into()),
        calls.as_pointer_value().into(),
        emit.slice(&functions),
        emit.byte_slice(text.as_bytes()),
    ])
}

/// An object file with its sites filled in, and with no DWARF unless that is to be kept.
pub(crate) fn fill(object: &[u8], emit: &Emitter, places: &Places, keeps_dwarf: bool) -> Result<Vec<u8>, String> {
    let first = first_function(emit).map(|first| first.get_name().to_bytes().to_vec());
    let filled = || -> Fallible<_> {
        let file = File::parse(object)?;
        let mut filled = object.to_vec();
        if let Some(first) = first {
            let table = sites(&file, &first, places)?;
            let section = file.section_by_name(SECTION).ok_or("its section is gone")?.index();
            filled.resize(filled.len().next_multiple_of(8), 0);
            let start = filled.len();
            filled.extend(table.iter().flat_map(|word| word.to_ne_bytes()));
            let header = header_of(&mut filled, &file, section)?;
            header.sh_offset.set(NativeEndian, start as u64);
            header.sh_size.set(NativeEndian, size_of_val(&table[..]) as u64);
        }
        for section in file.sections().filter(|it| !keeps_dwarf && it.name().is_ok_and(|it| it.contains(".debug_"))) {
            header_of(&mut filled, &file, section.index())?.sh_size.set(NativeEndian, 0);
        }
        Ok(filled)
    };
    filled().map_err(|error| format!("cannot make the table of calls: {error}"))
}

/// A section's header, in a copy of a file.
fn header_of<'a>(
    copy: &'a mut [u8],
    file: &File,
    section: SectionIndex,
) -> Fallible<&'a mut SectionHeader64<NativeEndian>> {
    let start =
        file.elf_header().e_shoff(NativeEndian) as usize + section.0 * size_of::<SectionHeader64<NativeEndian>>();
    Ok(object::pod::from_bytes_mut(&mut copy[start..]).map_err(|()| "a section has no header")?.0)
}

/// The words of a `Calls` and of the `CallSite`s that follow it.
fn sites(file: &File, first: &[u8], places: &Places) -> Fallible<Vec<u32>> {
    let first = file.symbol_by_name_bytes(first).filter(|first| first.address() == 0);
    let code = first.and_then(|first| first.section_index()).ok_or("the functions have changed their order")?;
    // A function that has no places must not seem to be the end of the one before it.
    let mut numbers = BTreeMap::new();
    for function in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.is_definition()) {
        if function.section_index() != Some(code) {
            return Err("the code is in several sections".into());
        }
        numbers.insert(function.address(), None);
    }
    numbers.extend(discriminators(file)?.into_iter().map(|(offset, number)| (offset, Some(number))));

    let mut sites = Vec::new();
    let mut last = None;
    for (offset, number) in numbers.into_iter().filter(|&(_, number)| last.replace(number) != Some(number)) {
        let frames = number.map_or_else(|| vec![Place::HIDDEN], |number| places.frames_of(number));
        sites.extend(frames.iter().map(|place| [offset as u32, place.function, place.line, place.column]));
    }
    let head = [u32::try_from(file.section_by_index(code)?.size())?, sites.len() as u32];
    Ok([&head, sites.as_flattened()].concat())
}

/// Each row of the table of lines that has a discriminator, after its offset in the code.
fn discriminators(file: &File) -> Fallible<Vec<(u64, u64)>> {
    let Some(section) = file.section_by_name(".debug_line") else { return Ok(Vec::new()) };
    // The addresses are left to the linker. Their addends are the offsets in the one section of code.
    let mut bytes = section.data()?.to_vec();
    for (at, address) in section.relocations().filter(|(_, relocation)| relocation.size() == 64) {
        bytes[at as usize..][..8].copy_from_slice(&address.addend().to_ne_bytes());
    }
    let mut rows = DebugLine::new(&bytes, gimli::NativeEndian).program(DebugLineOffset(0), 8, None, None)?.rows();
    let mut found = Vec::new();
    while let Some((_, row)) = rows.next_row()? {
        found.extend((row.discriminator() > 0 && !row.end_sequence()).then(|| (row.address(), row.discriminator())));
    }
    Ok(found)
}
