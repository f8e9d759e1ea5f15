//! The loop that runs instructions.

use std::cell::Cell;
use std::hint::{black_box, cold_path};

use super::frame::{Frame, Pc};
use super::prepared::Prepared;
use super::probe::Probe;
use super::script::Script;
use super::tiering;
use crate::abi::bits::{PAYLOAD_MASK, REENTER};
use crate::abi::bytecode::{Instruction, Operand};
use crate::abi::data::PropertyCache;
use crate::exports::{self, Values};
use crate::semantics::Arithmetic;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::interpreted::Activation;
use crate::vm::record::Record;
use crate::vm::value::Value;

/// Runs a function from an instruction on, until it returns. `reentry` is a generic copy's, and otherwise null.
/// `has_run_long` says whether this call has spent a budget in its loops already.
#[inline(never)]
pub(super) fn execute(
    cx: &mut Context,
    code: &Prepared,
    frame: &Frame,
    start: Pc,
    reentry: *mut u64,
    has_run_long: bool,
) -> Value {
    let activation = Activation { outer: cx.traces.interpreting.cast(), map: &code.map, at: Cell::new(start.0) };
    cx.traces.interpreting = (&raw const activation).cast();
    let result = run(cx, code, frame, start, &activation.at, reentry, has_run_long);
    cx.traces.interpreting = activation.outer.cast();
    result
}

