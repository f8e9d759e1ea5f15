//! A program that starts with no machine code: all its functions are a script's.

use std::cell::Cell;
use std::ffi::c_void;

use super::parts;
use crate::abi::bytecode::Literal;
use crate::abi::data::{Collector, Form, FunctionInfo, FunctionKind, Program, Slice};
use crate::interpreter::{Lifetime, Script, Supplier};
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::object::Function;
use crate::vm::value::Value;

/// What a [`ScriptedProgram`] is made of. The fields that [`Program`] has too mean the same.
#[allow(missing_docs)]
pub struct ScriptSettings {
    pub supplier: Box<dyn Supplier>,
    /// The functions to call in turn. The last is the program's main function.
    pub mains: Vec<String>,
    pub collector: Collector,
    pub heap_limit: usize,
    /// The names of the parts of the runtime that it uses.
    pub parts: Vec<String>,
    pub entry: String,
    pub has_loader: bool,
    pub constant_texts: Vec<u8>,
    pub compiles_text: bool,
}

/// A [`Program`] whose main function makes a script, and runs that. It can be run once.
pub struct ScriptedProgram {
    program: Program,
    _main: Box<Main>,
    _parts: Vec<*const c_void>,
    _entry: Literal,
    _constant_texts: Vec<u8>,
}

#[repr(C)]
struct Main {
    info: FunctionInfo,
    supplier: Cell<Option<Box<dyn Supplier>>>,
    mains: Vec<String>,
}

impl ScriptedProgram {
    /// One that has not been run.
    pub fn new(settings: ScriptSettings) -> Box<Self> {
        let ScriptSettings {
            supplier,
            mains,
            collector,
            heap_limit,
            parts,
            entry,
            has_loader,
            mut constant_texts,
            compiles_text,
        } = settings;
        let info = FunctionInfo {
            entry: Cell::new(start),
            name: Literal::default().as_text(),
            length: 0,
            captures: 0,
            instance_slots: 0,
            kind: FunctionKind::Method,
            sloppy: 0,
            form: Form::MachineCode,
            identity: 0,
        };
        let main = Box::new(Main { info, supplier: Cell::new(Some(supplier)), mains });
        let used = parts::ALL.iter().filter(|part| parts.iter().any(|name| name == part.name));
        let mut parts = Vec::from_iter(used.map(|&part| std::ptr::from_ref(part).cast()));
        let entry = Literal::from(&*entry);
        let program = Program {
            main: &main.info,
            units: Slice::EMPTY,
            globals: Slice::EMPTY,
            collector,
            heap_limit,
            parts: Slice { start: parts.as_mut_ptr(), length: parts.len() },
            entry: entry.as_text(),
            has_loader: has_loader.into(),
            sources: Slice::EMPTY,
            excerpts: Slice::EMPTY,
            files: Slice::EMPTY,
            constant_texts: Slice { start: constant_texts.as_mut_ptr(), length: constant_texts.len() },
            compiles_text: compiles_text.into(),
            text_library: std::ptr::null(),
            annex: Slice::EMPTY,
        };
        Box::new(Self { program, _main: main, _parts: parts, _entry: entry, _constant_texts: constant_texts })
    }

    /// The program, for as long as this is not dropped.
    pub fn program(&self) -> *const Program {
        &self.program
    }
}

unsafe extern "C" fn start(context: *mut c_void, callee: u64, _: u64, _: u64, _: usize, _: *const u64) -> u64 {
    // SAFETY: an entry is called with the context and its own function, whose info is the start of a `Main`.
    let (cx, main) = unsafe {
        let info = Value::from_bits(callee).as_function().and_then(Function::info).expect("it is the main function");
        (&mut *context.cast::<Context>(), &*std::ptr::from_ref(info).cast::<Main>())
    };
    let run = || {
        let script = Script::new(cx, main.supplier.take().expect("a program is run once"), Lifetime::Context);
        main.mains.iter().try_fold(Value::UNDEFINED, |_, main| script.call(cx, main, Value::UNDEFINED, &[])).into()
    };
    stoppable(Value::THREW, run).bits()
}
