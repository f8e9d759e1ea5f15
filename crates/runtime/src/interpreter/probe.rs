//! A *probe* notes what one op meets. Bytecode that *observes* has one for each op that could be specialised.
//!
//! It counts every run of its op, but after the first thousand it looks at only one in about thirty. What that misses is so rare that
//! a guard may fail for it.

use std::cell::{Cell, RefCell};

use super::recorder::Recorder;
use crate::abi::bits::{TAG_BIGINT, TAG_OBJECT, TAG_SHIFT, TAG_STRING};
use crate::abi::feedback::{MOST_OPERANDS, Observation, Outcome, Role, SoleLayout, ValueKinds};
use crate::abi::layout::{ElementType, kind, object, shape};
use crate::vm::context::Context;
use crate::vm::interpreted::ScriptFunction;
use crate::vm::key::Key;
use crate::vm::object::{Content, Flags, Found, Object};
use crate::vm::ops::slots_asked_by;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// An op that goes more ways than this has the others counted together.
const MOST_OUTCOMES: usize = 6;
/// The slots that a shape's table of keys reaches.
const KEYED_SLOTS: u32 = (shape::KEYED_BYTES - object::SLOTS) / 8;
/// How many runs of an op are all looked at.
const EXACT_RUNS: u64 = 1024;
/// After those, fewer runs than this are skipped at a time. The number varies, so that no loop's period hides any.
const MOST_SKIPPED: u64 = 64;

/// The recorder's script holds these functions for as long as the recorder.
type Seen = Outcome<*const ScriptFunction>;

#[derive(Clone, Copy, PartialEq)]
enum Layouts {
    None,
    Sole { number: u32, length: u32 },
    Many,
}

pub(super) struct Probe {
    role: Role,
    /// For a property its name, and for an allocation a record with the latest sample. The script keeps it alive.
    subject: Value,
    count: Cell<u64>,
    /// The count at which it has last looked, and that at which it next does.
    looked_at: Cell<u64>,
    due: Cell<u64>,
    /// How many runs the latest look stands for.
    weight: Cell<u64>,
    operands: [Cell<ValueKinds>; MOST_OPERANDS],
    result: Cell<ValueKinds>,
    /// For a branch, how much of the count is for a truthy condition.
    truthy: Cell<u64>,
    outcomes: RefCell<Vec<(Seen, u64)>>,
    /// The latest signature, and the position of its outcome.
    latest: Cell<(u64, usize)>,
    switches: Cell<u64>,
    layouts: Cell<Layouts>,
}

#[inline]
fn kind_of(value: Value) -> ValueKinds {
    if let Some(number) = value.as_number() {
        return if f64::from(number as i32).to_bits() == value.bits() {
            ValueKinds::INTEGER
        } else {
            ValueKinds::FLOAT
        };
    }
    match value.bits() >> TAG_SHIFT {
        TAG_OBJECT => match value.as_object().map_or(0, Object::kind) {
            kind::OBJECT => ValueKinds::ORDINARY,
            kind::FUNCTION => ValueKinds::FUNCTION,
            kind::NUMBER_ARRAY => ValueKinds::NUMBER_ARRAY,
            kind::VALUE_ARRAY => ValueKinds::VALUE_ARRAY,
            kind::FROZEN_ARRAY => ValueKinds::FROZEN_ARRAY,
            kind::MAP => ValueKinds::MAP,
            kind::SET => ValueKinds::SET,
            typed @ kind::TYPED_ARRAY..kind::TYPED_ARRAY_END => {
                ValueKinds::typed_array(ElementType::ALL[usize::from(typed - kind::TYPED_ARRAY)])
            }
            _ => ValueKinds::OTHER_OBJECT,
        },
        TAG_STRING => ValueKinds::STRING,
        TAG_BIGINT => ValueKinds::BIGINT,
        _ if value.is_nullish() => ValueKinds::NULLISH,
        _ if value == Value::TRUE || value == Value::FALSE => ValueKinds::BOOLEAN,
        _ if value.is_empty() => ValueKinds::EMPTY,
        _ => ValueKinds::OTHER_PRIMITIVE,
    }
}

impl Probe {
    pub fn new(role: Role, subject: Value) -> Self {
        Self {
            role,
            subject,
            count: Cell::new(0),
            looked_at: Cell::new(0),
            due: Cell::new(0),
            weight: Cell::new(0),
            operands: Default::default(),
            result: Cell::default(),
            truthy: Cell::new(0),
            outcomes: RefCell::default(),
            latest: Cell::new((0, 0)),
            switches: Cell::new(0),
            layouts: Cell::new(Layouts::None),
        }
    }

