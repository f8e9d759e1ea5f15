//! The built-ins with no compiled program around them, so that they can be fuzzed without LLVM.

use crate::abi::data::{Program, Slice, Text};
use crate::context::{Context, Surroundings};
use crate::value::Value;

/// Passes a string through built-in functions, such as `JSON.parse`, in a fresh realm.
///
/// # Errors
/// What any of them throws, as a string.
pub fn through_builtins(text: &str, paths: &[&str]) -> Result<String, String> {
    fn none<T>() -> Slice<T> {
        Slice { start: std::ptr::null_mut(), length: 0 }
    }
    let program = Program {
        main: std::ptr::null(),
        units: none(),
        globals: none(),
        never_collect: 0,
        heap_limit: usize::MAX,
        parts: none(),
        entry: Text { units: std::ptr::null(), length: 0, wide: 0 },
        has_loader: 0,
        sources: none(),
        excerpts: none(),
        files: none(),
    };
    let cx = &mut *Context::new(&program, Surroundings::default());
    cx.parts = crate::parts::ALL.to_vec();
    let outcome = paths.iter().try_fold(cx.string(text), |value, path| {
        let function = cx.intrinsic(path)?;
        cx.call(function, Value::UNDEFINED, &[value])
    });
    let outcome = cx.attempt(outcome).unwrap_or(Err(Value::UNDEFINED));
    let mut show = |value: Value| value.to_str(cx).map(|text| text.text(cx)).unwrap_or_default();
    outcome.map(&mut show).map_err(show)
}