#[inline(always)]
fn run(
    cx: &mut Context,
    code: &Prepared,
    frame: &Frame,
    mut pc: Pc,
    at: &Cell<*const u32>,
    reentry: *mut u64,
    mut has_run_long: bool,
) -> Value {
    // The script must outlive the call, even if the function drops its last reference to itself.
    let script = code.script;
    black_box(&script);
    loop {
        let here = pc;

        /// What a call of the runtime gives. If that throws, control goes on in the handler or the caller.
        macro_rules! attempt {
            ($call:expr) => {{
                at.set(here.0);
                match $call {
                    Value::THREW => {
                        cold_path();
                        let Some(handler) = code.handler_at(Pc(at.get())) else { return Value::THREW };
                        pc = handler;
                        continue;
                    }
                    value => value,
                }
            }};
        }

        macro_rules! runtime {
            ($($argument:ident)*) => {{
                let [result, function, $($argument),*] = pc.take();
                type Function = extern "C" fn(&mut Context, $($argument: Value),*) -> Value;
                // SAFETY: it is the address of a `RuntimeFn` that takes so many words, and gives a value.
                let function = unsafe { std::mem::transmute::<usize, Function>(frame.read(function).bits() as usize) };
                frame.write(result, attempt!(function(cx, $(frame.read($argument)),*)))
            }};
        }

        macro_rules! arithmetic {
            ($operator:ident) => {{
                let [result, left, right] = pc.take();
                let [left, right] = [frame.read(left), frame.read(right)];
                let value = match numbers(left, right) {
                    Some([left, right]) => computed(Arithmetic::$operator.apply(left, right)),
                    None => attempt!(exports::$operator(cx, left, right)),
                };
                frame.write(result, value)
            }};
        }

        macro_rules! step {
            ($function:ident, $by:expr) => {{
                let [result, value] = pc.take();
                let value = frame.read(value);
                let value = match numbers(value, value) {
                    Some([number, _]) => computed(number + $by),
                    None => attempt!(exports::$function(cx, value)),
                };
                frame.write(result, value)
            }};
        }

        macro_rules! branch {
            (|$($value:ident),*| $test:expr) => {{
                let [$($value,)* Operand(way)] = pc.take();
                $(let $value = frame.read($value);)*
                let truth: bool = $test;
                if truth == (way & 1 == 1) {
                    // This keeps it a branch. As a conditional move it would hide from the processor's prediction.
                    pc = code.at(way >> 1);
                    black_box(());
                }
            }};
        }

        macro_rules! comparison {
            ($function:ident, $operator:tt) => {
                branch!(|left, right| match numbers(left, right) {
                    Some([left, right]) => left $operator right,
                    None => attempt!(exports::$function(cx, left, right)) == Value::TRUE,
                })
            };
        }

        macro_rules! set_property {
            ($is_strict:expr) => {{
                let [result, object, value, cache] = pc.take();
                let [object, value] = [frame.read(object), frame.read(value)];
                frame.write(
                    result,
                    attempt!(exports::set_property(cx, object, value, cache_at(frame, cache), $is_strict)),
                )
            }};
        }

        match pc.instruction() {
            Instruction::Move => {
                let [result, value] = pc.take();
                frame.write(result, frame.read(value));
            }
            Instruction::Jump => {
                let [Operand(target)] = pc.take();
                pc = code.at(target);
            }
            Instruction::Return => {
                let [value] = pc.take();
                return frame.read(value);
            }
            Instruction::Loop => {
                let [Operand(header), Operand(length)] = pc.take();
                if code.budget.spend_on_round(length) || cx.signal.is_raised() {
                    cold_path();
                    at.set(std::ptr::null());
                    if let Some(result) = tiering::at_hot_loop(cx, code, frame, header, has_run_long) {
                        return result;
                    }
                    has_run_long = true;
                }
            }
            Instruction::HandBack => {
                let [Operand(number), count] = pc.take();
                let live = pc.take_list(count);
                if !reentry.is_null() {
                    return hand_back(frame, number, live, reentry);
                }
            }

            Instruction::Observe => {
                let [probe, count] = pc.take();
                let operands = pc.take_list(count);
                if probe_at(frame, probe).count_run() {
                    observe(cx, code, frame, probe, operands);
                }
            }
            Instruction::ObserveResult => {
                let [probe, value] = pc.take();
                probe_at(frame, probe).note_result(frame.read(value));
            }
            Instruction::CountBranch => {
                let [probe, Operand(truth)] = pc.take();
                probe_at(frame, probe).count_branch(truth == 1);
            }

            Instruction::Runtime0 => runtime!(),
            Instruction::Runtime1 => runtime!(first),
            Instruction::Runtime2 => runtime!(first second),
            Instruction::Runtime3 => runtime!(first second third),
            Instruction::Runtime4 => runtime!(first second third fourth),
            Instruction::Runtime5 => runtime!(first second third fourth fifth),
            Instruction::Gather => {
                let [result, first, count] = pc.take();
                let values = frame.gather(first, pc.take_list(count));
                frame.write(result, computed(f64::from_bits(values.as_ptr() as u64)));
            }
            Instruction::Call => {
                let [result, callee, this, spelling, first, count] = pc.take();
                let arguments = frame.gather(first, pc.take_list(count));
                let [callee, this] = [frame.read(callee), frame.read(this)];
                let returned = attempt!(match callee.as_function() {
                    Some(function) => function.jump(cx, this, Value::UNDEFINED, arguments),
                    None =>
                        exports::Call(cx, callee, this, frame.read(spelling), arguments.len(), Values::of(arguments)),
                });
                frame.write(result, returned);
            }

            Instruction::Load => {
                let [result, address] = pc.take();
                frame.write(result, variable_at(frame.read(address).bits()).get());
            }
            Instruction::Store => {
                let [address, value] = pc.take();
                variable_at(frame.read(address).bits()).set(frame.read(value));
            }
            Instruction::LoadFromCell => {
                let [result, cell, Operand(offset)] = pc.take();
                frame.write(result, variable_at((frame.read(cell).bits() & PAYLOAD_MASK) + u64::from(offset)).get());
            }
            Instruction::StoreField => {
                let [record, value, Operand(field)] = pc.take();
                // SAFETY: the compiler gives this instruction only records.
                let record = unsafe { Record::from_address((frame.read(record).bits() & PAYLOAD_MASK) as usize) };
                record.set(cx, field as usize, frame.read(value));
            }
            Instruction::CheckInitialized => {
                let [value, name] = pc.take();
                if frame.read(value).is_empty() {
                    cold_path();
                    attempt!(exports::ThrowUninitialized(cx, frame.read(name)));
                }
            }

            Instruction::GetProperty => {
                let [result, object, cache] = pc.take();
                frame.write(result, attempt!(exports::get_property(cx, frame.read(object), cache_at(frame, cache))));
            }
            Instruction::GetLength => {
                let [result, object, cache] = pc.take();
                let object = frame.read(object);
                let length = match object.known_length(cx) {
                    Some(length) => length.into(),
                    None => attempt!(exports::GetProperty(cx, object, cache_at(frame, cache))),
                };
                frame.write(result, length);
            }
            Instruction::SetProperty => set_property!(true),
            Instruction::SloppySetProperty => set_property!(false),
            Instruction::GetElement => {
                let [result, object, key] = pc.take();
                frame.write(result, attempt!(exports::get_element(cx, frame.read(object), frame.read(key))));
            }

            Instruction::Add => arithmetic!(Add),
            Instruction::Subtract => arithmetic!(Subtract),
            Instruction::Multiply => arithmetic!(Multiply),
            Instruction::Divide => arithmetic!(Divide),
            Instruction::BitAnd => arithmetic!(BitAnd),
            Instruction::BitOr => arithmetic!(BitOr),
            Instruction::BitXor => arithmetic!(BitXor),
            Instruction::ShiftLeft => arithmetic!(ShiftLeft),
            Instruction::ShiftRight => arithmetic!(ShiftRight),
            Instruction::ShiftRightUnsigned => arithmetic!(ShiftRightUnsigned),
            Instruction::Increment => step!(Increment, 1.0),
            Instruction::Decrement => step!(Decrement, -1.0),

            Instruction::IfTruthy => branch!(|value| value != Value::FALSE && value.is_truthy()),
            Instruction::IfNullish => branch!(|value| value.is_nullish()),
            Instruction::IfObject => branch!(|value| value.is_object()),
            Instruction::IfType => branch!(|value, name| value.type_name(cx).value() == name),
            Instruction::IfSame => branch!(|left, right| left == right),
            Instruction::IfStrictEqual => branch!(|left, right| match left.is_strictly(right) {
                Some(truth) => truth,
                None => attempt!(exports::StrictEqual(cx, left, right)) == Value::TRUE,
            }),
            Instruction::IfLooseEqual => comparison!(LooseEqual, ==),
            Instruction::IfLess => comparison!(Less, <),
            Instruction::IfLessEqual => comparison!(LessEqual, <=),
            Instruction::IfGreater => comparison!(Greater, >),
            Instruction::IfGreaterEqual => comparison!(GreaterEqual, >=),
        }
    }
}

