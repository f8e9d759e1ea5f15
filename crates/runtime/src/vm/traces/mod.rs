//! Stack traces: which of the program's functions are running, and where each has got to.
//!
//! Taking one only notes some numbers, since most errors are caught and never shown.

mod frames;
#[cfg(feature = "embedding")]
mod host_frames;

use std::cell::Cell;
use std::fmt;
use std::iter::successors;
use std::ops::Range;

use self::frames::{Frame, Rules};
use crate::abi::data::{FunctionInfo, Slice, Unit};
use crate::abi::exits::ExitFrames;
use crate::abi::places::{CallSite, CallTable, Place};
use crate::gc::StackBounds;
use crate::vm::interpreted::{Activation, SourceMap};
use crate::vm::object::Object;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// A trace is a record with five slots for each frame. For machine code the first two are the numbers of its unit and its
/// function, and for bytecode, which may be freed, they are its name and its file. Then come its line, its column, and 1 if
/// it is an async function that is awaiting.
const SLOTS_PER_FRAME: usize = 5;

/// One frame of a trace.
#[derive(PartialEq, Eq, Hash)]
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

/// A frame as it is found, before anything is spelled out.
#[derive(Clone, Copy)]
struct Found {
    /// The first two of its slots.
    function: [Value; 2],
    identity: u64,
    place: (u32, u32),
}

impl Found {
    /// That of a place in a unit's table, unless the source does not have that.
    fn in_unit(units: &[&Unit], unit: usize, Place { function, line, column }: Place) -> Option<Self> {
        let identity = units[unit].calls.functions.items().get(function as usize)?.identity;
        Some(Self { function: [unit.into(), function.into()], identity, place: (line, column) })
    }

    fn in_bytecode(map: &SourceMap, place: (u32, u32)) -> Self {
        Self { function: [map.name, map.file], identity: map.identity, place }
    }

    fn slots(self, is_waiting: bool) -> [Value; SLOTS_PER_FRAME] {
        let Self { function: [first, second], place: (line, column), .. } = self;
        [first, second, line.into(), column.into(), u32::from(is_waiting).into()]
    }
}

impl Site {
    fn of(slots: [Value; SLOTS_PER_FRAME], units: &[&Unit]) -> Self {
        let [unit, function, line, column, waits] = slots.map(|slot| slot.as_index().unwrap_or(0));
        let [name, file] = match slots[0].as_string().zip(slots[1].as_string()) {
            Some((name, file)) => [name, file].map(|text| text.flat_units().to_string()),
            None => {
                let table = &units[unit as usize].calls;
                let function = &table.functions.items()[function as usize];
                [function.name, function.file].map(|range| table.text(range).to_owned())
            }
        };
        Self { name, file, line, column, is_waiting: waits == 1 }
    }

    /// The frame for a place in the table of the unit that has this number, unless the source does not have that.
    pub fn at(unit: usize, place: Place, units: &[&Unit]) -> Option<Self> {
        Found::in_unit(units, unit, place).map(|found| Self::of(found.slots(false), units))
    }

    /// The frames of a trace.
    pub fn all_in(trace: Record, units: &[&Unit]) -> Vec<Self> {
        trace.slots().as_chunks().0.iter().map(|slots| Self::of(slots.each_ref().map(Cell::get), units)).collect()
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, file, line, column, is_waiting } = self;
        let file = file.strip_prefix(crate::abi::text::NO_PATH).unwrap_or(file);
        f.write_str(if *is_waiting { "async " } else { "" })?;
        if name.is_empty() { write!(f, "{file}:{line}:{column}") } else { write!(f, "{name} ({file}:{line}:{column})") }
    }
}

/// An async function that is waiting, as a stack trace needs it.
pub struct Awaiting {
    pub resumer: &'static FunctionInfo,
    /// The line and column of its `await`.
    pub place: (u32, u32),
}

/// What a context keeps in order to take traces.
#[derive(Default)]
pub struct Traces {
    /// For each deoptimisation that is under way, the inlined callers that wait for the generic copy which is running.
    pub waiting: Vec<ExitFrames<'static>>,
    /// The innermost [`Activation`], or null.
    pub interpreting: *const (),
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

    /// Shows each running function, innermost first, until told to stop.
    fn visit_frames(&mut self, units: &[&Unit], stack: &StackBounds, mut visit: impl FnMut(Found) -> bool) {
        self.index(units);
        // SAFETY: an activation is listed only while it is on the stack.
        let activation = |address: *const Activation<'static>| unsafe { address.as_ref() };
        let mut activations = successors(activation(self.interpreting.cast()), |it| activation(it.outer)).peekable();
        // Shows the activations that are deeper in the stack than an address, and says whether to go on.
        let mut show_bytecode = |end: usize, visit: &mut dyn FnMut(Found) -> bool| {
            let mut deeper = std::iter::from_fn(|| activations.next_if(|&it| std::ptr::from_ref(it).addr() < end));
            deeper.all(|it| it.place().is_none_or(|place| visit(Found::in_bytecode(it.map, place))))
        };
        let mut next = (!units.is_empty()).then(Frame::current);
        let mut exits = self.waiting.len();
        while let Some(frame) = next {
            if !show_bytecode(frame.stack_pointer, &mut visit) {
                return;
            }
            let Some(unit) = self.unit_at(frame.address) else {
                next = self.rules.caller_of(frame, stack);
                continue;
            };
            let mut show = |place: Place| Found::in_unit(units, unit, place).is_none_or(&mut visit);
            for site in units[unit].calls.sites_at(frame.address) {
                let goes_on = if site.place == Place::DEOPTIMIZING {
                    exits = exits.saturating_sub(1);
                    self.waiting.get(exits).copied().is_none_or(|mut callers| callers.all(|caller| show(caller.place)))
                } else {
                    show(site.place)
                };
                if !goes_on {
                    return;
                }
            }
            next = frame.caller(stack);
        }
        show_bytecode(usize::MAX, &mut visit);
    }

    /// The innermost place of the program's that is running.
    pub fn innermost(&mut self, units: &[&Unit], stack: &StackBounds) -> Option<Site> {
        let mut innermost = None;
        self.visit_frames(units, stack, |found| innermost.replace(found).is_some());
        innermost.map(|found| Site::of(found.slots(false), units))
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
            self.visit_frames(units, stack, |found| {
                match above {
                    Some(_) => _ = above.take_if(|it| it.identity == found.identity),
                    None => slots.extend(found.slots(false)),
                }
                slots.len() / SLOTS_PER_FRAME < limit
            });
        }
        let waiting = above.is_none().then_some(awaiting).into_iter().flatten().filter(|it| it.place.0 > 0);
        let frames = waiting.filter_map(|it| Some(self.find_awaiting(units, &it)?.slots(true)));
        slots.extend(frames.take(limit - slots.len() / SLOTS_PER_FRAME).flatten());
        slots
    }

    fn find_awaiting(&self, units: &[&Unit], &Awaiting { resumer, place }: &Awaiting) -> Option<Found> {
        if let Some(map) = resumer.source_map() {
            return Some(Found::in_bytecode(map, place));
        }
        let unit = self.unit_at(resumer.entry.get() as usize + 1)?;
        let function = units[unit].calls.functions.items().iter().position(|it| it.identity == resumer.identity)?;
        Found::in_unit(units, unit, Place { function: function as u32, line: place.0, column: place.1 })
    }
}
