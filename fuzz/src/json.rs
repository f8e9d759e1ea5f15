//! The runtime's `JSON.parse` and `JSON.stringify`.

use serde::de::IgnoredAny;
use serde_json::Value;
use tsir_runtime::internal::through_builtins;

/// Text is accepted exactly if `serde_json` accepts it, keeps its value when printed, and then prints as itself.
pub fn json(text: &str) -> bool {
    let reprint = |text: &str| through_builtins(text, &["JSON.parse", "JSON.stringify"]);
    let is_valid = serde_json::from_str::<IgnoredAny>(text).is_ok();
    let printed = match reprint(text) {
        Ok(printed) => printed,
        // Printing what is deeply nested exhausts the stack, as on Node.
        Err(error) if is_valid && error.starts_with("RangeError") => return false,
        Err(error) => {
            assert!(!is_valid && error.starts_with("SyntaxError"), "{error}");
            return false;
        }
    };
    assert!(is_valid, "it is not JSON, and was read as {printed}");
    assert_eq!(reprint(&printed).as_ref(), Ok(&printed));
    // `Value` cannot hold lone surrogates, infinities or deep nesting.
    if let Ok(before) = serde_json::from_str(text) {
        assert!(is_same(&before, &serde_json::from_str(&printed).expect("JSON is printed")), "it became {printed}");
    }
    true
}

fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        // `serde_json` does not round correctly, least of all near zero.
        (Value::Number(left), Value::Number(right)) => {
            left.as_f64().zip(right.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= a.abs() * 1e-14 + 1e-300)
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right,
    }
}
