//! A store: some instances, and the functions, globals, memories and tables that they share. The platform knows each of those
//! *items* by its number.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use wasmi::{Extern, ExternRef, Func, FuncType, Global, Instance, Memory, MemoryType, Mutability, Nullable};
use wasmi::{Ref, RefType, StoreLimits, StoreLimitsBuilder, Table, TableType, Val, ValType};

use super::module::{ENGINE, Module, START, Type, VALUE_TYPES};
use super::runs::{ImportCall, Suspended};
use crate::protocol::{Fallible, Fault, Handle, Loan, Recall, Shared};

/// A value as it travels. An `i64` is its digits, and a reference is the number of an item or of one of the platform's values.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Digits(String),
    Null,
}

pub struct Store {
    pub(super) inner: wasmi::Store<StoreLimits>,
    items: Vec<Extern>,
    /// By what an item prints as, since wasmi has no other way to compare two.
    numbers: HashMap<String, usize>,
    /// By their numbers in the platform.
    references: HashMap<usize, ExternRef>,
    /// The memories that the program has a buffer of, each with its number and its size at that time.
    lent: Vec<(usize, Memory, u64)>,
    /// The runs that wait for the program, with the innermost last.
    pub(super) suspended: Vec<Suspended>,
}

fn wrong_kind() -> Fault {
    Fault::of_type("the item is of another kind")
}

impl Store {
    fn number_of(&mut self, item: impl Into<Extern>) -> usize {
        let item = item.into();
        *self.numbers.entry(format!("{item:?}")).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }

    fn item(&self, number: usize) -> Fallible<Extern> {
        self.items.get(number).copied().ok_or_else(wrong_kind)
    }

    pub(super) fn function(&self, number: usize) -> Fallible<Func> {
        self.item(number)?.into_func().ok_or_else(wrong_kind)
    }

    fn external(&mut self, number: usize) -> ExternRef {
        *self.references.entry(number).or_insert_with(|| ExternRef::new(&mut self.inner, number))
    }

    pub(super) fn take_in(&mut self, value: Value, ty: ValType) -> Fallible<Val> {
        Ok(match (ty, value) {
            (ValType::I32, Value::Number(it)) => Val::I32(it as i32),
            (ValType::I64, Value::Digits(it)) => Val::I64(it.parse().map_err(Fault::of_type)?),
            (ValType::F32, Value::Number(it)) => (it as f32).into(),
            (ValType::F64, Value::Number(it)) => it.into(),
            (ValType::FuncRef, Value::Number(it)) => Val::FuncRef(self.function(it as usize)?.into()),
            (ValType::ExternRef, Value::Number(it)) => Val::ExternRef(self.external(it as usize).into()),
            _ => Val::default_for_ty(ty),
        })
    }

    fn take_reference(&mut self, value: Value, ty: RefType) -> Fallible<Ref> {
        match self.take_in(value, ty.into())? {
            Val::FuncRef(it) => Ok(Ref::Func(it)),
            Val::ExternRef(it) => Ok(Ref::Extern(it)),
            _ => Err(wrong_kind()),
        }
    }

    pub(super) fn give_out(&mut self, value: &Val) -> Value {
        match value {
            &Val::I32(it) => Value::Number(it.into()),
            Val::I64(it) => Value::Digits(it.to_string()),
            Val::F32(it) => Value::Number(it.to_float().into()),
            Val::F64(it) => Value::Number(it.to_float()),
            &Val::FuncRef(Nullable::Val(it)) => Value::Number(self.number_of(it) as f64),
            Val::ExternRef(Nullable::Val(it)) => {
                it.data(&self.inner).downcast_ref::<usize>().map_or(Value::Null, |&it| Value::Number(it as f64))
            }
            _ => Value::Null,
        }
    }

    /// A memory that has grown may have moved. The answer to any operation that can grow one must have these.
    pub(super) fn recall_grown(&mut self) -> Vec<Recall> {
        let grown = self.lent.extract_if(.., |(_, memory, size)| memory.size(&self.inner) != *size);
        grown.map(|(number, ..)| Recall(number)).collect()
    }
}

fn value_type(name: &str) -> Fallible<ValType> {
    VALUE_TYPES.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(wrong_kind)
}

/// It takes how many bytes a memory or a table may have.
pub fn new(room: f64) -> Fallible<Shared<Store>> {
    let limits = StoreLimitsBuilder::new().memory_size(room as usize).table_elements(room as usize / size_of::<Ref>());
    let unlimited = limits.instances(usize::MAX).memories(usize::MAX).tables(usize::MAX);
    let mut inner = wasmi::Store::new(&ENGINE, unlimited.build());
    inner.limiter(|limits| limits);
    let (items, numbers, references, lent, suspended) = Default::default();
    Ok(Shared::of(Store { inner, items, numbers, references, lent, suspended }))
}

/// A function whose calls the platform makes.
pub fn new_function(store: Shared<Store>, parameters: Vec<String>, results: Vec<String>) -> Fallible<usize> {
    let types = |names: Vec<String>| names.iter().map(|name| value_type(name)).collect::<Fallible<Vec<_>>>();
    let ty = FuncType::new(types(parameters)?, types(results)?);
    let store = &mut *store.lock();
    let number = store.items.len();
    let suspend = move |_: wasmi::Caller<_>, arguments: &[Val], _: &mut [Val]| {
        Err(wasmi::Error::host(ImportCall { function: number, arguments: arguments.into() }))
    };
    let function = Func::new(&mut store.inner, ty, suspend);
    Ok(store.number_of(function))
}

