//! Throwing and catching, and the errors that the runtime itself throws.

use super::builtin::Builtin;
use super::context::Context;
use super::object::Flags;
use super::value::{Completion, Thrown, Value};

impl Context {
    #[cold]
    pub fn stack_overflow(&mut self) -> Thrown {
        self.range_error("Maximum call stack size exceeded")
    }

    pub fn throw(&mut self, value: Value) -> Thrown {
        self.pending = Some(value);
        Thrown
    }

    /// Takes the pending exception, unless the program is ending.
    pub fn catch(&mut self, _: Thrown) -> Completion {
        self.pending.take().ok_or(Thrown)
    }

    /// Turns a throw into an inner `Err`, and lets the program's end through.
    pub fn attempt<T>(&mut self, outcome: Completion<T>) -> Completion<Result<T, Value>> {
        outcome.map(Ok).or_else(|thrown| self.catch(thrown).map(Err))
    }

    #[cold]
    pub fn error(&mut self, class: Builtin, message: &str) -> Thrown {
        let error = (self.realm.catalogue.new_error)(self, class, message);
        self.throw(error.into())
    }

    /// Throws an error that has one of Node's codes.
    pub fn coded_error(&mut self, class: Builtin, code: &str, message: &str) -> Thrown {
        let error = (self.realm.catalogue.new_error)(self, class, message);
        let code = self.string(code);
        error.put(self, "code", code, Flags::DATA);
        self.throw(error.into())
    }

    pub fn type_error(&mut self, message: &str) -> Thrown {
        self.error(Builtin::TypeError, message)
    }

    pub fn range_error(&mut self, message: &str) -> Thrown {
        self.error(Builtin::RangeError, message)
    }

    /// Throws a `TypeError` whose message has a description of the value in place of `{}`.
    #[cold]
    pub fn type_error_about(&mut self, message: &str, value: Value) -> Thrown {
        let message = message.replacen("{}", &self.describe(value), 1);
        self.type_error(&message)
    }
}
