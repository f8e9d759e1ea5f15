//! Loading object files into this process, with LLVM's ORC.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use inkwell::llvm_sys::support::{LLVMLoadLibraryPermanently, LLVMSearchForAddressOfSymbol};
use object::{Object, ObjectSymbol, SymbolKind};

/// Code that has been linked in memory, and stays there until this is dropped.
pub struct Loaded(LLVMOrcLLJITRef);

/// # Safety
/// The error must be null or one that nothing else consumes.
unsafe fn checked(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: this consumes the error, and frees its message after copying it.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}

extern "C" fn discard(_: *mut std::ffi::c_void, error: LLVMErrorRef) {
    // SAFETY: a reporter owns the error that it is given.
    let _ = unsafe { checked(error) };
}

fn c_name(name: &str) -> Result<CString, String> {
    CString::new(name).map_err(|error| error.to_string())
}

impl Loaded {
    /// Links object files with each other and with some of this process's functions, given by name and address.
    pub fn new<'a>(objects: &[Vec<u8>], functions: impl Iterator<Item = (&'a str, usize)>) -> Result<Self, String> {
        let mut jit = null_mut();
        // SAFETY: each call gets live handles, and takes over the names, unit and buffers that are made for it.
        unsafe {
            checked(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            let loaded = Self(jit);
            let library = LLVMOrcLLJITGetMainJITDylib(jit);
            // LLVM starts it off with an `atexit` of its own, whose handlers would never run.
            checked(LLVMOrcJITDylibClear(library))?;
            if objects.iter().any(|object| crate::dwarf::is_for_debugger(object)) {
                checked(LLVMOrcLLJITEnableDebugSupport(jit))?;
            }
            // Otherwise LLVM prints what goes wrong.
            LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit), discard, null_mut());
            let symbol = |(name, address): (&str, usize)| {
                let flags = LLVMJITSymbolFlags {
                    GenericFlags: LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8,
                    TargetFlags: 0,
                };
                let name = LLVMOrcLLJITMangleAndIntern(jit, c_name(name)?.as_ptr());
                Ok(LLVMOrcCSymbolMapPair {
                    Name: name,
                    Sym: LLVMJITEvaluatedSymbol { Address: address as u64, Flags: flags },
                })
            };
            let mut symbols = functions.map(symbol).collect::<Result<Vec<_>, String>>()?;
            checked(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(symbols.as_mut_ptr(), symbols.len())))?;
            for object in objects {
                let buffer =
                    LLVMCreateMemoryBufferWithMemoryRangeCopy(object.as_ptr().cast(), object.len(), c"unit".as_ptr());
                checked(LLVMOrcLLJITAddObjectFile(jit, library, buffer))?;
            }
            Ok(loaded)
        }
    }

    /// Whether this process has a symbol that loaded code could use.
    pub fn is_in_process(name: &str) -> bool {
        // SAFETY: a null name stands for the process itself, and the other outlives the call.
        c_name(name).is_ok_and(|name| unsafe {
            LLVMLoadLibraryPermanently(std::ptr::null());
            !LLVMSearchForAddressOfSymbol(name.as_ptr()).is_null()
        })
    }

    /// The functions of the objects that were loaded, as `perf` reads them: each line is an address, a size and a name.
    pub fn perf_map(&self, objects: &[Vec<u8>]) -> Result<String, String> {
        let mut map = String::new();
        for object in objects {
            let file = object::File::parse(object.as_slice()).map_err(|error| error.to_string())?;
            for symbol in
                file.symbols().filter(|it| it.is_global() && it.is_definition() && it.kind() == SymbolKind::Text)
            {
                let name = symbol.name().map_err(|error| error.to_string())?;
                map += &format!("{:x} {:x} {name}\n", self.address(name)?, symbol.size());
            }
        }
        Ok(map)
    }

    /// Where a symbol is.
    pub fn address(&self, name: &str) -> Result<usize, String> {
        let mut address = 0;
        // SAFETY: the handle is live, and the name outlives the call.
        unsafe { checked(LLVMOrcLLJITLookup(self.0, &mut address, c_name(name)?.as_ptr()))? };
        Ok(address as usize)
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the handle is ours. Nothing can be done about a failure to unload.
        let _ = unsafe { checked(LLVMOrcDisposeLLJIT(self.0)) };
    }
}
