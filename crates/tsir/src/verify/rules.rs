//! What single ops ask beyond their row of the table, at every stage.

use rustc_hash::FxHashSet;
use tsir_runtime::internal::abi::c::{CSignature, is_c_name};
use tsir_runtime::internal::semantics::{Scalar, Wrapping};

use super::{Checked, require};
use crate::code::{Attr, Inst, Program};
use crate::dialect::Opcode;

const ERROR_CONSTRUCTORS: [&str; 7] =
    ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

pub(super) fn check(program: &Program, inst: &Inst) -> Checked {
    match inst.opcode {
        Opcode::Number => {
            require!(Attr::from(inst.number(0)) == inst.attrs[0], "the only NaN that is a number is `NaN`");
        }
        Opcode::BigInt => {
            let text = inst.text(0).to_string();
            let digits = text.strip_prefix('-').unwrap_or(&text);
            require!(!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()), "it takes decimal digits");
        }
        Opcode::LoadGlobal | Opcode::StoreGlobal | Opcode::OfferGlobal => {
            require!(program.globals.contains_key(inst.symbol(0)), "there is no global @{}", inst.symbol(0));
        }
        Opcode::Closure | Opcode::MakeClosure => {
            let symbol = inst.symbol(0);
            let Some(function) = program.functions.get(symbol) else {
                return Err(format!("there is no function @{symbol}"));
            };
            let (given, taken) = (inst.operands.len(), function.signature.captures as usize);
            require!(given == taken, "the number of captures for @{symbol} must be {taken}, not {given}");
        }
        Opcode::Object => check_object(inst)?,
        Opcode::Table => {
            require!(crate::code::TableContents::of(inst).is_some(), "its steps do not make one value");
        }
        Opcode::BindsC | Opcode::IsLinked => check_c_name(inst)?,
        Opcode::CallC | Opcode::CallBoundC => {
            check_c_name(inst)?;
            let (taken, given) = (CSignature::parse(&inst.text(1).to_string())?.parameters.len(), inst.operands.len());
            require!(given == taken, "its signature takes {taken} arguments, but it has {given}");
        }
        Opcode::Convert => {
            require!(Scalar::named(&inst.text(0).to_string()).is_some(), "`{}` is not a sized type", inst.text(0));
        }
        Opcode::Wrapping | Opcode::WordOperator => {
            let [operator, ty] = [0, 1].map(|index| inst.text(index).to_string());
            require!(Wrapping::named(&operator).is_some(), "`{operator}` is not an operator on sized integers");
            require!(Scalar::named(&ty).is_some_and(Scalar::is_integer), "`{ty}` is not an integer type");
        }
        Opcode::ThrowError => {
            let name = inst.text(0);
            require!(ERROR_CONSTRUCTORS.iter().any(|known| name.is(known)), "`{name}` is not a built-in error");
        }
        _ => check_symbols(program, inst)?,
    }
    Ok(())
}

fn check_c_name(inst: &Inst) -> Checked {
    let name = inst.text(0).to_string();
    require!(is_c_name(&name), "`{name}` cannot name a C function");
    Ok(())
}

fn check_object(inst: &Inst) -> Checked {
    require!(inst.attrs.len() == inst.operands.len(), "it needs one value for each key");
    let mut seen = FxHashSet::default();
    for key in (0..inst.attrs.len()).map(|index| inst.text(index)) {
        require!(key.array_index().is_none(), "the key {key:?} is an array index");
        require!(seen.insert(key), "the key {key:?} is there twice");
    }
    Ok(())
}

/// The low dialect also uses symbols to name data that only the code generator defines, so it is not checked.
fn check_symbols(program: &Program, inst: &Inst) -> Checked {
    for attr in &inst.attrs {
        if let Attr::Symbol(symbol) = attr {
            let exists = program.functions.contains_key(symbol) || program.globals.contains_key(symbol);
            require!(exists || inst.opcode.is_low(), "nothing is called @{symbol}");
        }
    }
    Ok(())
}
