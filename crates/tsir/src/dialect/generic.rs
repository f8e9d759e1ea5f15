//! The generic form of an op: a call of the runtime's function that its row names. Machine code and bytecode both make it.

use tsir_runtime::internal::abi::functions::RuntimeFn;

use super::View::{self, *};
use crate::data::{Attr, Layout, ObjectSite, Symbol, Text};
use crate::ir::prelude::*;

/// A call of the runtime that does all that an op does.
pub struct GenericForm {
    /// What is called.
    pub function: RuntimeFn,
    /// What that is given after the context.
    pub arguments: Vec<Argument>,
}

/// One word that the runtime is given.
pub enum Argument {
    /// An operand.
    Value(Value),
    /// The address of a copy of some operands.
    Values(Vec<Value>),
    /// An integer.
    Integer(u64),
    /// An interned string.
    String(Text),
    /// The address of a new inline cache for a name.
    Cache(Text),
    /// The address of a function's `FunctionInfo`.
    Function(Symbol),
    /// The address of a module-level variable.
    Global(Symbol),
    /// The address of a new site that makes closures.
    ClosureSite,
    /// The address of a new site that makes or extends objects.
    ObjectSite(ObjectSite),
}

impl GenericForm {
    /// That of an op, given its view, if it has one.
    pub fn of(ir: &Module, op: OpRef, view: &View) -> Option<Self> {
        let function = match view {
            GetProperty { name, .. } if name.is("length") => RuntimeFn::GetLength,
            Object { .. } | NewObject { .. } => RuntimeFn::NewObject,
            ExtendObject { .. } => RuntimeFn::ExtendObject,
            _ => op.opcode(ir).info().runtime?,
        };
        Some(Self { function, arguments: listed_arguments(view).unwrap_or_else(|| usual_arguments(ir, op)) })
    }
}

/// Most functions take the op's operands, and then its strings.
fn usual_arguments(ir: &Module, op: OpRef) -> Vec<Argument> {
    let string = |attr| match attr {
        Attr::Text(text) => Argument::String(text),
        _ => unreachable!("the arguments for `{}` must be listed", op.name(ir)),
    };
    op.operands(ir).into_iter().map(Argument::Value).chain(op.attrs(ir).into_iter().map(string)).collect()
}

fn listed_arguments(view: &View) -> Option<Vec<Argument>> {
    use Argument::{ClosureSite, Function, Global, Integer, Value as Given};
    let string = |text: &Text| Argument::String(text.clone());
    let cache = |name: &Text| Argument::Cache(name.clone());
    let nameless_cache = || Argument::Cache(Text::default());
    let count = |operands: &[Value]| Integer(operands.len() as u64);
    let list = |operands: &[Value]| Argument::Values(operands.to_vec());
    let site = |capacity: i64, values: &[Value], assigned: i64| {
        let layout = view.layout().expect("the op has a layout");
        Argument::ObjectSite(ObjectSite { layout, capacity: capacity as u32, count: values.len() as u32, assigned })
    };
    Some(match *view {
        GetProperty { ref name, object } => vec![Given(object), cache(name)],
        SetProperty { ref name, object, value }
        | SloppySetProperty { ref name, object, value }
        | DefineProperty { ref name, object, value } => vec![Given(object), Given(value), cache(name)],
        GetSuperProperty { ref name, home, this } => vec![Given(home), Given(this), cache(name)],
        LookupName { ref name }
        | LookupNameOrUndefined { ref name }
        | BigInt { digits: ref name }
        | Intrinsic { path: ref name } => vec![cache(name)],
        InstanceOf { value, target } => vec![Given(value), Given(target), nameless_cache()],
        AssignName { ref name, value } | SloppyAssignName { ref name, value } => vec![string(name), Given(value)],
        InstancePrototype { new_target } => vec![Given(new_target), cache(&"prototype".into())],
        GetPrivate { object, name } | HasPrivate { object, name } => vec![Given(object), Given(name), nameless_cache()],
        SetPrivate { object, name, value } => vec![Given(object), Given(name), Given(value), nameless_cache()],
        IterationStep { source, cursor } => {
            vec![Given(source), Given(cursor), cache(&"done".into()), cache(&"value".into())]
        }

        Call { ref spelling, callee, this, ref arguments } => {
            vec![Given(callee), Given(this), string(spelling), count(arguments), list(arguments)]
        }
        Construct { ref spelling, callee, new_target, ref arguments } => {
            vec![Given(callee), Given(new_target), cache(spelling), count(arguments), list(arguments)]
        }
        CreateThis { new_target } => vec![Given(new_target), nameless_cache()],
        RegExp { ref pattern, ref flags } => vec![cache(pattern), string(flags)],
        Concat { strings: ref values } | Array { elements: ref values } => vec![count(values), list(values)],
        CopyProperties { target, source, ref excluded } => {
            vec![Given(target), Given(source), count(excluded), list(excluded)]
        }
        MappedArguments { callee, array, ref records } => {
            vec![Given(callee), Given(array), count(records), list(records)]
        }

        Object { ref keys, ref values } => {
            let site = ObjectSite::of_literal(Layout::of_literal(keys.clone()));
            vec![Integer(ObjectSite::USUAL_PROTOTYPE), Argument::ObjectSite(site), list(values)]
        }
        NewObject { capacity, assigned, prototype, ref values, .. } => {
            vec![Given(prototype), site(capacity, values, assigned), list(values)]
        }
        ExtendObject { assigned, object, ref values, .. } => {
            vec![Given(object), site(0, values, assigned), list(values)]
        }
        MakeClosure { ref function, ref captures } => vec![Function(function.clone()), ClosureSite, list(captures)],
        NewRecord { fields } => vec![Integer(fields as u64)],
        StoreField { field, record, value } => vec![Given(record), Integer(field as u64), Given(value)],
        Launch { ref resumer, callee, frame } => vec![Given(callee), Given(frame), Function(resumer.clone())],
        OfferGlobal { ref global, is_writable } => vec![Global(global.clone()), Integer((is_writable != 0).into())],

        Require { requirement, value } => vec![Given(value), Integer(requirement as u64)],
        Convert { ref to, value } => vec![Given(value), Integer(to.scalar() as u64)],
        Wrapping { ref operator, ref integer, left, right } => {
            vec![Given(left), Given(right), Integer(operator.wrapping() as u64), Integer(integer.scalar() as u64)]
        }
        BigIntOperator { operator, left, right } => vec![Given(left), Given(right), Integer(operator as u64)],
        NewCollection { kind } => vec![Integer(kind as u64)],
        _ => return None,
    })
}
