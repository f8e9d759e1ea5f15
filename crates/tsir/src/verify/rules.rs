//! What single ops ask beyond their row of the table, at every stage.

use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::c::{CSignature, is_c_name};
use tsir_runtime::internal::semantics::{Scalar, Wrapping};

use super::{Checked, require};
use crate::data::{Attr, ElementType, Symbol, TableContents, Text};
use crate::dialect::{LANES, View};
use crate::ir::prelude::*;

const ERROR_CONSTRUCTORS: [&str; 7] =
    ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

pub(super) fn check(ir: &Module, op: OpRef) -> Checked {
    match op.view(ir) {
        View::Number { value } | View::Float { value } => {
            require!(Attr::from(value) == Attr::Number(value.to_bits()), "the only NaN that is a number is `NaN`");
        }
        View::BigInt { digits } => {
            let text = digits.to_string();
            let digits = text.strip_prefix('-').unwrap_or(&text);
            require!(!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()), "it takes decimal digits");
        }
        View::Object { keys, values } => {
            require!(keys.len() == values.len(), "it needs one value for each key");
            check_keys(&keys)?;
        }
        View::Table { steps, strings } => {
            require!(TableContents::read(&steps, &strings).is_some(), "its steps do not make one value")
        }
        View::BindsC { name } | View::IsLinked { name } => check_c_name(&name)?,
        View::CallC { name, signature, arguments } | View::CallBoundC { name, signature, arguments } => {
            check_c_name(&name)?;
            let taken = CSignature::parse(&signature.to_string())?.parameters.len();
            require!(arguments.len() == taken, "its signature takes {taken} arguments, but it has {}", arguments.len());
        }
        View::Convert { to, .. } => require!(Scalar::named(&to.to_string()).is_some(), "`{to}` is not a sized type"),
        View::Wrapping { operator, integer, .. } | View::WordOperator { operator, integer, .. } => {
            require!(
                Wrapping::named(&operator.to_string()).is_some(),
                "`{operator}` is not an operator on sized integers"
            );
            require!(
                Scalar::named(&integer.to_string()).is_some_and(Scalar::is_integer),
                "`{integer}` is not an integer type"
            );
        }
        View::ThrowError { constructor, .. } => {
            require!(
                ERROR_CONSTRUCTORS.iter().any(|known| constructor.is(known)),
                "`{constructor}` is not a built-in error"
            );
        }
        View::FloatLoad { element, .. }
        | View::FloatStore { element, .. }
        | View::VectorLoad { element, .. }
        | View::VectorStore { element, .. } => {
            let holds_numbers = |it: ElementType| !matches!(it, ElementType::BigInt64 | ElementType::BigUint64);
            require!(element.element_type().is_some_and(holds_numbers), "`{element}` is not a typed array of numbers");
        }
        View::VectorLane { lane, .. } => require!((0..LANES as i64).contains(&lane), "a vector has {LANES} lanes"),
        _ => {}
    }
    Ok(())
}

fn check_c_name(name: &Text) -> Checked {
    require!(is_c_name(&name.to_string()), "`{name}` cannot name a C function");
    Ok(())
}

fn check_keys(keys: &[Text]) -> Checked {
    let mut seen = FxHashSet::default();
    for key in keys {
        require!(key.array_index().is_none(), "the key {key:?} is an array index");
        require!(seen.insert(key), "the key {key:?} is there twice");
    }
    Ok(())
}

pub(super) fn check_symbols(ir: &Module, functions: &FxHashMap<Symbol, FunctionOp>, op: OpRef) -> Checked {
    if !op.with_attrs(ir, |attrs| matches!(attrs, [Attr::Symbol(_), ..])) {
        return Ok(());
    }
    match op.view(ir) {
        View::LoadGlobal { global } | View::StoreGlobal { global, .. } | View::OfferGlobal { global, .. } => {
            require!(ir.declarations().globals.contains_key(&global), "there is no global @{global}");
        }
        View::Closure { function, captures } | View::MakeClosure { function, captures } => {
            let Some(inner) = functions.get(&function) else { return Err(format!("there is no function @{function}")) };
            let taken = inner.header(ir).signature.captures as usize;
            require!(
                captures.len() == taken,
                "the number of captures for @{function} must be {taken}, not {}",
                captures.len()
            );
        }
        _ => {}
    }
    Ok(())
}
