//! Joining the compiler's own object files into one piece, which a host can map with no linker.
//!
//! | Part | Has |
//! |---|---|
//! | Code | Each section that is not writable, and then a *stub* for each import, which jumps to that |
//! | Data | Each writable section, and then a *slot* with the address of each symbol that code asks for in that way |
//!
//! All addresses that are not relative are in the data, so instances can share the code.

use std::collections::HashMap;
use std::mem::offset_of;

use indexmap::IndexMap;
use object::elf::{self, SectionHeader64};
use object::read::elf::{ElfFile64, FileHeader};
use object::{NativeEndian, Object, ObjectSection, ObjectSymbol, Relocation, RelocationFlags, RelocationTarget};
use object::{SectionFlags, SectionIndex, SymbolIndex, SymbolKind};
use tsir::internal::abi::data::PROGRAM_SYMBOL;
use tsir_host::internal::{DebugObject, Import, Linked, PAGE};

use crate::error::Error;

type File<'a> = ElfFile64<'a, NativeEndian>;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// `jmp [rip + 0]`, and two `int3`.
const STUB: [u8; 8] = [0xFF, 0x25, 0, 0, 0, 0, 0xCC, 0xCC];
const MOV: u8 = 0x8B;
const LEA: u8 = 0x8D;

/// A function in what has been joined.
pub(crate) struct Function {
    pub name: String,
    pub start: usize,
    pub size: u64,
}

/// What a symbol stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Place(usize),
    /// By its position.
    Import(usize),
}

struct Joiner<'a> {
    files: &'a [File<'a>],
    linked: Linked,
    /// For each file, where each of its sections has been put, if anywhere.
    sections: Vec<HashMap<SectionIndex, usize>>,
    definitions: HashMap<&'a str, usize>,
    imports: IndexMap<&'a str, Import>,
    /// Where the first stub is.
    stubs: usize,
    slots: HashMap<Target, usize>,
}

/// Some object files as one piece.
pub(crate) struct Joined {
    pub linked: Linked,
    pub functions: Vec<Function>,
    /// The place of each symbol that they define.
    pub definitions: Vec<(String, usize)>,
}

/// Joins some units. With `for_debugger` the result has copies of them that say where their sections are.
pub(crate) fn join(objects: &[Vec<u8>], for_debugger: bool) -> Result<Joined, Error> {
    let join = || -> Fallible<_> {
        let files = objects.iter().map(|bytes| File::parse(&bytes[..])).collect::<Result<Vec<_>, _>>()?;
        let (linked, definitions, imports, slots) = Default::default();
        let sections = vec![HashMap::new(); files.len()];
        let mut joiner = Joiner { files: &files, linked, sections, definitions, imports, stubs: 0, slots };
        joiner.lay_out()?;
        joiner.relocate()?;
        let functions = joiner.functions()?;
        let debug_objects = (0..files.len()).filter(|_| for_debugger).map(|it| joiner.debug_object(it)).collect();
        let program = joiner.definitions.get(PROGRAM_SYMBOL).copied().unwrap_or_default();
        let definitions = joiner.definitions.iter().map(|(&name, &place)| (name.into(), place)).collect();
        let imports = joiner.imports.into_values().collect();
        Ok(Joined { linked: Linked { program, imports, debug_objects, ..joiner.linked }, functions, definitions })
    };
    join().map_err(Error::internal)
}

