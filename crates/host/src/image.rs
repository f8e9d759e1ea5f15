//! A program as machine code, and loading it into this process.

use std::ffi::OsString;
use std::fs::File;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use tsir_runtime::internal::{
    Host, Instance, Instances, Loading, Needs, RunError, ScriptedProgram, lacks_extension, run_program,
};

use crate::contents::Contents;
use crate::imports::{Addresses, resolved_data};
use crate::mapping::{Mapping, cannot_map, code_file};

/// A program as machine code, which any thread can load any number of times. A clone is the same image.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    contents: Contents,
    addresses: Addresses,
    /// If it starts as bytecode, what makes each instance's program. Its contents then have no code.
    scripted: Option<Scripted>,
    template: OnceLock<Template>,
}

/// What the first load works out for all.
struct Template {
    code: File,
    data: Vec<u8>,
    command: [OsString; 2],
}

/// An image of code that has been compiled for a host.
///
/// # Safety
/// The contents must be the compiler's, and each address must stay that of its symbol.
pub unsafe fn new_image(contents: Contents, addresses: Addresses) -> Image {
    Image(Arc::new(Shared { contents, addresses, scripted: None, template: OnceLock::new() }))
}

/// What an image that starts as bytecode has in place of machine code.
pub struct Scripted {
    /// Makes the program of an instance.
    pub program: Box<dyn Fn() -> Box<ScriptedProgram> + Send + Sync + RefUnwindSafe + UnwindSafe>,
    /// Compiles all of it, since bytecode is never saved.
    pub compile: Box<dyn Fn() -> Contents + Send + Sync + RefUnwindSafe + UnwindSafe>,
}

/// An image that starts as bytecode.
pub fn scripted_image(contents: Contents, scripted: Scripted) -> Image {
    Image(Arc::new(Shared {
        contents,
        addresses: Addresses::new(),
        scripted: Some(scripted),
        template: OnceLock::new(),
    }))
}

impl Image {
    /// Makes an instance, and runs its top-level code on this thread until that ends, awaiting included. Timers that are
    /// left run while a later call waits, or in [`Instance::finish`].
    ///
    /// # Errors
    /// If that code throws, exits or is stopped. It is refused if it calls a C function that is missing or not allowed, if
    /// this processor cannot run it, or if the thread's stack or the process's address space has too little room.
    pub fn load(&self, host: Host) -> Result<Instance, RunError> {
        self.start_loading(host)?.finish()
    }

    /// [`Self::load`], as a future.
    pub async fn load_async(&self, host: Host) -> Result<Instance, RunError> {
        self.start_loading(host)?.finish_async().await
    }

    fn start_loading(&self, host: Host) -> Result<Loading, RunError> {
        provide_annex();
        let Contents { linked, entry, c_function, is_interruptible, .. } = &self.0.contents;
        let needs = |command| Needs { command, c_function: c_function.as_deref(), is_interruptible: *is_interruptible };
        if let Some(scripted) = &self.0.scripted {
            let program = (scripted.program)();
            // SAFETY: the program is new, and lasts as long as its box.
            return unsafe { Loading::new(program.program(), program, needs(command(entry)), host) };
        }
        let Template { code, data, command } = self.template().map_err(RunError::Refused)?;
        let mapping = Mapping::new(linked, data, Some(code)).map_err(|error| RunError::Refused(cannot_map(&error)))?;
        // SAFETY: the program has just been mapped, and is part of the mapping.
        unsafe { Loading::new(mapping.at(linked.program), Box::new(mapping), needs(command.clone()), host) }
    }

    fn template(&self) -> Result<&Template, String> {
        let Shared { contents, addresses, template, .. } = &*self.0;
        if let Some(template) = template.get() {
            return Ok(template);
        }
        check_processor(contents)?;
        let data = resolved_data(&contents.linked, addresses)?;
        let code = code_file(&contents.linked).map_err(|error| cannot_map(&error))?;
        Ok(template.get_or_init(|| Template { code, data, command: command(&contents.entry) }))
    }

