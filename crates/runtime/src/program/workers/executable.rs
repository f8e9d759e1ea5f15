//! Another instance of the running executable.
//!
//! The program calls the runtime at a fixed distance too, so the whole file is mapped again, and the worker runs in that copy
//! alone. Only the data takes memory. What the system's loader has bound in the original is bound in the same way.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, PoisonError};

use libc::{Elf64_Phdr as Segment, Elf64_Rela as Relocation};

use super::Job;
use crate::abi::data::Program;
use crate::target::RELATIVE_RELOCATION;

/// The tags in the dynamic section that give the address and the size of a table of relocations.
const TABLES: [(u64, u64); 2] = [(7, 8), (23, 2)];
/// That of a table in the packed form.
const PACKED_TABLE: u64 = 36;

/// Where the copies are that no worker is using. None is ever unmapped, since other threads may hold a pointer to its code.
static IDLE: Mutex<Vec<usize>> = Mutex::new(Vec::new());

unsafe extern "C" {
    /// The start of whichever copy reads it. The linker defines it.
    #[link_name = "__ehdr_start"]
    static ELF_HEADER: u8;
}

/// The executable as the system has loaded it.
struct Original {
    base: usize,
    segments: &'static [Segment],
}

fn not_supported() -> io::Error {
    io::Error::other(
        "a `Worker` is not supported in an executable that is not position-independent, or has packed relocations",
    )
}

impl Original {
    fn find() -> io::Result<Self> {
        // SAFETY: the system leaves so many headers at that address for as long as the process runs.
        let segments: &[Segment] = unsafe {
            std::slice::from_raw_parts(libc::getauxval(libc::AT_PHDR) as _, libc::getauxval(libc::AT_PHNUM) as usize)
        };
        let headers = segments.iter().find(|it| it.p_type == libc::PT_PHDR).ok_or_else(not_supported)?;
        let base = segments.as_ptr().addr() - headers.p_vaddr as usize;
        if base == 0 { Err(not_supported()) } else { Ok(Self { base, segments }) }
    }

    fn loaded(&self) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(|it| it.p_type == libc::PT_LOAD)
    }

    /// # Safety
    /// There must be items of the type at that address in the file, and nothing may change them.
    unsafe fn items<T>(&self, address: usize, size: u64) -> &[T] {
        // SAFETY: the caller vouches for them.
        unsafe { std::slice::from_raw_parts((self.base + address) as _, size as usize / size_of::<T>()) }
    }

    fn relocations(&self) -> io::Result<impl Iterator<Item = &Relocation>> {
        let dynamic = self.segments.iter().find(|it| it.p_type == libc::PT_DYNAMIC).ok_or_else(not_supported)?;
        // SAFETY: the section is pairs of a tag and a value.
        let entries: &[[u64; 2]] = unsafe { self.items(dynamic.p_vaddr as usize, dynamic.p_memsz) };
        let find = |tag| entries.iter().find(|entry| entry[0] == tag).map(|entry| entry[1]);
        if find(PACKED_TABLE).is_some() {
            return Err(not_supported());
        }
        // The loader has added the base to these addresses.
        let tables =
            TABLES.map(|(address, size)| Some(((find(address)? as usize).checked_sub(self.base)?, find(size)?)));
        // SAFETY: the section says that the tables are there.
        Ok(tables.into_iter().flatten().flat_map(|(address, size)| unsafe { self.items(address, size) }))
    }

    /// Maps the code and the constants, and leaves zeros for the data.
    fn map_again(&self, file: &File) -> io::Result<usize> {
        let map = |address: usize, size: usize, protection, flags, offset: u64| {
            let flags = flags | libc::MAP_PRIVATE;
            // SAFETY: it replaces nothing but a part of the range that the first call has reserved.
            match unsafe { libc::mmap(address as _, size, protection, flags, file.as_raw_fd(), offset as i64) } {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                start => Ok(start.addr()),
            }
        };
        let size = self.loaded().map(|it| it.p_vaddr + it.p_memsz).max().unwrap_or(0);
        let base = map(0, size as usize, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_ANONYMOUS, 0)?;
        for segment in self.loaded().filter(|it| it.p_flags & libc::PF_W == 0) {
            let lead = segment.p_vaddr % rustix::param::page_size() as u64;
            let protection = libc::PROT_READ | if segment.p_flags & libc::PF_X == 0 { 0 } else { libc::PROT_EXEC };
            let start = base + (segment.p_vaddr - lead) as usize;
            map(start, (lead + segment.p_filesz) as usize, protection, libc::MAP_FIXED, segment.p_offset - lead)?;
        }
        Ok(base)
    }

    /// Gives a copy its data as that is when a process starts. A constant is written only with its final value, since a thread may
    /// be reading it for the copy's last worker.
    fn renew(&self, file: &File, base: usize) -> io::Result<()> {
        for segment in self.loaded().filter(|it| it.p_flags & libc::PF_W != 0) {
            let mut data = vec![0u8; segment.p_memsz as usize];
            file.read_exact_at(&mut data[..segment.p_filesz as usize], segment.p_offset)?;
            for relocation in self.relocations()? {
                let place = relocation.r_offset.checked_sub(segment.p_vaddr).and_then(|it| data.get_mut(it as usize..));
                let Some(word) = place.and_then(|rest| rest.first_chunk_mut()) else { continue };
                *word = match relocation.r_info as u32 {
                    RELATIVE_RELOCATION => base.wrapping_add(relocation.r_addend as usize).to_ne_bytes(),
                    // SAFETY: the loader has bound this word, and it does not change afterwards.
                    _ => unsafe { self.items(relocation.r_offset as usize, 8)[0] },
                };
            }
            // SAFETY: the segment's place in the copy is writable, and no worker runs there.
            unsafe {
                ((base + segment.p_vaddr as usize) as *mut u8).copy_from_nonoverlapping(data.as_ptr(), data.len())
            };
        }
        Ok(())
    }
}

pub(super) struct Copy {
    base: usize,
    /// The addresses of its program and of its [`Job::run`].
    program: usize,
    run: usize,
    idle: &'static Mutex<Vec<usize>>,
}

impl Copy {
    /// It takes the original's program. The caller may be in any copy.
    pub fn new(program: &Program) -> io::Result<Self> {
        let original = Original::find()?;
        let program = std::ptr::from_ref(program).addr() - original.base;
        let own_base = (&raw const ELF_HEADER).addr();
        // SAFETY: the original has the same variable at the same distance from its start.
        let idle: &Mutex<Vec<usize>> = unsafe { &*((original.base + (&raw const IDLE).addr() - own_base) as *const _) };
        let file = File::open("/proc/self/exe")?;
        let unused = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let base = unused.map_or_else(|| original.map_again(&file), Ok)?;
        let run = base + Job::run as *const () as usize - own_base;
        let copy = Self { base, program: base + program, run, idle };
        original.renew(&file, base).and(Ok(copy))
    }

    pub fn run(self, job: Job) -> i32 {
        // SAFETY: this is the copy's own `Job::run`, and its program has fresh data.
        unsafe { std::mem::transmute::<usize, unsafe fn(Job, *const Program) -> i32>(self.run)(job, self.program as _) }
    }
}

impl Drop for Copy {
    fn drop(&mut self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(self.base);
    }
}
