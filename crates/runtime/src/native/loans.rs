//! *Loans*: what C may use for the length of one call. That is copies, which are written back when it returns, and
//! values and callbacks, which are kept alive until then.

use std::rc::Rc;

use super::callback::{self, Callback};
use super::memory;
use super::reference::Reference;
use crate::abi::c::CType;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

/// Bytes that C may write to, aligned for any type.
struct Room(Box<[Cell<u64>]>);

/// A copy for C of one variable or property, or of all the elements of an array, laid out as a C array.
struct Copy {
    first: Reference,
    count: usize,
    ty: CType,
    room: Room,
    /// The bytes as C got them. Only what differs from these is written back.
    before: Vec<u8>,
}

enum Loan {
    Text(#[allow(dead_code)] Vec<u8>),
    Alive(Value),
    Copy(Rc<Copy>),
    Callback(Rc<Callback>),
}

/// The loans of all the calls that are under way, the outermost first.
#[derive(Default)]
struct Loans {
    all: RefCell<Vec<Loan>>,
    /// Where those of the innermost call start.
    newest: Cell<usize>,
}

// SAFETY: it traces the value of each loan. Text is outside the heap.
unsafe impl Trace for Loans {
    fn trace(&self, tracer: &mut Tracer) {
        for loan in self.all.borrow().iter() {
            match loan {
                Loan::Text(_) => {}
                Loan::Alive(value) => tracer.trace(value),
                Loan::Copy(copy) => tracer.trace(&copy.first),
                Loan::Callback(callback) => tracer.trace(&callback.function),
            }
        }
    }
}

impl Payload for Loans {}

impl Room {
    fn new(size: usize) -> Self {
        Self(vec![Cell::new(0); size.div_ceil(8).max(1)].into())
    }

    fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|word| word.get().to_le_bytes()).collect()
    }
}

fn loans<'a>(cx: &mut Context) -> (Object, &'a Loans) {
    let holder = cx.singleton("C loans", |cx| Object::holding(cx, Loans::default()).into());
    holder.with_payload().expect("it was made with them")
}

fn add(cx: &mut Context, loan: Loan) {
    let (holder, loans) = loans(cx);
    loans.all.borrow_mut().push(loan);
    cx.heap.barrier(holder);
}

/// Starts a call's loans, and says how many there were before.
pub fn count(cx: &mut Context) -> usize {
    let loans = loans(cx).1;
    loans.newest.set(loans.all.borrow().len());
    loans.newest.get()
}

/// The function that is lent as the trampoline at this address.
pub fn callback_at(cx: &mut Context, code: usize) -> Option<Rc<Callback>> {
    loans(cx).1.all.borrow().iter().rev().find_map(|loan| match loan {
        Loan::Callback(callback) if callback.trampoline.code() == code => Some(callback.clone()),
        _ => None,
    })
}

/// The word that C is to get for an argument. For a function, that is the address of a trampoline.
pub fn lend(cx: &mut Context, value: Value, ty: CType) -> Completion<u64> {
    match ty {
        CType::Function(signature) if value.is_callable() => {
            let callback = Callback::new(cx, value, &signature)?;
            let code = callback.trampoline.code();
            add(cx, Loan::Callback(callback.into()));
            Ok(code as u64)
        }
        other => word_for(cx, value, &other),
    }
}

/// As [`memory::word_of`], with a loan where that is needed.
pub fn word_for(cx: &mut Context, value: Value, ty: &CType) -> Completion<u64> {
    let address = match (ty, value.with_payload::<Reference>().map(|found| found.1)) {
        (CType::String, _) if let Some(text) = value.as_string() => {
            let bytes = (text.text(cx) + "\0").into_bytes();
            let address = bytes.as_ptr() as usize;
            add(cx, Loan::Text(bytes));
            address
        }
        (CType::Bytes, _) if let Some(view) = value.as_typed_array() => {
            add(cx, Loan::Alive(value));
            view.checked_bytes(cx)?.as_ptr() as usize
        }
        (CType::Array(element), None) if let Some(array) = value.as_object() => copy_array(cx, array, element)?,
        (CType::Reference(target), Some(reference @ &Reference::Element { array, index })) => {
            reference.check(cx)?;
            copy_array(cx, array, target)? + index as usize * target.size()
        }
        (CType::Reference(target), Some(one @ (Reference::Variable { .. } | Reference::Property { .. }))) => {
            copy(cx, one.clone(), 1, target)?
        }
        _ => return memory::word_of(cx, value, ty),
    };
    Ok(address as u64)
}

