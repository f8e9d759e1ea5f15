//! Having the system's loader find and map a library.

use std::ffi::{CStr, CString, OsStr, c_char, c_uint, c_void};
use std::fs::File;
use std::mem::offset_of;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::abi::data::Program;
use crate::abi::library::{Export, LIBRARY_SYMBOL, Library};

/// A library that is bound to this runtime. It is never unloaded.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapped(*const Library);

/// glibc's `Dl_serpath`.
#[repr(C)]
struct SearchFolder {
    name: *const c_char,
    flags: c_uint,
}

/// The start of glibc's `Dl_serinfo`, which its folders follow.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct SearchList {
    size: usize,
    count: c_uint,
}

/// Where the loader looks for what a loaded file needs: in `LD_LIBRARY_PATH`, its own list, and the system's folders.
fn search_list(handle: *mut c_void) -> Vec<PathBuf> {
    let mut head = SearchList::default();
    // SAFETY: the handle is live. The loader says how much room the list takes, and then fills that much.
    unsafe {
        if handle.is_null() || libc::dlinfo(handle, libc::RTLD_DI_SERINFOSIZE, (&raw mut head).cast()) != 0 {
            return Vec::new();
        }
        let mut room = vec![head; head.size.div_ceil(size_of::<SearchList>()).max(1)];
        if libc::dlinfo(handle, libc::RTLD_DI_SERINFO, room.as_mut_ptr().cast()) != 0 {
            return Vec::new();
        }
        let folders = std::slice::from_raw_parts(room.as_ptr().add(1).cast::<SearchFolder>(), head.count as usize);
        folders.iter().map(|folder| OsStr::from_bytes(CStr::from_ptr(folder.name).to_bytes()).into()).collect()
    }
}

/// The loader trusts a file's headers, and crashes where it ends before they say.
fn check_length(path: &Path) -> Result<(), String> {
    use libc::{Elf64_Ehdr as Header, Elf64_Phdr as Segment};
    let file = File::open(path).map_err(|error| error.kind().to_string())?;
    let number = |at: u64, field: usize, size: usize| {
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes[..size], at.checked_add(field as u64)?).ok().map(|()| u64::from_le_bytes(bytes))
    };
    let is_whole = || {
        let (table, count) = (number(0, offset_of!(Header, e_phoff), 8)?, number(0, offset_of!(Header, e_phnum), 2)?);
        let length = file.metadata().ok()?.len();
        (0..count as usize).map(|index| index * size_of::<Segment>()).try_for_each(|segment| {
            let start = number(table, segment + offset_of!(Segment, p_offset), 8)?;
            (start.checked_add(number(table, segment + offset_of!(Segment, p_filesz), 8)?)? <= length).then_some(())
        })
    };
    match number(0, 0, 4) == Some(u32::from_le_bytes(*b"\x7FELF").into()) {
        true => is_whole().ok_or("it is truncated".into()),
        false => Err("it is not a shared library".into()),
    }
}

/// Loads a file, with its symbols there for those that are loaded later.
fn open(path: &Path, flags: i32) -> Result<*mut c_void, String> {
    let path = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
    // SAFETY: the program has asked for the library. After a failure there is a message, which is copied at once.
    unsafe {
        let handle = libc::dlopen(path.as_ptr(), flags | libc::RTLD_LAZY | libc::RTLD_GLOBAL | libc::RTLD_NODELETE);
        let message = || libc::dlerror().as_ref().map(|it| CStr::from_ptr(it).to_string_lossy().into_owned());
        if handle.is_null() { Err(message().unwrap_or_default()) } else { Ok(handle) }
    }
}

/// The file that a library has been loaded from.
fn path_of(library: *const Library) -> PathBuf {
    // SAFETY: the loader fills in the record, whose name lasts as long as the library.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        let is_known = libc::dladdr(library.cast(), &mut found) != 0 && !found.dli_fname.is_null();
        if is_known { OsStr::from_bytes(CStr::from_ptr(found.dli_fname).to_bytes()).into() } else { PathBuf::new() }
    }
}

/// A host may load libraries apart from each other, and they must still come to share the first one's runtime.
#[unsafe(export_name = "tsir_library_announce")]
extern "C" fn announce(library: *const Library) {
    let _ = open(&path_of(library), libc::RTLD_NOLOAD);
}

impl Mapped {
    /// Loads a library by its file's name, for another library or else for the executable.
    pub fn find(name: &str, asker: Option<Self>) -> Result<Self, String> {
        let own = asker.and_then(|asker| open(&asker.path(), libc::RTLD_NOLOAD).ok());
        // SAFETY: a null name stands for the executable.
        let handles = own.into_iter().chain([unsafe { libc::dlopen(std::ptr::null(), libc::RTLD_LAZY) }]);
        let path = handles.flat_map(search_list).map(|folder| folder.join(name)).find(|path| path.is_file());
        let path = path.ok_or("it is not beside the program, nor in LD_LIBRARY_PATH")?;
        let handle = check_length(&path).and_then(|()| open(&path, 0))?;
        let symbol = CString::new(LIBRARY_SYMBOL).unwrap_or_default();
        // SAFETY: the handle is live, and a symbol of that name is a library's record.
        unsafe { Self::new(libc::dlsym(handle, symbol.as_ptr()).cast()) }
    }

    /// # Safety
    /// The pointer must be null, or to the record of a loaded library of any release.
    unsafe fn new(library: *const Library) -> Result<Self, String> {
        // SAFETY: the caller vouches for the first field.
        match unsafe { library.cast::<*const c_void>().as_ref() } {
            None => Err("tsirc did not build it".into()),
            Some(&runtime) if runtime == (&raw const crate::program::parts::LIBRARIES).cast() => Ok(Self(library)),
            Some(_) => Err("it and what loads it were built by different versions of tsirc; rebuild the older".into()),
        }
    }

    /// The library of a function that has called this runtime.
    pub fn of(export: &Export) -> Self {
        Self(export.library)
    }

    pub fn path(self) -> PathBuf {
        path_of(self.0)
    }

    pub fn program<'a>(self) -> &'a Program {
        // SAFETY: the record has this runtime's layout, and stays loaded.
        unsafe { &*(*self.0).program }
    }
}
