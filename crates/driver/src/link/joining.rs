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
use tsir_host::internal::{DebugObject, Import, Linked};
use tsir_lower_llvm::internal::{Reference, Target};

use crate::error::Error;

type File<'a> = ElfFile64<'a, NativeEndian>;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// A function in what has been joined.
pub(crate) struct Function {
    pub name: String,
    pub start: usize,
    pub size: u64,
}

/// What a symbol stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Referent {
    Place(usize),
    /// By its position.
    Import(usize),
}

struct Joiner<'a> {
    target: &'a dyn Target,
    files: &'a [File<'a>],
    linked: Linked,
    /// For each file, where each of its sections has been put, if anywhere.
    sections: Vec<HashMap<SectionIndex, usize>>,
    definitions: HashMap<&'a str, usize>,
    imports: IndexMap<&'a str, Import>,
    /// Where the first stub is.
    stubs: usize,
    slots: HashMap<Referent, usize>,
}

/// Some object files as one piece.
pub(crate) struct Joined {
    pub linked: Linked,
    pub functions: Vec<Function>,
    /// The place of each symbol that they define.
    pub definitions: Vec<(String, usize)>,
}

/// Joins some units. With `for_debugger` the result has copies of them that say where their sections are.
pub(crate) fn join(objects: &[Vec<u8>], target: &dyn Target, for_debugger: bool) -> Result<Joined, Error> {
    let join = || -> Fallible<_> {
        let files = objects.iter().map(|bytes| File::parse(&bytes[..])).collect::<Result<Vec<_>, _>>()?;
        let (linked, definitions, imports, slots) = Default::default();
        let sections = vec![HashMap::new(); files.len()];
        let mut joiner = Joiner { target, files: &files, linked, sections, definitions, imports, stubs: 0, slots };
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
        let (stub, _) = self.target.stub();
        self.stubs = self.append(&stub.repeat(self.imports.len()), stub.len());
        self.linked.data = self.append(&[], self.target.page_size());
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

    fn referent(&self, file: usize, index: SymbolIndex) -> Fallible<Referent> {
        let symbol = self.files[file].symbol_by_index(index)?;
        if !symbol.is_undefined() {
            return self.place_of(file, &symbol).map(Referent::Place);
        }
        let defined = self.definitions.get(symbol.name()?).copied().map(Referent::Place);
        Ok(defined.or(self.imports.get_index_of(symbol.name()?).map(Referent::Import)).ok_or("a symbol is unknown")?)
    }

    fn relocate(&mut self) -> Fallible<()> {
        for import in 0..self.imports.len() {
            let slot = self.slot(Referent::Import(import))?;
            for &(offset, r_type, addend) in self.target.stub().1 {
                self.patch(r_type, self.stub_of(import) + offset, slot, addend)?;
            }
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
        let referent = self.referent(file, symbol)?;
        let destination = match (self.target.reference(r_type), referent) {
            (Some(Reference::Absolute), _) => return self.write_address(at, referent, relocation.addend()),
            (Some(Reference::Near | Reference::Callable), Referent::Place(place)) => place,
            (Some(Reference::Callable), Referent::Import(import)) => self.stub_of(import),
            (Some(Reference::Slot), Referent::Place(place))
                if self.target.relax(r_type, &mut self.linked.bytes, at) =>
            {
                place
            }
            (Some(Reference::Slot), _) => self.slot(referent)?,
            _ => return Err(format!("the relocation {r_type} is not supported").into()),
        };
        self.patch(r_type, at, destination, relocation.addend())
    }

    fn stub_of(&self, import: usize) -> usize {
        self.stubs + import * self.target.stub().0.len()
    }

    fn slot(&mut self, referent: Referent) -> Fallible<usize> {
        if let Some(&slot) = self.slots.get(&referent) {
            return Ok(slot);
        }
        let slot = self.append(&[0; 8], 8);
        self.slots.insert(referent, slot);
        self.write_address(slot, referent, 0).map(|()| slot)
    }

    fn patch(&mut self, r_type: u32, at: usize, destination: usize, addend: i64) -> Fallible<()> {
        let patched = self.target.patch(r_type, &mut self.linked.bytes, at, destination as i64 + addend);
        Ok(patched.ok_or("the code is too large for its instructions to reach across")?)
    }

    /// Writes as much of an address as is known, and leaves the rest to the loader.
    fn write_address(&mut self, at: usize, referent: Referent, addend: i64) -> Fallible<()> {
        if at < self.linked.data {
            return Err("the code has an address that is not relative".into());
        }
        let (known, places) = match referent {
            Referent::Place(place) => (place as i64 + addend, &mut self.linked.pointers),
            Referent::Import(import) => (addend, &mut self.imports[import].places),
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
