//! Calling and constructing.

use crate::abi::data::FunctionKind;
use crate::abi::layout::context::LARGEST_INLINE_CELL;
use crate::abi::layout::object::SLOTS;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::{IntoKey, Key};
use crate::vm::object::bound::bound_target;
use crate::vm::object::{Array, Function, Object, Shape, proxy};
use crate::vm::value::{Completion, Value};

impl Value {
    #[inline]
    pub fn as_function(self) -> Option<Function> {
        self.as_object()?.as_function()
    }

    #[inline]
    pub fn is_callable(self) -> bool {
        self.as_function().is_some()
            || proxy::original_target(self).is_some_and(|target| target.as_function().is_some())
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        let is_plain = |function: Function| function.is_of_kind(FunctionKind::Plain);
        self.as_function().is_some_and(|function| function.is_of_kind(FunctionKind::Class) || is_plain(function))
            || self.ends_in_constructor()
    }

    /// Looks through bound functions and proxies.
    #[inline(never)]
    fn ends_in_constructor(mut self) -> bool {
        while let Some(target) = bound_target(self).or_else(|| proxy::original_target(self).map(Self::from)) {
            self = target;
        }
        self.as_function().is_some_and(|function| match function.info() {
            Some(info) => matches!(info.kind, FunctionKind::Plain | FunctionKind::Class),
            None => function.method().is_some_and(|method| method.is_constructor),
        })
    }
}

impl Context {
    #[inline]
    pub fn call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> Completion {
        match callee.as_function() {
            Some(function) => function.enter(self, this, Value::UNDEFINED, arguments),
            None => self.callable(callee).and_then(|_| proxy::call(self, callee, this, arguments)),
        }
    }

    /// The value, or `TypeError` if it cannot be called.
    pub fn callable(&mut self, value: Value) -> Completion {
        if value.is_callable() {
            return Ok(value);
        }
        let message = match value.type_name(self).text(self) {
            kind if value.is_object() || value.is_undefined() || kind == "symbol" || kind == "bigint" => {
                format!("{kind} is not a function")
            }
            kind => format!("{kind} {} is not a function", self.describe_with_quotes(value)),
        };
        Err(self.type_error(&message))
    }

    pub fn construct(&mut self, callee: Value, new_target: Value, arguments: &[Value]) -> Completion {
        match callee.as_function() {
            Some(function) if function.is_of_kind(FunctionKind::Class) => {
                function.enter(self, Value::UNDEFINED, new_target, arguments)
            }
            Some(function) if function.is_of_kind(FunctionKind::Plain) => {
                let prototype = self.instance_prototype(new_target, Builtin::Object)?;
                if prototype.shape().prototype().is_none() {
                    super::describe::note_maker(self, new_target, prototype);
                }
                let shape = Shape::root(self, Some(prototype), instance_capacity(new_target, prototype));
                let this = Object::of_shape(self, shape).into();
                let result = function.enter(self, this, new_target, arguments)?;
                Ok(if result.is_object() { result } else { this })
            }
            _ if !callee.is_constructor() => Err(self.type_error_about("{} is not a constructor", callee)),
            Some(function) => function.enter(self, Value::UNDEFINED, new_target, arguments),
            None => proxy::construct(self, callee, new_target, arguments),
        }
    }

    /// [GetMethod](https://tc39.es/ecma262/#sec-getmethod).
    pub fn get_method(&mut self, value: Value, key: Key) -> Completion<Option<Value>> {
        let method = self.get(value, key)?;
        if method.is_nullish() { Ok(None) } else { self.callable(method).map(Some) }
    }

    /// `value[key](...arguments)`.
    pub fn invoke(&mut self, value: Value, key: impl IntoKey, arguments: &[Value]) -> Completion {
        let key = key.into_key(self);
        let method = self.get(value, key)?;
        self.call(method, value, arguments)
    }

    /// [CreateListFromArrayLike](https://tc39.es/ecma262/#sec-createlistfromarraylike).
    pub fn list_from(&mut self, value: Value) -> Completion<Array> {
        const MOST_ARGUMENTS: u64 = 1 << 24;
        let Some(object) = value.as_object() else {
            return Err(self.type_error("CreateListFromArrayLike called on non-object"));
        };
        let length = object.length(self)?;
        if length > MOST_ARGUMENTS {
            return Err(self.stack_overflow());
        }
        let list = Array::with_capacity(self, length as usize);
        for index in 0..length {
            let element = object.get(self, index)?;
            list.push(self, element);
        }
        Ok(list)
    }

    /// [SpeciesConstructor](https://tc39.es/ecma262/#sec-speciesconstructor).
    pub fn species(&mut self, object: Object, default: Builtin) -> Completion {
        let species = match object.get(self, self.names.constructor)?.defined().map(Value::as_object) {
            Some(Some(constructor)) => constructor.get(self, self.symbols.species)?,
            Some(None) => return Err(self.type_error("The .constructor property is not an object")),
            None => Value::UNDEFINED,
        };
        match species {
            _ if species.is_nullish() => Ok(self.constructor(default).into()),
            _ if species.is_constructor() => Ok(species),
            _ => Err(self.type_error("object.constructor[Symbol.species] is not a constructor")),
        }
    }
}

/// How many inline slots the instances of a constructor get: what its code asks for, and what others have come to need.
pub fn instance_capacity(constructor: Value, prototype: Object) -> u32 {
    const MOST_LEARNT: u32 = 12;
    let chain = std::iter::successors(constructor.as_object(), |class| class.shape().prototype());
    let asked: u32 = chain.map_while(|class| class.as_function()?.info()).map(|info| info.instance_slots).sum();
    let wanted = u32::from(prototype.shape().most_in_heir.get()).clamp(asked, asked + MOST_LEARNT);
    if wanted == 0 { Object::USUAL_CAPACITY } else { wanted.min((4 * LARGEST_INLINE_CELL - SLOTS) / 8) }
}
