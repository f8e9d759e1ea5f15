//! What the layers below the interpreter must know of the functions that it runs: who owns them, and where each has got to.

use std::cell::Cell;

use super::object::Object;
use super::value::Value;
use crate::abi::bytecode::CodePlace;
use crate::abi::data::{Compilable, Form, FunctionInfo, Interpreted};

/// A function that has been handed to the runtime while the program runs.
#[repr(C)]
pub struct ScriptFunction {
    pub compilable: Compilable,
    /// The script that holds this record and the function's code, which go when nothing refers to that any more.
    pub script: Object,
    pub symbol: Box<str>,
    /// Its source, which the script holds too.
    pub source: Option<*const str>,
}

impl ScriptFunction {
    pub fn interpreted(&self) -> &Interpreted {
        &self.compilable.interpreted
    }
}

impl FunctionInfo {
    #[inline]
    pub(crate) fn of_script(&self) -> Option<&ScriptFunction> {
        // SAFETY: an info of this form is the start of such a record.
        (self.form == Form::OfScript).then(|| unsafe { &*std::ptr::from_ref(self).cast() })
    }

    /// What must be kept alive for as long as the function may run.
    #[inline]
    pub(crate) fn owner(&self) -> Option<Object> {
        self.of_script().map(|function| function.script)
    }

    /// The places in its bytecode, if it has any that has run.
    pub(super) fn source_map(&self) -> Option<&SourceMap> {
        // SAFETY: an info of any other form starts an `Interpreted`, whose prepared code starts with its map.
        unsafe {
            let interpreted =
                (self.form != Form::MachineCode).then(|| &*std::ptr::from_ref(self).cast::<Interpreted>())?;
            interpreted.prepared.get().cast::<SourceMap>().as_ref()
        }
    }
}

/// Where in the source each instruction of a function is.
pub struct SourceMap {
    /// That of the function's info.
    pub identity: u64,
    /// These two are strings, which the function's script keeps alive.
    pub name: Value,
    pub file: Value,
    /// The function's first instruction.
    pub code: *const u32,
    pub places: Vec<CodePlace>,
}

/// A call that the interpreter is running. It is on the machine's stack, so its address orders it among the frames there.
pub struct Activation<'a> {
    /// The one before it.
    pub outer: *const Activation<'a>,
    pub map: &'a SourceMap,
    /// The instruction that has last called anything. It is null while machine code runs in the function's place.
    pub at: Cell<*const u32>,
}

impl Activation<'_> {
    /// The line and column that it has got to, unless the source does not have that code.
    pub(super) fn place(&self) -> Option<(u32, u32)> {
        let word = self.at.get().addr().checked_sub(self.map.code.addr())? / size_of::<u32>();
        let places = &self.map.places;
        let place = places[..places.partition_point(|place| place.start as usize <= word)].last()?;
        (place.line > 0).then_some((place.line, place.column))
    }
}
