//! Stack traces: which of the program's functions are running, and where each has got to.
//!
//! Taking one only notes some numbers, since most errors are caught and never shown.

mod frames;
#[cfg(all(feature = "embedding", target_arch = "x86_64"))]
mod host_frames;

use std::fmt;
use std::ops::Range;

use self::frames::{Frame, Rules};
use crate::abi::data::{ExitFrame, FunctionInfo, Slice, Unit};
use crate::abi::places::{CallSite, CallTable, Place};
use crate::gc::StackBounds;
use crate::vm::object::Object;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// A trace is a record with five numbers for each frame: its unit, its function, its line, its column, and 1 if it is
/// an async function that is awaiting.
const SLOTS_PER_FRAME: usize = 5;

/// One frame of a trace.
pub struct Site {
    /// Such as `Series.sum` or `new Series`. It is empty for top-level code.
    pub name: String,
    /// The path from the entry file's folder.
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// Whether it is an async function that awaits the frame before it.
    pub is_waiting: bool,
}

/// A place in the table of the unit that has this number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    pub unit: usize,
    pub place: Place,
}

impl Site {
    /// The frame for a place, unless the source does not have that.
    pub fn at(Source { unit, place }: Source, units: &[&Unit]) -> Option<Self> {
        let table = &units[unit].calls;
        let function = table.functions.items().get(place.function as usize)?;
        let [name, file] = [function.name, function.file].map(|range| table.text(range).to_owned());
        Some(Self { name, file, line: place.line, column: place.column, is_waiting: false })
    }

    /// The frames of a trace.
    pub fn all_in(trace: Record, units: &[&Unit]) -> Vec<Self> {
        let site = |slots: &[std::cell::Cell<Value>; SLOTS_PER_FRAME]| {
            let [unit, function, line, column, waits] = slots.each_ref().map(|slot| slot.get().as_index().unwrap_or(0));
            let table = &units[unit as usize].calls;
            let function = &table.functions.items()[function as usize];
            let [name, file] = [function.name, function.file].map(|range| table.text(range).to_owned());
            Site { name, file, line, column, is_waiting: waits == 1 }
        };
        trace.slots().as_chunks().0.iter().map(site).collect()
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, file, line, column, is_waiting } = self;
        f.write_str(if *is_waiting { "async " } else { "" })?;
        if name.is_empty() { write!(f, "{file}:{line}:{column}") } else { write!(f, "{name} ({file}:{line}:{column})") }
    }
}

/// An async function that is waiting, as a stack trace needs it.
pub struct Awaiting {
    /// An address in its code.
    pub code: usize,
    pub identity: u64,
    /// The line and column of its `await`.
    pub place: (u32, u32),
}

/// What a context keeps in order to take traces.
#[derive(Default)]
pub struct Traces {
    /// For each deoptimisation that is under way, the inlined callers that wait for the generic copy which is running.
    pub waiting: Vec<&'static [ExitFrame]>,
    /// The addresses of each unit's code, in order, with the unit's number.
    code: Vec<(Range<usize>, usize)>,
    rules: Rules,
    /// The promise of the async function that the running job has resumed. That job keeps it alive.
    pub resumed: Option<Object>,
    /// Whether `Error.prepareStackTrace` is running.
    pub is_in_hook: bool,
}

impl CallTable {
    pub(crate) fn addresses(&self) -> Range<usize> {
        // SAFETY: the compiler always emits the header.
        self.code as usize..self.code as usize + unsafe { &*self.calls }.code_size as usize
    }

    /// The sites that a return address in this unit's code has.
    fn sites_at(&self, address: usize) -> &[CallSite] {
        // SAFETY: the compiler emits that many sites after the header.
        let all = unsafe { Slice { start: self.calls.add(1).cast_mut().cast(), length: (*self.calls).count as usize } };
        let all: &[CallSite] = all.items();
        let offset = address - self.code as usize;
        let earlier = &all[..all.partition_point(|site| (site.offset as usize) < offset)];
        earlier.chunk_by(|left, right| left.offset == right.offset).next_back().unwrap_or_default()
    }

