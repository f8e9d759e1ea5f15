//! The built-ins with no compiled program around them, so that they can be fuzzed without LLVM.

use crate::builtins::intrinsic::intrinsic;
use crate::vm::value::Value;

/// Passes a string through built-in functions, such as `JSON.parse`, in a fresh realm.
///
/// # Errors
/// What any of them throws, as a string.
pub fn through_builtins(text: &str, paths: &[&str]) -> Result<String, String> {
    let cx = &mut *crate::program::bare_context();
    let outcome = paths.iter().try_fold(cx.string(text), |value, path| {
        let function = intrinsic(cx, path)?;
        cx.call(function, Value::UNDEFINED, &[value])
    });
    let outcome = cx.attempt(outcome).unwrap_or(Err(Value::UNDEFINED));
    let mut show = |value: Value| value.to_str(cx).map(|text| text.text(cx)).unwrap_or_default();
    outcome.map(&mut show).map_err(show)
}