/// Two values as numbers, unless either is NaN or no number. Every other value is a NaN, so that is one comparison.
#[inline(always)]
fn numbers(left: Value, right: Value) -> Option<[f64; 2]> {
    let [left, right] = [f64::from_bits(left.bits()), f64::from_bits(right.bits())];
    (!(left.is_nan() | right.is_nan())).then_some([left, right])
}

/// The value of a number that the processor has computed from others.
#[inline(always)]
fn computed(number: f64) -> Value {
    // SAFETY: arithmetic gives only quiet NaNs, and no tag has the bits of one.
    unsafe { Value::from_bits(number.to_bits()) }
}

#[inline(always)]
fn cache_at(frame: &Frame, cache: Operand) -> &'static PropertyCache {
    // SAFETY: the pool has the address of one of the function's caches there. Whoever lists it is told when it is freed.
    unsafe { &*(frame.read(cache).bits() as *const PropertyCache) }
}

#[inline(always)]
fn probe_at<'a>(frame: &Frame, probe: Operand) -> &'a Probe {
    // SAFETY: the pool has the address of one of the script's probes there.
    unsafe { &*(frame.read(probe).bits() as *const Probe) }
}

#[inline(never)]
fn observe(cx: &mut Context, code: &Prepared, frame: &Frame, probe: Operand, operands: &[Operand]) {
    let values = std::array::from_fn(|at| operands.get(at).map_or(Value::UNDEFINED, |&operand| frame.read(operand)));
    // If the program is stopped meanwhile, its next poll finds that.
    stoppable((), || probe_at(frame, probe).observe(cx, Script::of(code.script).recorder(), values, operands.len()));
}

#[inline(always)]
fn variable_at<'a>(address: u64) -> &'a Cell<Value> {
    // SAFETY: the compiler gives these instructions only the addresses of globals, fields and captures.
    unsafe { &*(address as *const Cell<Value>) }
}

/// Returns to the fast copy at the start of a loop, as [`exits`](crate::abi::exits) describes.
#[inline(never)]
fn hand_back(frame: &Frame, number: u32, live: &[Operand], reentry: *mut u64) -> Value {
    let words = [number.into()].into_iter().chain(live.iter().map(|&value| frame.read(value).bits()));
    // SAFETY: the fast copy has made room for the values of any of its loops, and takes these bits as no value.
    unsafe {
        words.zip(0..).for_each(|(word, at)| reentry.add(at).write(word));
        Value::from_bits(REENTER)
    }
}