    fn text(&self, [start, end]: [u32; 2]) -> &str {
        std::str::from_utf8(&self.text.items()[start as usize..end as usize]).unwrap_or_default()
    }
}

impl Traces {
    fn index(&mut self, units: &[&Unit]) {
        if self.code.len() != units.len() {
            self.code = units.iter().map(|unit| unit.calls.addresses()).zip(0..).collect();
            self.code.sort_unstable_by_key(|(addresses, _)| addresses.start);
        }
    }

    fn unit_at(&self, address: usize) -> Option<usize> {
        let earlier = self.code.partition_point(|(addresses, _)| addresses.start < address);
        self.code[..earlier].last().filter(|(addresses, _)| addresses.contains(&address)).map(|&(_, unit)| unit)
    }

    /// Shows each running function's unit and place, innermost first, until told to stop.
    fn visit_places(
        &mut self,
        units: &[&Unit],
        stack: &StackBounds,
        mut visit: impl FnMut(usize, &CallTable, Place) -> bool,
    ) {
        self.index(units);
        let mut next = Some(Frame::current());
        let mut exits = self.waiting.len();
        while let Some(frame) = next {
            let Some(unit) = self.unit_at(frame.address) else {
                next = self.rules.caller_of(frame, stack);
                continue;
            };
            let table = &units[unit].calls;
            let mut show = |place: Place| place == Place::HIDDEN || visit(unit, table, place);
            for site in table.sites_at(frame.address) {
                let goes_on = if site.place == Place::DEOPTIMIZING {
                    exits = exits.saturating_sub(1);
                    self.waiting.get(exits).is_none_or(|callers| callers.iter().all(|caller| show(caller.place)))
                } else {
                    show(site.place)
                };
                if !goes_on {
                    return;
                }
            }
            next = frame.caller(stack);
        }
    }

    /// The innermost place of the program's that is running.
    pub fn innermost(&mut self, units: &[&Unit], stack: &StackBounds) -> Option<Source> {
        let mut found = None;
        self.visit_places(units, stack, |unit, _, place| found.replace(Source { unit, place }).is_some());
        found
    }

    /// The number of the unit whose code has called the runtime.
    pub fn innermost_unit(&mut self, units: &[&Unit], stack: &StackBounds) -> Option<usize> {
        self.index(units);
        let mut frame = Frame::current();
        while self.unit_at(frame.address).is_none() {
            frame = self.rules.caller_of(frame, stack)?;
        }
        self.unit_at(frame.address)
    }

    /// The innermost frames, up to a limit, and after them the async functions that wait for those.
    ///
    /// Given a function `above`, it leaves out that function's latest call and all the frames inside that. The result is
    /// the contents of the record that [`Site::all_in`] reads.
    pub fn take(
        &mut self,
        units: &[&Unit],
        stack: &StackBounds,
        limit: usize,
        above: Option<&FunctionInfo>,
        awaiting: impl Iterator<Item = Awaiting>,
    ) -> Vec<Value> {
        let mut above = above.filter(|function| function.identity != 0);
        let mut slots = Vec::with_capacity(SLOTS_PER_FRAME * limit.min(16));
        if limit > 0 {
            self.visit_places(units, stack, |unit, table, Place { function, line, column }| {
                match above {
                    Some(_) => {
                        _ = above.take_if(|it| it.identity == table.functions.items()[function as usize].identity)
                    }
                    None => slots.extend([unit as u32, function, line, column, 0].map(Value::from)),
                }
                slots.len() / SLOTS_PER_FRAME < limit
            });
        }
        let waiting = above.is_none().then_some(awaiting).into_iter().flatten();
        let frames = waiting.filter_map(|Awaiting { code, identity, place: (line, column) }| {
            let unit = self.unit_at(code + 1).filter(|_| line > 0)?;
            let function = units[unit].calls.functions.items().iter().position(|it| it.identity == identity)?;
            Some([unit as u32, function as u32, line, column, 1].map(Value::from))
        });
        slots.extend(frames.take(limit - slots.len() / SLOTS_PER_FRAME).flatten());
        slots
    }
}
