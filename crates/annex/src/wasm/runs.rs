//! Calling a module's functions, a step at a time.

use serde::Serialize;
use wasmi::{ResumableCall, ResumableCallHostTrap, ResumableCallOutOfFuel, TrapCode, Val, ValType};

use super::store::{Store, Value};
use crate::protocol::{Fallible, Fault, Recall, Shared};

/// About ten milliseconds' worth.
const FUEL: u64 = 10_000_000;

/// The error by which an import suspends the run that has called it.
#[derive(Debug)]
pub(super) struct ImportCall {
    pub function: usize,
    pub arguments: Vec<Val>,
}

impl std::fmt::Display for ImportCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a call of the import {}", self.function)
    }
}

impl wasmi::errors::HostError for ImportCall {}

enum Pause {
    Import(ResumableCallHostTrap),
    OutOfFuel(ResumableCallOutOfFuel),
}

pub(super) struct Suspended {
    pause: Pause,
    /// The room for the run's results.
    results: Vec<Val>,
}

/// Why a step has ended.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Stop {
    Return,
    /// The run waits for the result of an import.
    Call,
    /// The run has ended in a call of an import, whose results are its own.
    TailCall,
    /// The run waits only so that the program can be stopped.
    Rest,
    Trap,
    StackOverflow,
}

/// The reason, the values that are returned or passed, the import that is called, a trap's message, and the buffers that are gone.
#[derive(Serialize)]
pub struct Step(Stop, Vec<Value>, usize, Option<String>, Vec<Recall>);

fn take_all(store: &mut Store, values: Vec<Value>, types: &[ValType]) -> Fallible<Vec<Val>> {
    values.into_iter().zip(types).map(|(value, &ty)| store.take_in(value, ty)).collect()
}

fn step(store: &mut Store, outcome: Result<ResumableCall, wasmi::Error>, results: Vec<Val>) -> Step {
    let import =
        |error: &wasmi::Error| error.downcast_ref::<ImportCall>().map(|it| (it.function, it.arguments.clone()));
    let mut message = None;
    let (stop, (function, values)) = match outcome {
        Ok(ResumableCall::Finished) => (Stop::Return, (0, results)),
        Ok(ResumableCall::HostTrap(pause)) => {
            let call = import(pause.host_error()).unwrap_or_default();
            store.suspended.push(Suspended { pause: Pause::Import(pause), results });
            (Stop::Call, call)
        }
        Ok(ResumableCall::OutOfFuel(pause)) => {
            store.suspended.push(Suspended { pause: Pause::OutOfFuel(pause), results });
            (Stop::Rest, Default::default())
        }
        Err(error) if let Some(call) = import(&error) => (Stop::TailCall, call),
        Err(error) if error.as_trap_code() == Some(TrapCode::StackOverflow) => {
            (Stop::StackOverflow, Default::default())
        }
        Err(error) => {
            message = Some(error.to_string());
            (Stop::Trap, Default::default())
        }
    };
    Step(stop, values.iter().map(|value| store.give_out(value)).collect(), function, message, store.recall_grown())
}

pub fn call(store: Shared<Store>, function: usize, arguments: Vec<Value>) -> Fallible<Step> {
    let store = &mut *store.lock();
    let function = store.function(function)?;
    let ty = function.ty(&store.inner);
    let arguments = take_all(store, arguments, ty.params())?;
    let mut results = Vec::from_iter(ty.results().iter().map(|&ty| Val::default_for_ty(ty)));
    store.inner.set_fuel(FUEL).map_err(Fault::error)?;
    let outcome = function.call_resumable(&mut store.inner, &arguments, &mut results);
    Ok(step(store, outcome, results))
}

/// Goes on with the innermost run, given the results of any import that it waits for.
pub fn resume(store: Shared<Store>, returned: Vec<Value>) -> Fallible<Step> {
    let store = &mut *store.lock();
    let Suspended { pause, mut results } = store.suspended.pop().ok_or_else(|| Fault::error("nothing is running"))?;
    let outcome = match pause {
        Pause::Import(pause) => {
            let ty = pause.host_func().ty(&store.inner);
            let returned = take_all(store, returned, ty.results())?;
            pause.resume(&mut store.inner, &returned, &mut results)
        }
        Pause::OutOfFuel(pause) => {
            store.inner.set_fuel(FUEL.saturating_add(pause.required_fuel())).map_err(Fault::error)?;
            pause.resume(&mut store.inner, &mut results)
        }
    };
    Ok(step(store, outcome, results))
}

/// Drops the innermost run, whose import has thrown.
pub fn abandon(store: Shared<Store>) -> Fallible<()> {
    store.lock().suspended.pop();
    Ok(())
}
