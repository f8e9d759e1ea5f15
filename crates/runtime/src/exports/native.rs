//! Sized numbers, and calls of C.

use super::Cache;
use crate::native::{loans, memory, parse_type};
use crate::node::surroundings::{Permission, Surroundings};
use crate::semantics::{self, Scalar};
use crate::vm::extension::Extension;
use crate::vm::value::{Completion, Value};

exports! {
    fn Convert(cx, value: Value, to: usize) -> Completion { Scalar::ALL[to].convert(cx, value) }
    fn BoxWord(cx, word: i64, is_signed: usize) -> Value { cx.bigint_of_word(word, is_signed == 1) }

    fn Wrapping(cx, left: Value, right: Value, operator: usize, scalar: usize) -> Completion {
        let ty = Scalar::ALL[scalar];
        let left = ty.word_of(cx, left)?;
        let right = ty.word_of(cx, right)?;
        Ok(ty.integer(cx, semantics::Wrapping::ALL[operator].apply(ty, left, right)))
    }

    fn BindsC(cx, address: usize, cache: Cache) -> Completion<bool> {
        let global = Value::from(cx.realm.global());
        Ok(address != 0 && super::GetDataProperty(cx, global, cache).is_undefined())
    }

    fn EnterC(cx, address: usize, name: Value, is_bound: usize) -> Completion<()> {
        if address == 0 {
            let message = format!("{} is not defined", name.to_text(cx)?);
            return Err(cx.error(crate::vm::builtin::Builtin::ReferenceError, &message));
        } else if is_bound == 1 {
            // A host looks at the program's other calls of C when it loads it.
            Permission::CCalls.require(cx)?;
        }
        Surroundings::of_mut(cx).output.yield_to_c();
        Ok(())
    }

    fn CountLoans(cx) -> usize { loans::count(cx) }
    fn EndLoans(cx, count: usize, result: Value) -> Completion { loans::end(cx, count, result.completion()) }

    fn LendToC(cx, value: Value, ty: Value, word: &std::cell::Cell<u64>) -> Completion<()> {
        let ty = parse_type(cx, ty)?;
        word.set(loans::lend(cx, value, ty)?);
        Surroundings::of_mut(cx).output.yield_to_c();
        Ok(())
    }

    fn TakeFromC(cx, word: usize, ty: Value) -> Completion {
        // SAFETY: the program has declared that C gives this type.
        parse_type(cx, ty).map(|ty| unsafe { memory::value_of(cx, word as u64, &ty) })
    }
}
