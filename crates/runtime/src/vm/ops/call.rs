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

const MOST_ARGUMENTS: usize = 1 << 24;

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
        self.as_function().is_some_and(Function::constructs) || self.ends_in_constructor()
    }

    /// Looks through bound functions and proxies.
    #[inline(never)]
    fn ends_in_constructor(mut self) -> bool {
        while let Some(target) = bound_target(self).or_else(|| proxy::original_target(self).map(Self::from)) {
            self = target;
        }
        self.as_function().is_some_and(Function::constructs)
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
    #[inline]
    pub fn callable(&mut self, value: Value) -> Completion {
        if value.is_callable() { Ok(value) } else { self.not_callable(value) }
    }

    #[cold]
    fn not_callable(&mut self, value: Value) -> Completion {
        let message = match value.type_name(self).text(self) {
            kind if value.is_object() || value.is_undefined() || kind == "symbol" || kind == "bigint" => {
                format!("{kind} is not a function")
            }
            kind => format!("{kind} {} is not a function", self.describe_with_quotes(value)),
        };
        Err(self.type_error(&message))
    }

    #[inline]
    pub fn construct(&mut self, callee: Value, new_target: Value, arguments: &[Value]) -> Completion {
        match callee.as_function() {
            Some(function) if function.is_of_kind(FunctionKind::Class) => {
                function.enter(self, Value::UNDEFINED, new_target, arguments)
            }
            Some(function) if function.is_of_kind(FunctionKind::Plain) => {
                let this = self.create_this(new_target)?;
                function.initialize(self, this, new_target, arguments)
            }
            _ if !callee.is_constructor() => Err(self.type_error_about("{} is not a constructor", callee)),
            Some(function) => function.enter(self, Value::UNDEFINED, new_target, arguments),
            None => proxy::construct(self, callee, new_target, arguments),
        }
    }

    /// An empty object for a constructor to fill in.
    #[inline]
    pub fn create_this(&mut self, new_target: Value) -> Completion<Object> {
        let prototype = new_target.as_object().and_then(|class| class.recall(self, self.names.prototype)?.as_object());
        let known = prototype.and_then(|prototype| prototype.shape().instance_root.get());
        let shape = known.map_or_else(|| self.find_instance_root(new_target), Ok)?;
        Ok(Object::of_shape(self, shape))
    }

    #[inline(never)]
    fn find_instance_root(&mut self, new_target: Value) -> Completion<Shape> {
        let prototype = self.instance_prototype(new_target, Builtin::Object)?;
        if prototype.shape().prototype().is_none() && new_target.is_object() {
            super::describe::note_maker(self, new_target, prototype);
        }
        let root = Shape::root(self, Some(prototype), instance_capacity(new_target, prototype));
        prototype.shape().instance_root.set(Some(root));
        Ok(root)
    }

    /// Hands `take` a list of so many arguments, which no program can reach. Something else must keep each one alive.
    #[inline]
    pub fn with_arguments(
        &mut self,
        count: usize,
        argument: impl Fn(usize) -> Value,
        take: impl FnOnce(&mut Self, &[Value]) -> Completion,
    ) -> Completion {
        const MOST_ON_STACK: usize = 8;
        let mut few = [Value::UNDEFINED; MOST_ON_STACK];
        if let Some(few) = few.get_mut(..count) {
            few.iter_mut().enumerate().for_each(|(at, slot)| *slot = argument(at));
            return take(self, few);
        }
        let many = Array::with_capacity(self, count);
        many.extend(self, (0..count).map(argument));
        many.with_values(|arguments| take(self, arguments))
    }

    /// Hands `take` the elements of an array-like, as a list of arguments.
    #[inline]
    pub fn with_list_from(&mut self, list: Value, take: impl FnOnce(&mut Self, &[Value]) -> Completion) -> Completion {
        let of_arguments = |object: Object| {
            let elements = object.ordinary_elements()?;
            (object.recall(self, self.names.length) == Some(elements.len().into())).then_some(elements)
        };
        let known = list.as_array().or_else(|| of_arguments(list.as_object()?));
        let is_whole = |array: &Array| array.len() <= MOST_ARGUMENTS && array.iter().count() == array.len();
        let array = known.filter(is_whole).map_or_else(|| self.list_from(list), Ok)?;
        self.with_arguments(array.len(), |at| array.elements()[at].get(), take)
    }

    /// [GetMethod](https://tc39.es/ecma262/#sec-getmethod).
    #[inline]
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
        let Some(object) = value.as_object() else {
            return Err(self.type_error("CreateListFromArrayLike called on non-object"));
        };
        let length = object.length(self)?;
        if length > MOST_ARGUMENTS as u64 {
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

/// How many properties the code of a constructor, and of those that it extends, gives to `this`.
pub fn slots_asked_by(constructor: Value) -> u32 {
    let chain = std::iter::successors(constructor.as_object(), |class| class.shape().prototype());
    chain.map_while(|class| class.as_function()?.info()).map(|info| info.instance_slots).sum()
}

/// How many inline slots the instances of a constructor get: what its code asks for, and what others have come to need.
pub fn instance_capacity(constructor: Value, prototype: Object) -> u32 {
    const MOST_LEARNT: u32 = 12;
    let asked = slots_asked_by(constructor);
    let wanted = u32::from(prototype.shape().most_in_heir.get()).clamp(asked, asked + MOST_LEARNT);
    if wanted == 0 { Object::USUAL_CAPACITY } else { wanted.min((4 * LARGEST_INLINE_CELL - SLOTS) / 8) }
}
