//! The registers of a match, and the record of how to go back.

use std::cell::RefCell;

use crate::Limits;
use crate::error::Overflow;
use crate::program::{Address, Register};

/// What a register of a group holds until the group is reached.
pub const UNSET: u32 = u32::MAX;

/// A longer stack is given back to the system after the match.
const MOST_ENTRIES_KEPT: usize = 1 << 16;

/// One thing to do in going back. All but the first are ways that are left to try.
#[derive(Clone, Copy)]
pub enum Entry {
    Restore {
        register: Register,
        value: u32,
    },
    Resume {
        address: Address,
        position: u32,
    },
    /// Tries these of the program's `cases`.
    Cases {
        next: u32,
        end: u32,
        position: u32,
    },
    /// Makes the greedy run at an address shorter, but not so that it ends before `shortest`.
    Shorten {
        run: Address,
        position: u32,
        shortest: u32,
    },
    /// Makes the lazy run at an address longer, by no more characters than `room`.
    Lengthen {
        run: Address,
        position: u32,
        room: u32,
    },
}

pub struct Trail {
    pub registers: Vec<u32>,
    entries: Vec<Entry>,
    /// How many bytes the entries may grow to.
    budget: usize,
}

thread_local! {
    /// Most matches are short, and allocating for each would take longer than they do.
    static SHARED: RefCell<Trail> = const { RefCell::new(Trail { registers: Vec::new(), entries: Vec::new(), budget: 0 }) };
}

impl Trail {
    /// Lends a search the thread's trail, with no entries and with all its registers unset.
    #[inline(always)]
    pub fn lend<R>(registers: u32, budget: usize, search: impl FnOnce(&mut Self) -> R) -> R {
        SHARED.with_borrow_mut(|trail| {
            trail.budget = budget;
            trail.entries.clear();
            trail.registers.clear();
            trail.registers.resize(registers as usize, UNSET);
            let result = search(trail);
            if trail.entries.capacity() > MOST_ENTRIES_KEPT {
                trail.entries = Vec::new();
            }
            result
        })
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> u32 {
        self.registers[register as usize]
    }

    /// Sets a register until the match goes back past this point.
    #[inline(always)]
    pub fn set(&mut self, register: Register, value: u32) -> Result<(), Overflow> {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.push(Entry::Restore { register, value })
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Result<(), Overflow> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        self.entries.push(entry);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Overflow> {
        if 2 * size_of_val(&self.entries[..]) > self.budget.min(Limits::MOST_BYTES) {
            return Err(Overflow);
        }
        self.entries.try_reserve(1).map_err(|_| Overflow)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        self.entries.pop()
    }

    /// Starts a lookaround. It ends before anything can start it again, so its register needs no restoring.
    #[inline]
    pub fn enter(&mut self, height: Register, on_failure: Address, position: u32) -> Result<(), Overflow> {
        self.registers[height as usize] = self.entries.len() as u32;
        self.push(Entry::Resume { address: on_failure, position })
    }

    /// Ends a lookaround, and gives the position at which it started. The ways that it has left are dropped, but what
    /// it has captured stays until the match goes further back.
    pub fn leave(&mut self, height: Register) -> usize {
        let height = self.get(height) as usize;
        let Entry::Resume { position, .. } = self.entries[height] else { unreachable!("`enter` has put it there") };
        self.entries.extract_if(height.., |entry| !matches!(entry, Entry::Restore { .. })).for_each(drop);
        position as usize
    }
}