pub fn new_global(store: Shared<Store>, ty: String, is_mutable: bool, value: Value) -> Fallible<usize> {
    let store = &mut *store.lock();
    let value = store.take_in(value, value_type(&ty)?)?;
    let global = Global::new(&mut store.inner, value, if is_mutable { Mutability::Var } else { Mutability::Const });
    Ok(store.number_of(global))
}

pub fn new_memory(store: Shared<Store>, initial: u64, maximum: Option<u64>) -> Fallible<usize> {
    let store = &mut *store.lock();
    let mut ty = MemoryType::builder();
    ty.min(initial).max(maximum);
    let memory = Memory::new(&mut store.inner, ty.build().map_err(Fault::range)?).map_err(Fault::range)?;
    Ok(store.number_of(memory))
}

pub fn new_table(
    store: Shared<Store>,
    ty: String,
    initial: u32,
    maximum: Option<u32>,
    value: Value,
) -> Fallible<usize> {
    let store = &mut *store.lock();
    let ty = if ty == "externref" { RefType::Extern } else { RefType::Func };
    let value = store.take_reference(value, ty)?;
    let table = Table::new(&mut store.inner, TableType::new(ty, initial, maximum), value).map_err(Fault::range)?;
    Ok(store.number_of(table))
}

/// Gives the exports, and then the start function, which has yet to run. An import that does not fit is an `Error`, and a
/// segment that does not is a `RangeError`.
pub fn instantiate(
    store: Shared<Store>,
    module: Handle<Module>,
    imports: Vec<usize>,
) -> Fallible<(Vec<Option<usize>>, Option<usize>)> {
    let store = &mut *store.lock();
    let imports = imports.into_iter().map(|number| store.item(number)).collect::<Fallible<Vec<_>>>()?;
    let instance = Instance::new(&mut store.inner, &module.compiled, &imports).map_err(|error| match error.kind() {
        wasmi::errors::ErrorKind::Instantiation(_) if error.as_trap_code().is_none() => Fault::error(error),
        _ => Fault::range(error),
    })?;
    let mut export = |name: &str| instance.get_export(&store.inner, name).map(|it| store.number_of(it));
    Ok((module.exports.iter().map(|name| export(name)).collect(), export(START)))
}

pub fn type_of(store: Shared<Store>, item: usize) -> Fallible<Type> {
    let store = store.lock();
    Ok(Type::from(&store.item(item)?.ty(&store.inner)))
}

pub fn buffer(store: Shared<Store>, item: usize) -> Fallible<Loan> {
    let store = &mut *store.lock();
    let memory = store.item(item)?.into_memory().ok_or_else(wrong_kind)?;
    if store.lent.iter().all(|it| it.0 != item) {
        store.lent.push((item, memory, memory.size(&store.inner)));
    }
    // SAFETY: the store owns the bytes, and they move only when the memory grows, which is answered with `recall_grown`.
    Ok(unsafe { Loan::new(item, memory.data_mut(&mut store.inner)) })
}

pub fn size(store: Shared<Store>, item: usize) -> Fallible<u64> {
    let store = store.lock();
    Ok(store.item(item)?.into_table().ok_or_else(wrong_kind)?.size(&store.inner))
}

/// Gives the size that a memory or a table had. As the standard says, a memory's buffer is detached even if it adds nothing.
pub fn grow(store: Shared<Store>, item: usize, by: u64, value: Value) -> Fallible<(u64, Recall)> {
    let store = &mut *store.lock();
    let before = match store.item(item)? {
        Extern::Memory(memory) => memory.grow(&mut store.inner, by).map_err(Fault::range)?,
        Extern::Table(table) => {
            let value = store.take_reference(value, table.ty(&store.inner).element())?;
            table.grow(&mut store.inner, by, value).map_err(Fault::range)?
        }
        _ => return Err(wrong_kind()),
    };
    store.lent.retain(|it| it.0 != item);
    Ok((before, Recall(item)))
}

/// A global's value, or a table's element.
pub fn get(store: Shared<Store>, item: usize, index: u64) -> Fallible<Value> {
    let store = &mut *store.lock();
    let value = match store.item(item)? {
        Extern::Global(global) => global.get(&store.inner),
        Extern::Table(table) => {
            table.get(&store.inner, index).ok_or_else(|| Fault::range("invalid table index"))?.into()
        }
        _ => return Err(wrong_kind()),
    };
    Ok(store.give_out(&value))
}

pub fn set(store: Shared<Store>, item: usize, index: u64, value: Value) -> Fallible<()> {
    let store = &mut *store.lock();
    match store.item(item)? {
        Extern::Global(global) => {
            let value = store.take_in(value, global.ty(&store.inner).content())?;
            global.set(&mut store.inner, value).map_err(Fault::of_type)
        }
        Extern::Table(table) => {
            let value = store.take_reference(value, table.ty(&store.inner).element())?;
            table.set(&mut store.inner, index, value).map_err(Fault::range)
        }
        _ => Err(wrong_kind()),
    }
}