/// One call has one copy of an array, however many of its arguments point into that.
fn copy_array(cx: &mut Context, array: Object, ty: &CType) -> Completion<usize> {
    let loans = loans(cx).1;
    let lent = loans.all.borrow().iter().skip(loans.newest.get()).find_map(|loan| match loan {
        Loan::Copy(copy) if matches!(copy.first, Reference::Element { array: it, .. } if it == array) => {
            (copy.ty == *ty).then(|| copy.room.address())
        }
        _ => None,
    });
    lent.map(Ok).unwrap_or_else(|| {
        const LARGEST: usize = 1 << 32;
        let count = array.length(cx)? as usize;
        if count.saturating_mul(ty.size()) > LARGEST {
            return Err(cx.range_error("The array is too large to be copied for C"));
        }
        copy(cx, Reference::Element { array, index: 0.0 }, count, ty)
    })
}

fn copy(cx: &mut Context, first: Reference, count: usize, ty: &CType) -> Completion<usize> {
    let room = Room::new(count * ty.size());
    let address = room.address();
    for index in 0..count {
        let value = first.moved(cx, index as f64)?.load(cx)?;
        // SAFETY: the room has been made for that many.
        unsafe { memory::store(cx, address + index * ty.size(), ty, value, word_for)? };
    }
    add(cx, Loan::Copy(Copy { first, count, ty: ty.clone(), before: room.bytes(), room }.into()));
    Ok(address)
}

impl Copy {
    fn write_back(&self, cx: &mut Context) -> Completion<()> {
        let after = self.room.bytes();
        (0..self.count).try_for_each(|index| {
            let place = self.first.moved(cx, index as f64)?;
            self.write_part(cx, &place, &self.ty, index * self.ty.size(), Some(&after))
        })
    }

    /// Writes the value at an offset of the copy back to its place. Given `after`, the bytes as C has left them, it
    /// does so only if they have changed.
    fn write_part(
        &self,
        cx: &mut Context,
        place: &Reference,
        ty: &CType,
        offset: usize,
        mut after: Option<&[u8]>,
    ) -> Completion<()> {
        let range = offset..offset + ty.size();
        if after.is_some_and(|after| after[range.clone()] == self.before[range]) {
            return Ok(());
        }
        if !matches!(ty, CType::Struct(_)) {
            // SAFETY: it is inside the room, and the program has declared what C puts there.
            let value = unsafe { memory::load(cx, self.room.address() + offset, ty) };
            return place.store(cx, value);
        }
        let tuple = match place.load(cx)?.as_object() {
            Some(tuple) => tuple,
            None => {
                after = None;
                let tuple = Array::new(cx).object();
                place.store(cx, tuple.into()).map(|()| tuple)?
            }
        };
        ty.fields().zip(0u32..).try_for_each(|((within, field), index)| {
            let place = Reference::Property { owner: tuple.into(), key: index.into(), offset: 0.0 };
            self.write_part(cx, &place, field, offset + within, after)
        })
    }
}

/// Ends all but the first `kept` loans, of a call that had this outcome.
pub fn end(cx: &mut Context, kept: usize, outcome: Completion) -> Completion {
    let loans = loans(cx).1;
    let mut outcome = if cx.ending.is_some() { Err(Thrown) } else { outcome };
    let made = loans.all.borrow().len();
    // One copy may point to another, so all stay until the last is written back.
    for position in kept..made {
        let copy = if let Loan::Copy(copy) = &loans.all.borrow()[position] { Some(copy.clone()) } else { None };
        outcome = outcome.and_then(|result| copy.map_or(Ok(()), |copy| copy.write_back(cx)).map(|()| result));
    }
    for loan in loans.all.borrow_mut().drain(kept..).rev() {
        if let Loan::Callback(callback) = loan {
            callback::restore(&callback);
        }
    }
    outcome
}