    /// The bytes to save it as. They are a cache: only this build of tsir can read them, and only a processor that has all
    /// that the code was compiled for. Any library of C's that the program was linked with must be in the loading process.
    ///
    /// An image that starts as bytecode is compiled to machine code first.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.scripted.as_ref().map_or_else(|| self.0.contents.to_bytes(), |it| (it.compile)().to_bytes())
    }

    /// An image that has been saved.
    ///
    /// # Errors
    /// If the bytes are damaged, or are for another build of tsir or another processor.
    ///
    /// # Safety
    /// They are machine code, so they must come from someone who is trusted as the host's own code is. The checks find
    /// accidents, but not forgeries.
    pub unsafe fn from_bytes(bytes: &[u8]) -> Result<Self, RunError> {
        let contents = Contents::from_bytes(bytes).map_err(|reason| RunError::Refused(reason.into()))?;
        check_processor(&contents).map_err(RunError::Refused)?;
        // SAFETY: the caller vouches for the contents.
        Ok(unsafe { new_image(contents, Addresses::new()) })
    }
}

/// Runs a program as an executable would run, and gives its exit status. `mapped` is told its address beforehand, and says
/// whether the code must stay in memory afterwards.
///
/// # Safety
/// As for [`new_image`].
pub unsafe fn run(
    contents: Contents,
    addresses: &Addresses,
    arguments: impl Iterator<Item = OsString>,
    mapped: impl FnOnce(usize) -> Result<bool, String>,
) -> Result<i32, String> {
    check_processor(&contents)?;
    let mapping = Mapping::of(&contents.linked, addresses)?;
    let program = mapping.at(contents.linked.program);
    let arguments = command(&contents.entry).into_iter().chain(arguments).collect();
    let linked = contents.linked;
    let addresses = addresses.clone();
    let instances: Instances =
        Arc::new(move |run| Mapping::of(&linked, &addresses).map_or(1, |it| run(it.at(linked.program))));
    provide_annex();
    let stays = mapped(mapping.at::<u8>(0).addr())?;
    // SAFETY: the program has just been mapped, and stays so until it has run.
    let status = unsafe { run_program(program, arguments, instances) };
    if stays {
        std::mem::forget(mapping);
    }
    Ok(status)
}

/// Lets the programs that run in this process use the annex, if that is linked.
pub fn provide_annex() {
    #[cfg(feature = "annex")]
    tsir_runtime::internal::use_annex(tsir_annex::internal::SERVICES.iter().map(|it| (it.name, it.entry)));
}

/// The start of `process.argv`, for a program that starts in a file.
pub fn command(entry: &Path) -> [OsString; 2] {
    let executable = std::env::current_exe().unwrap_or_default();
    let entry = executable.with_file_name(entry);
    [executable.into(), entry.into()]
}

fn check_processor(contents: &Contents) -> Result<(), String> {
    if contents.architecture != std::env::consts::ARCH {
        return Err(format!("the code is for a processor of another kind, `{}`", contents.architecture));
    }
    let refusal = |name| {
        format!("the code is for a processor that has `{name}`, which this one lacks; compile it for an older one")
    };
    contents.extensions.iter().find(|name| lacks_extension(name)).map(refusal).map_or(Ok(()), Err)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Image").field("entry", &self.0.contents.entry).finish_non_exhaustive()
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn code_for_another_processor_is_refused() {
        // No processor has both of these.
        let extensions = vec!["tbm".into(), "avx512f".into()];
        let contents = Contents {
            linked: Default::default(),
            entry: "a".into(),
            c_function: None,
            is_interruptible: false,
            architecture: "x86_64".into(),
            extensions,
        };
        // SAFETY: it has no code, and is not loaded.
        let refusal = unsafe { Image::from_bytes(&contents.to_bytes()) }.unwrap_err();
        assert!(refusal.to_string().starts_with("the code is for a processor that has"), "{refusal}");
    }
}