impl Joiner<'_> {
    /// Appends bytes at an alignment, and gives their place.
    fn append(&mut self, bytes: &[u8], alignment: usize) -> usize {
        let all = &mut self.linked.bytes;
        let start = all.len().next_multiple_of(alignment.max(1));
        all.resize(start, 0);
        all.extend(bytes);
        start
    }

    fn append_sections(&mut self, are_writable: bool) -> Fallible<()> {
        for (number, file) in self.files.iter().enumerate() {
            for section in file.sections() {
                let SectionFlags::Elf { sh_flags, .. } = section.flags() else { continue };
                let has = |flag: u32| sh_flags & u64::from(flag) != 0;
                if has(elf::SHF_ALLOC) && has(elf::SHF_WRITE) == are_writable {
                    let start = self.append(section.data()?, section.align() as usize);
                    // A section of zeros has no bytes in its file.
                    self.linked.bytes.resize(start + section.size() as usize, 0);
                    self.sections[number].insert(section.index(), start);
                }
            }
        }
        Ok(())
    }

    fn lay_out(&mut self) -> Fallible<()> {
        let symbols = || self.files.iter().flat_map(|file| file.symbols()).filter(ObjectSymbol::is_global);
        for symbol in symbols().filter(|symbol| !symbol.is_undefined()) {
            self.definitions.insert(symbol.name()?, 0);
        }
        for symbol in symbols().filter(ObjectSymbol::is_undefined) {
            let name = symbol.name()?;
            if !self.definitions.contains_key(name) {
                let new = || Import { name: name.into(), is_weak: true, places: Vec::new() };
                self.imports.entry(name).or_insert_with(new).is_weak &= symbol.is_weak();
            }
        }
        self.append_sections(false)?;
        self.stubs = self.append(&STUB.repeat(self.imports.len()), STUB.len());
        self.linked.data = self.append(&[], PAGE);
        self.append_sections(true)?;
        for (number, file) in self.files.iter().enumerate() {
            for symbol in file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined()) {
                self.definitions.insert(symbol.name()?, self.place_of(number, &symbol)?);
            }
        }
        Ok(())
    }

    fn place_of<'data>(&self, file: usize, symbol: &impl ObjectSymbol<'data>) -> Fallible<usize> {
        let section = symbol.section_index().and_then(|index| self.sections[file].get(&index));
        Ok(section.ok_or("a symbol is in no section that is loaded")? + symbol.address() as usize)
    }

    fn target(&self, file: usize, index: SymbolIndex) -> Fallible<Target> {
        let symbol = self.files[file].symbol_by_index(index)?;
        if !symbol.is_undefined() {
            return self.place_of(file, &symbol).map(Target::Place);
        }
        let defined = self.definitions.get(symbol.name()?).copied().map(Target::Place);
        Ok(defined.or(self.imports.get_index_of(symbol.name()?).map(Target::Import)).ok_or("a symbol is unknown")?)
    }

    fn relocate(&mut self) -> Fallible<()> {
        for import in 0..self.imports.len() {
            let slot = self.slot(Target::Import(import))?;
            self.write_distance(self.stubs + import * STUB.len() + 2, slot, -4)?;
        }
        for (number, file) in self.files.iter().enumerate() {
            for section in file.sections() {
                let Some(&start) = self.sections[number].get(&section.index()) else { continue };
                section.relocations().try_for_each(|(offset, it)| self.apply(number, start + offset as usize, &it))?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, file: usize, at: usize, relocation: &Relocation) -> Fallible<()> {
        let (RelocationFlags::Elf { r_type }, RelocationTarget::Symbol(symbol)) =
            (relocation.flags(), relocation.target())
        else {
            return Err("a relocation names no symbol".into());
        };
        let target = self.target(file, symbol)?;
        let destination = match (r_type, target) {
            (elf::R_X86_64_64, _) => return self.write_address(at, target, relocation.addend()),
            (elf::R_X86_64_PC32 | elf::R_X86_64_PLT32, Target::Place(place)) => place,
            (elf::R_X86_64_PLT32, Target::Import(import)) => self.stubs + import * STUB.len(),
            // Loading an address from a slot becomes working it out.
            (elf::R_X86_64_REX_GOTPCRELX, Target::Place(place)) if self.linked.bytes[at - 2] == MOV => {
                self.linked.bytes[at - 2] = LEA;
                place
            }
            (elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX, _) => self.slot(target)?,
            _ => return Err(format!("the relocation {r_type} is not supported").into()),
        };
        self.write_distance(at, destination, relocation.addend())
    }

    fn slot(&mut self, target: Target) -> Fallible<usize> {
        if let Some(&slot) = self.slots.get(&target) {
            return Ok(slot);
        }
        let slot = self.append(&[0; 8], 8);
        self.slots.insert(target, slot);
        self.write_address(slot, target, 0).map(|()| slot)
    }

    fn write_distance(&mut self, at: usize, destination: usize, addend: i64) -> Fallible<()> {
        let distance = i32::try_from(destination as i64 + addend - at as i64)?;
        self.linked.bytes[at..][..4].copy_from_slice(&distance.to_ne_bytes());
        Ok(())
    }

    /// Writes as much of an address as is known, and leaves the rest to the loader.
    fn write_address(&mut self, at: usize, target: Target, addend: i64) -> Fallible<()> {
        if at < self.linked.data {
            return Err("the code has an address that is not relative".into());
        }
        let (known, places) = match target {
            Target::Place(place) => (place as i64 + addend, &mut self.linked.pointers),
            Target::Import(import) => (addend, &mut self.imports[import].places),
        };
        places.push(at);
        self.linked.bytes[at..][..8].copy_from_slice(&known.to_ne_bytes());
        Ok(())
    }

    fn functions(&self) -> Fallible<Vec<Function>> {
        let mut functions = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            for symbol in file.symbols().filter(|it| it.is_definition() && it.kind() == SymbolKind::Text) {
                let start = self.place_of(number, &symbol)?;
                functions.push(Function { name: symbol.name()?.into(), start, size: symbol.size() });
            }
        }
        Ok(functions)
    }

    fn debug_object(&self, number: usize) -> DebugObject {
        type Header = SectionHeader64<NativeEndian>;
        let file = &self.files[number];
        let headers = file.elf_header().e_shoff(NativeEndian) as usize;
        let mut object = DebugObject { bytes: file.data().to_vec(), pointers: Vec::new() };
        for (section, start) in &self.sections[number] {
            let address = headers + section.0 * size_of::<Header>() + offset_of!(Header, sh_addr);
            object.bytes[address..][..8].copy_from_slice(&start.to_ne_bytes());
            object.pointers.push(address);
        }
        object.pointers.sort_unstable();
        object
    }
}
