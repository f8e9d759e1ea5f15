//! Describing a unit in DWARF.
//!
//! Without `-g` only calls are described, and only so that [`call_table`](crate::call_table) can find them.

mod locator;
mod variables;

use std::cell::RefCell;

use inkwell::debug_info::{
    AsDIScope, DICompileUnit, DIFile, DIFlags, DIFlagsConstants, DISubprogram, DIType, DWARFEmissionKind,
    DWARFSourceLanguage, DebugInfoBuilder, debug_metadata_version,
};
use inkwell::module::FlagBehavior;
use rustc_hash::FxHashMap;
use tsir::internal::prelude::*;
use tsir::internal::{Header, Local, Program, Symbol};

pub(crate) use self::locator::Locator;
pub(crate) use self::variables::Variables;
use crate::emitter::Emitter;
use crate::places::Places;
use crate::symbols;

const PRINTER: &str = include_str!("../../gdb/tsir.py");
const PRINTER_SECTION: &str = ".debug_gdb_scripts";
const VERSION: u32 = 4;
const UNSIGNED_ENCODING: u32 = gimli::DW_ATE_unsigned.0 as u32;
const FLOAT_ENCODING: u32 = gimli::DW_ATE_float.0 as u32;

/// Each of some ops that shows a variable to a debugger, with that variable and the op's operand.
fn shown_by(ir: &Module, ops: &[OpRef]) -> impl Iterator<Item = (OpRef, Local, Value)> {
    let showing = ops.iter().filter(|op| op.opcode(ir).is_for_debugger());
    showing.filter_map(|&op| op.view(ir).shown().map(|(local, operand)| (op, local, operand)))
}

pub(crate) struct Dwarf<'a, 'l> {
    emit: &'a Emitter<'l>,
    /// The folder that the functions' files are relative to, if the unit is described for a debugger.
    folder: Option<&'a str>,
    places: &'a Places<'a>,
    builder: DebugInfoBuilder<'l>,
    unit: DICompileUnit<'l>,
    /// The functions that have been inlined.
    inlined: RefCell<FxHashMap<Symbol, DISubprogram<'l>>>,
}

impl<'a, 'l> Dwarf<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>, folder: Option<&'a str>, places: &'a Places<'a>) -> Self {
        for (name, number) in [("Debug Info Version", debug_metadata_version()), ("Dwarf Version", VERSION)] {
            emit.module.add_basic_value_flag(
                name,
                FlagBehavior::Warning,
                emit.llvm.i32_type().const_int(number.into(), false),
            );
        }
        let kind = if folder.is_some() { DWARFEmissionKind::Full } else { DWARFEmissionKind::LineTablesOnly };
        // DWARF has no code for TypeScript, and a debugger reads C's expressions much as TypeScript does.
        let language = DWARFSourceLanguage::C99;
        let directory = folder.unwrap_or_default();
        let (builder, unit) = emit.module.create_debug_info_builder(
            true, language, "<tsir>", directory, "tsir", false, "", 0, "", kind, 0, false, false, "", "",
        );
        Self { emit, folder, places, builder, unit, inlined: RefCell::default() }
    }

    fn is_for_debugger(&self) -> bool {
        self.folder.is_some()
    }

    fn file(&self, name: &str) -> DIFile<'l> {
        self.folder.map_or(self.unit.get_file(), |it| self.builder.create_file(name, it))
    }

    /// The type of every variable. A number is its own bits, so as a float it is shown even with no pretty-printer.
    fn value_type(&self) -> DIType<'l> {
        self.builder
            .create_basic_type("tsir_value", 64, FLOAT_ENCODING, DIFlags::ZERO)
            .expect("it has a name")
            .as_type()
    }

    /// The type of every result. A debugger would look for a float in the wrong register.
    fn result_type(&self) -> DIType<'l> {
        let builder = &self.builder;
        let flags = DIFlags::ZERO;
        let scope = self.unit.as_debug_info_scope();
        let file = self.unit.get_file();
        let word =
            builder.create_basic_type("uint64_t", 64, UNSIGNED_ENCODING, flags).expect("it has a name").as_type();
        let bits = builder.create_member_type(scope, "bits", file, 0, 64, 0, 0, flags, word).as_type();
        builder.create_struct_type(scope, "tsir_result", file, 0, 64, 0, flags, None, &[bits], 0, None, "").as_type()
    }

    /// A new description of a function, which starts at a line.
    fn subprogram(&self, function: &Header, line: u32) -> DISubprogram<'l> {
        let file = self.file(&function.file);
        let symbol = function.symbol.as_str();
        let name = symbol.strip_prefix(&*function.file).and_then(|rest| rest.strip_prefix(':')).unwrap_or(symbol);
        let ty = self.builder.create_subroutine_type(
            file,
            self.is_for_debugger().then(|| self.result_type()),
            &[],
            DIFlags::ZERO,
        );
        let scope = file.as_debug_info_scope();
        self.builder.create_function(scope, name, Some(""), file, line, ty, false, true, line, DIFlags::ZERO, false)
    }

    fn inlined(&self, function: &Header) -> DISubprogram<'l> {
        let describe = || self.subprogram(function, function.provenance.start.line);
        *self.inlined.borrow_mut().entry(function.symbol.clone()).or_insert_with(describe)
    }

    /// Describes what all units share, once that is defined.
    pub fn describe_program(&self, program: &Program) {
        if self.is_for_debugger() {
            self.describe_globals(program);
            self.embed_printer();
        }
    }

    /// A variable whose name is in several files goes by its whole symbol, so that a debugger never shows the wrong
    /// one.
    fn describe_globals(&self, program: &Program) {
        let written = program.globals.keys().filter(|symbol| !symbol.as_str().contains('<'));
        let globals: Vec<_> = written.filter_map(|symbol| Some((symbol, symbol.as_str().rsplit_once("::")?))).collect();
        let mut uses = FxHashMap::<&str, u32>::default();
        globals.iter().for_each(|(_, (_, name))| *uses.entry(name).or_default() += 1);
        for (symbol, (file, name)) in globals {
            let name = if uses[name] == 1 { name } else { symbol.as_str() };
            let scope = self.unit.as_debug_info_scope();
            let file = self.file(file);
            let ty = self.value_type();
            let described =
                self.builder.create_global_variable_expression(scope, name, "", file, 0, ty, false, None, None, 0);
            let global = self.emit.module.get_global(&symbols::global_name(symbol)).expect("it is defined");
            global.set_metadata(described.as_metadata_value(self.emit.llvm), self.emit.llvm.get_kind_id("dbg"));
        }
    }

    /// gdb looks in this section for a kind of script, its name, and its text.
    fn embed_printer(&self) {
        const PYTHON_TEXT: char = '\x04';
        let bytes: Vec<_> = format!("{PYTHON_TEXT}tsir.py\n{PRINTER}\0").bytes().map(|byte| byte.to_string()).collect();
        let section = format!(r#".pushsection {PRINTER_SECTION},"MS",%progbits,1"#);
        self.emit.module.set_inline_assembly(&format!("{section}\n.byte {}\n.popsection", bytes.join(",")));
    }

    pub fn finish(&self) {
        self.builder.finalize();
    }
}