    #[inline(always)]
    pub fn count_branch(&self, is_truthy: bool) {
        self.count.update(|count| count + 1);
        self.truthy.update(|count| count + u64::from(is_truthy));
    }

    /// Counts a run of the op, and says whether that is to be [observed](Self::observe).
    #[inline(always)]
    pub fn count_run(&self) -> bool {
        self.count.update(|count| count + 1);
        self.count.get() >= self.due.get()
    }

    #[inline(always)]
    pub fn note_result(&self, result: Value) {
        // A recursive call may have moved on from the run that was looked at, and then a later result is noted in its place.
        if self.looked_at.get() == self.count.get() {
            self.add_result(result);
        }
    }

    #[inline(never)]
    fn add_result(&self, result: Value) {
        self.result.update(|kinds| kinds | kind_of(result));
    }

    /// Looks at a run that is about to happen. An operand that the op lacks is `undefined`, and is not among the first `count`.
    #[inline]
    pub fn observe(&self, cx: &mut Context, recorder: &Recorder, operands: [Value; MOST_OPERANDS], count: usize) {
        let run = self.count.get();
        self.weight.set(run - self.looked_at.replace(run));
        if run >= EXACT_RUNS {
            self.due.set(run + (run.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % MOST_SKIPPED);
        }
        for (kinds, &operand) in self.operands.iter().zip(&operands).take(count) {
            kinds.update(|kinds| kinds | kind_of(operand));
        }
        let [first, second, third, _] = operands;
        match self.role {
            Role::Load | Role::Store => self.observe_property(cx, recorder, first),
            Role::ElementLoad => self.observe_index(cx, first, second, 0),
            Role::ElementStore => self.observe_index(cx, first, second, first.as_array().is_some().into()),
            Role::Call => {
                self.add(recorder.function_of(first).map_or(Outcome::Other, Outcome::Function));
                // That is what `charAt` and `charCodeAt` take.
                if second.as_string().is_some() {
                    self.observe_index(cx, second, third, 0);
                }
            }
            Role::Allocation => self.replace_sample(cx, first),
            Role::Entry | Role::Branch | Role::Operator | Role::Iterate => {}
        }
    }

    /// Counts an outcome, and gives its position.
    fn add(&self, outcome: Seen) -> usize {
        let mut outcomes = self.outcomes.borrow_mut();
        let find = |outcomes: &[(Seen, u64)], wanted: &Seen| outcomes.iter().position(|(known, _)| known == wanted);
        let position = find(&outcomes, &outcome).unwrap_or_else(|| {
            let outcome = if outcomes.len() < MOST_OUTCOMES { outcome } else { self.blurred(outcome) };
            find(&outcomes, &outcome).unwrap_or_else(|| {
                outcomes.push((outcome, 0));
                outcomes.len() - 1
            })
        });
        outcomes[position].1 += self.weight.get();
        position
    }

    /// What an outcome has in common with its like.
    fn blurred(&self, outcome: Seen) -> Seen {
        match outcome {
            Outcome::Function(_) if self.role == Role::Load => Outcome::Inherited,
            Outcome::Function(_) | Outcome::Getter(_) | Outcome::Room { .. } => Outcome::Other,
            Outcome::Slot(_) | Outcome::Overflow(_) => Outcome::Data,
            other => other,
        }
    }

    /// `slack` is how many indexes past the last are in range too.
    fn observe_index(&self, cx: &Context, indexed: Value, key: Value, slack: u32) {
        if let Some((index, length)) = key.as_number().zip(indexed.known_length(cx))
            && !(0.0..f64::from(length) + f64::from(slack)).contains(&index)
        {
            self.add(Outcome::OutOfRange);
        }
    }

    #[inline]
    fn observe_property(&self, cx: &mut Context, recorder: &Recorder, receiver: Value) {
        let Some(object) = receiver.as_object() else {
            self.layouts.set(Layouts::Many);
            self.add(Outcome::Other);
            return;
        };
        let signature = object.header().signature();
        let (latest, position) = self.latest.get();
        // A dictionary keeps its shape when its keys change.
        if signature == latest && !object.shape().is_dictionary() {
            self.outcomes.borrow_mut()[position].1 += self.weight.get();
            return;
        }
        self.switches.update(|switches| switches + self.weight.get() * u64::from(latest != 0 && signature != latest));
        let outcome = self.look_up(cx, recorder, object).unwrap_or(Outcome::Other);
        self.latest.set((signature, self.add(outcome)));
        self.note_layout(recorder, object);
    }

    fn look_up(&self, cx: &mut Context, recorder: &Recorder, object: Object) -> Option<Seen> {
        let found = object.lookup_name(cx, Key::from_canonical(self.subject))?;
        let shape = object.shape();
        let own = |slot| match slot {
            _ if slot >= shape.capacity => Outcome::Overflow(slot),
            ..KEYED_SLOTS if !shape.is_prototype() => Outcome::Slot(slot),
            _ => Outcome::Data,
        };
        if self.role == Role::Store {
            let is_plain = matches!(object.kind(), kind::OBJECT | kind::FUNCTION) && !shape.is_dictionary();
            return match found {
                _ if !is_plain => None,
                Found::Own { slot, flags } => flags.has(Flags::WRITABLE).then(|| own(slot)),
                _ => (found.allows_adding() && object.ordinary_is_extensible()).then_some(Outcome::Added),
            };
        }
        Some(match (found, found.property(object).map(|property| property.content)) {
            (_, None) => Outcome::Inherited,
            (Found::Own { slot, .. }, Some(Content::Data(_))) => own(slot),
            (_, Some(Content::Data(value))) if value.as_function().is_some() => {
                recorder.function_of(value).map_or(Outcome::Inherited, Outcome::Function)
            }
            (_, Some(Content::Data(_))) => Outcome::Data,
            (_, Some(Content::Accessor { get, .. })) => Outcome::Getter(recorder.function_of(get)?),
        })
    }

    fn note_layout(&self, recorder: &Recorder, object: Object) {
        let before = self.layouts.get();
        let shape = object.shape();
        let is_candidate = before != Layouts::Many && object.kind() == kind::OBJECT && !shape.is_dictionary();
        let number = is_candidate.then(|| recorder.number_of_layout(shape)).flatten();
        let own = number.map(|number| Layouts::Sole { number, length: shape.len() as u32 });
        self.layouts.set(own.filter(|&own| before == Layouts::None || before == own).unwrap_or(Layouts::Many));
    }

    /// Notes how large the latest sample has grown, and keeps another.
    fn replace_sample(&self, cx: &mut Context, next: Value) {
        let Some(holder) = self.subject.as_record() else { return };
        if let Some(shape) = holder.get(0).as_object().map(Object::shape).filter(|shape| !shape.is_dictionary()) {
            let constructor = shape.prototype().and_then(|prototype| prototype.peek(cx, cx.names.constructor));
            self.note_room(slots_asked_by(constructor.unwrap_or_default()), shape.capacity.max(shape.len() as u32));
        }
        Record::set(holder, cx, 0, next);
    }

    fn note_room(&self, asked: u32, needed: u32) {
        for (outcome, _) in self.outcomes.borrow_mut().iter_mut() {
            if let Outcome::Room { asked: own, needed: most } = outcome
                && *own == asked
            {
                *most = needed.max(*most);
                return;
            }
        }
        self.add(Outcome::Room { asked, needed });
    }

    /// What it has noted, unless its op has never run.
    pub fn observation(&self, cx: &mut Context, site: u32) -> Option<Observation> {
        let count = Some(self.count.get()).filter(|&count| count > 0)?;
        self.replace_sample(cx, Value::UNDEFINED);
        // SAFETY: the script holds each of its functions for as long as its recorder.
        let symbol = |&function: &*const ScriptFunction| unsafe { &*function }.symbol.to_string();
        let mut outcomes = Vec::from_iter(self.outcomes.borrow().iter().map(|(it, count)| (it.map(symbol), *count)));
        if self.role == Role::Branch {
            let ways = [(Outcome::Truthy, self.truthy.get()), (Outcome::Falsy, count - self.truthy.get())];
            outcomes.extend(ways.into_iter().filter(|&(_, count)| count > 0));
        }
        let layout = match (self.layouts.get(), self.subject.as_string()) {
            (Layouts::Sole { number, length }, Some(key)) => Some(SoleLayout { number, length, key: key.text(cx) }),
            _ => None,
        };
        Some(Observation {
            site,
            role: self.role,
            count,
            operands: self.operands.each_ref().map(Cell::get),
            result: self.result.get(),
            outcomes,
            switches: self.switches.get(),
            layout,
        })
    }
}
