//! Getting past the frames of a host, and of the runtime that is compiled into it, which have no frame pointers.
//!
//! The host's unwinding tables describe them. Reading those is slow, so what they say of each address is kept.

use std::ffi::c_void;

use gimli::{BaseAddresses, CfaRule, EhFrame, EhFrameOffset, NativeEndian, RegisterRule, UnwindSection};
use rustc_hash::FxHashMap;

use super::frames::Frame;
use crate::gc::StackBounds;
use crate::target::UNWINDING_REGISTERS;

unsafe extern "C" {
    /// Gives the description of the function that has an address, or null. It also writes three addresses.
    fn _Unwind_Find_FDE(address: *const c_void, bases: *mut [usize; 3]) -> *const u32;
}

/// How a function's frame is laid out at one of its calls.
#[derive(Clone, Copy)]
enum Rule {
    /// It has a frame pointer, or nothing says otherwise.
    Framed,
    /// It ends this many bytes above the stack pointer. The caller's frame pointer is at an offset from there, unless
    /// that is still in its register.
    Sized { size: isize, saved: Option<isize> },
    /// It has no caller.
    Outermost,
}

#[derive(Default)]
pub(super) struct Rules(FxHashMap<usize, Rule>);

impl Rules {
    #[inline]
    pub fn caller_of(&mut self, frame: Frame, stack: &StackBounds) -> Option<Frame> {
        let look_up = || rule_at(frame.address.wrapping_sub(1)).unwrap_or(Rule::Framed);
        match *self.0.entry(frame.address).or_insert_with(look_up) {
            Rule::Framed => frame.caller(stack),
            Rule::Sized { size, saved } => {
                let end = frame.stack_pointer.wrapping_add_signed(size);
                frame.caller_from(end, saved.map(|offset| end.wrapping_add_signed(offset)), stack)
            }
            Rule::Outermost => None,
        }
    }
}

/// The part of an `.eh_frame` section that describes an address, and where in that its function's own entry starts.
fn description_of<'a>(address: usize) -> Option<(&'a [u8], usize)> {
    // SAFETY: any address may be asked about. An entry starts with its length, and then says how far back from there
    // the entry is that it builds on. Both stay loaded while the function is running.
    unsafe {
        let entry = _Unwind_Find_FDE(address as *const c_void, &mut [0; 3]);
        (!entry.is_null()).then(|| {
            let length = 4 + entry.read_unaligned() as usize;
            let start = entry.add(1).read_unaligned() as usize - 4;
            (std::slice::from_raw_parts(entry.cast::<u8>().sub(start), start + length), start)
        })
    }
}

#[cold]
fn rule_at(address: usize) -> Option<Rule> {
    let registers = UNWINDING_REGISTERS?;
    let (bytes, start) = description_of(address)?;
    let section = EhFrame::new(bytes, NativeEndian);
    let bases = BaseAddresses::default().set_eh_frame(bytes.as_ptr() as u64);
    let entry = section.fde_from_offset(&bases, EhFrameOffset(start), EhFrame::cie_from_offset).ok()?;
    let mut scratch = gimli::UnwindContext::new();
    let row = entry.unwind_info_for_address(&section, &bases, &mut scratch, address as u64).ok()?;
    let saved = if let Some(RegisterRule::Offset(offset)) = row.register(registers.frame_pointer) {
        Some(offset as isize)
    } else {
        None
    };
    Some(match *row.cfa() {
        _ if row.register(registers.return_address) == Some(RegisterRule::Undefined) => Rule::Outermost,
        CfaRule::RegisterAndOffset { register, offset } if register == registers.stack_pointer => {
            Rule::Sized { size: offset as isize, saved }
        }
        _ => Rule::Framed,
    })
}
