//! Interning: the one string of each text that serves as a key.

use std::cell::Cell;

use hashbrown::HashTable;

use super::{Str, Units};
use crate::abi::layout::kind;
use crate::gc::{Tracer, trace_fields};
use crate::vm::context::Context;
use crate::vm::value::Value;

/// The interned strings. The table is weak, except that it keeps the strings of single units alive.
pub struct StringTable {
    interned: HashTable<Str>,
    /// Those interned since the last collection: the only ones that a minor one can free.
    recent: Vec<Str>,
    /// The string of each Latin-1 unit, or zero bits until it is made.
    pub unit_strings: Box<[Cell<Value>; 256]>,
}

trace_fields!(unsafe StringTable: unit_strings);

// SAFETY: it traces each item.
unsafe impl crate::gc::Trace for Box<[Cell<Value>; 256]> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(self.as_slice());
    }
}

/// Widens a hash to 64 bits. `hashbrown` picks a bucket by the low bits and a tag by the high ones, so both must vary.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl StringTable {
    pub fn new() -> Self {
        let unit_strings = Box::new([const { Cell::new(Value::number(0.0)) }; 256]);
        Self { interned: HashTable::with_capacity(512), recent: Vec::new(), unit_strings }
    }

    fn find(&self, units: Units, hash: u32) -> Option<Str> {
        self.interned.find(spread(hash), |string| string.hash.get() == hash && string.flat_units() == units).copied()
    }

    fn add(&mut self, string: Str, hash: u32) -> Str {
        string.hash.set(hash);
        string.header.set_kind(string.header.kind() | kind::STRING_INTERNED);
        self.interned.insert_unique(spread(hash), string, |string| spread(string.hash.get()));
        self.recent.push(string);
        string
    }

    pub fn forget_dead(&mut self, tracer: &Tracer, full: bool) {
        for dead in self.recent.drain(..).filter(|&string| !tracer.is_alive(string)) {
            if let Ok(entry) = self.interned.find_entry(spread(dead.hash.get()), |&string| string == dead) {
                entry.remove();
            }
        }
        if full {
            self.interned.retain(|string| tracer.is_alive(*string));
        }
    }
}

impl Context {
    #[inline]
    pub fn intern(&mut self, string: Str) -> Str {
        if string.is_interned() { string } else { string.twin().unwrap_or_else(|| self.intern_anew(string)) }
    }

    fn intern_anew(&mut self, string: Str) -> Str {
        let hash = string.hash(self);
        let twin = self.strings.find(string.flat_units(), hash).inspect(|&twin| string.set_twin(self, twin));
        twin.unwrap_or_else(|| self.strings.add(string, hash))
    }

    pub fn intern_units(&mut self, units: Units) -> Str {
        let hash = units.hash();
        self.strings.find(units, hash).unwrap_or_else(|| {
            let string = Str::from_units(self, units);
            self.strings.add(string, hash)
        })
    }

    #[inline(never)]
    pub fn intern_text(&mut self, text: &str) -> Str {
        if text.is_ascii() {
            return self.intern_units(Units::Latin1(text.as_bytes()));
        }
        let string = Str::new(self, text);
        self.intern(string)
    }

    /// The string of one code unit.
    #[inline]
    pub fn unit_string(&mut self, unit: u16) -> Str {
        let Some(known) = self.strings.unit_strings.get(usize::from(unit)) else {
            return Str::from_units(self, Units::Wide(&[unit]));
        };
        known.get().as_string().unwrap_or_else(|| {
            let string = self.intern_units(Units::Wide(&[unit]));
            self.strings.unit_strings[usize::from(unit)].set(string.into());
            string
        })
    }
}
