//! The source of a stub of one of glibc's libraries.
//!
//! glibc keeps every version of a symbol that it has ever had, and a linker picks the newest. A stub has only the one that
//! [`OLDEST_GLIBC`] would pick. A symbol that came later is weak there and has no version, so on an older system it is null.

use std::collections::BTreeMap;

use object::read::elf::{ElfFile64, Sym};
use object::{NativeEndian, Object, ObjectSection, elf};

use crate::Fallible;
use crate::glibc::OLDEST_GLIBC;

struct Symbol {
    /// The numbers of its version, which are none if it is too new.
    version: Vec<u32>,
    is_function: bool,
    address: u64,
    size: u64,
}

/// A library's public symbols, by name.
pub struct Stub(BTreeMap<String, Symbol>);

/// The file name of the loader that goes with a C library.
pub fn loader_of(libc: &[u8]) -> Fallible<String> {
    let file = ElfFile64::<NativeEndian>::parse(libc)?;
    let path = str::from_utf8(file.section_by_name(".interp").ok_or("the C library names no loader")?.data()?)?;
    Ok(path.trim_end_matches('\0').rsplit('/').next().unwrap_or_default().into())
}

fn version_numbers(name: &[u8]) -> Option<Vec<u32>> {
    str::from_utf8(name).ok()?.strip_prefix("GLIBC_")?.split('.').map(|number| number.parse().ok()).collect()
}

impl Stub {
    pub fn of(library: &[u8]) -> Fallible<Self> {
        let (file, endian) = (ElfFile64::<NativeEndian>::parse(library)?, NativeEndian);
        let versions = file.elf_section_table().versions(endian, library)?.ok_or("the C library is not glibc")?;
        let (table, mut symbols) = (file.elf_dynamic_symbol_table(), BTreeMap::<String, Symbol>::new());
        for (index, symbol) in table.enumerate() {
            let is_function = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC);
            let is_defined = ![elf::SHN_UNDEF, elf::SHN_ABS].contains(&symbol.st_shndx(endian));
            let version = versions.version(versions.version_index(endian, index))?;
            let Some(version) = version.and_then(|it| version_numbers(it.name())) else { continue };
            let version = if version[..] <= OLDEST_GLIBC[..] { version } else { Vec::new() };
            let name = str::from_utf8(table.symbol_name(endian, symbol)?)?;
            let is_best = symbols.get(name).is_none_or(|other| other.version < version);
            if is_defined && is_best && (is_function || symbol.st_type() == elf::STT_OBJECT) {
                let (address, size) = (symbol.st_value(endian), symbol.st_size(endian));
                symbols.insert(name.into(), Symbol { version, is_function, address, size });
            }
        }
        Ok(Self(symbols))
    }

    /// A linker may copy a variable into the executable. For that it needs its size, and which other names it has.
    pub fn assembly(&self) -> String {
        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        self.0.iter().for_each(|(name, it)| by_place.entry((it.is_function, it.address)).or_default().push((name, it)));
        let define = |((is_function, _), names): ((bool, u64), Vec<(&String, &Symbol)>)| {
            let (section, kind) = if is_function { (".text", "function") } else { (".bss", "object") };
            let label = |(name, Symbol { version, size, .. }): &(_, &Symbol)| {
                let binding = if version.is_empty() { ".weak" } else { ".globl" };
                format!("{binding} {name}\n.type {name}, %{kind}\n.size {name}, {size}\n{name}:\n")
            };
            let room = if is_function { 1 } else { names.iter().map(|it| it.1.size).fold(1, u64::max) };
            format!("{section}\n.balign 16\n{}.zero {room}\n", String::from_iter(names.iter().map(label)))
        };
        by_place.into_iter().map(define).collect()
    }

    pub fn version_script(&self) -> String {
        let mut by_version = BTreeMap::<_, String>::new();
        for (name, symbol) in self.0.iter().filter(|(_, symbol)| !symbol.version.is_empty()) {
            *by_version.entry(&symbol.version).or_default() += &format!("{name}; ");
        }
        let spell = |version: &[u32]| Vec::from_iter(version.iter().map(u32::to_string)).join(".");
        by_version.iter().map(|(version, names)| format!("GLIBC_{} {{ {names}}};\n", spell(version))).collect()
    }
}
