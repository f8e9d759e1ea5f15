//! [Resource management](https://tc39.es/ecma262/#sec-operations-on-disposable-objects): what `using` compiles to, and the
//! two stacks.

use super::prelude::*;
use super::{error, promise};
use crate::vm::jobs::{Reaction, Settlement};
use crate::vm::record::Record;

/// Resources, to be disposed of last first.
struct Stack {
    /// `None` for that of a `using` declaration.
    class: Option<Builtin>,
    /// Each is a record of a method, its `this`, its argument or `EMPTY`, and a [`Wait`].
    resources: Cell<Array>,
    is_disposed: Cell<bool>,
    failure: Cell<Option<Value>>,
    /// Whether an `await` is owed for a resource that is `null` or `undefined`, and whether one has happened.
    owes_await: Cell<bool>,
    has_awaited: Cell<bool>,
}

trace_fields!(unsafe Stack: resources, failure);

impl Payload for Stack {}

/// What is awaited after disposing of a resource.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wait {
    Nothing,
    Result,
    /// `undefined`, for a synchronous method of an asynchronous resource.
    Tick,
}

/// What `using` compiles to calls of. To dispose of a stack, compiled code calls `step` until that returns the stack
/// itself. It awaits any other result, and passes any exception to `fail`.
pub static USING: Definition = Definition {
    statics: &[
        Method::new("begin", 0, |cx, _| {
            Ok(cx.prototype(Builtin::Object)).map(|prototype| create(cx, prototype, None).into())
        }),
        Method::new("add", 3, |cx, call| own(cx, call)?.add(cx, call.argument(1), call.argument(2).is_truthy())),
        Method::new("fail", 2, |cx, call| {
            own(cx, call).map(|stack| stack.fail(cx, call.argument(0), call.argument(1))).map(Value::from)
        }),
        Method::new("step", 1, |cx, call| Ok(own(cx, call)?.step(cx, call.argument(0))?.unwrap_or(call.argument(0)))),
        Method::new("finish", 1, |cx, call| own(cx, call)?.finish(cx)),
    ],
    ..Definition::EMPTY
};

/// The stack that `Using.begin` has made, which the other functions take first.
fn own<'a>(cx: &mut Context, call: &Call) -> Completion<&'a Stack> {
    let stack = call.argument(0);
    stack.with_payload().map(|(_, stack)| stack).ok_or_else(|| stack.is_not(cx, "a stack of resources"))
}

macro_rules! stack_class {
    ($definition:ident $class:ident $name:literal $dispose:literal $run:ident $symbol:literal) => {
        pub static $definition: Definition = Definition {
            // https://tc39.es/ecma262/#sec-disposablestack
            // https://tc39.es/ecma262/#sec-asyncdisposablestack
            constructor: Some(Method::constructor($name, 0, |cx, call| {
                cx.constructed_prototype(call, Builtin::$class)
                    .map(|prototype| create(cx, prototype, Some(Builtin::$class)).into())
            })),
            methods: &[
                // https://tc39.es/ecma262/#sec-disposablestack.prototype.use
                // https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.use
                Method::new("use", 1, |cx, call| {
                    open(cx, call, Builtin::$class)?.add(
                        cx,
                        call.argument(0),
                        Builtin::$class != Builtin::DisposableStack,
                    )
                }),
                // https://tc39.es/ecma262/#sec-disposablestack.prototype.adopt
                // https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.adopt
                Method::new("adopt", 2, |cx, call| {
                    open(cx, call, Builtin::$class)?.defer(cx, call.argument(1), call.argument(0))
                }),
                // https://tc39.es/ecma262/#sec-disposablestack.prototype.defer
                // https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.defer
                Method::new("defer", 1, |cx, call| {
                    open(cx, call, Builtin::$class)?.defer(cx, call.argument(0), Value::EMPTY)
                }),
                // https://tc39.es/ecma262/#sec-disposablestack.prototype.move
                // https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.move
                Method::new("move", 0, |cx, call| move_out(cx, call, Builtin::$class)),
                // https://tc39.es/ecma262/#sec-disposablestack.prototype.dispose
                // https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.disposeAsync
                Method::new($dispose, 0, $run),
                // https://tc39.es/ecma262/#sec-get-disposablestack.prototype.disposed
                // https://tc39.es/ecma262/#sec-get-asyncdisposablestack.prototype.disposed
                Method::new("get disposed", 0, |cx, call| {
                    Ok(this(cx, call, Builtin::$class)?.is_disposed.get().into())
                }),
            ],
            tag: Some($name),
            finish: |cx, made| cx.alias(made.prototype, $symbol, $dispose),
            ..Definition::EMPTY
        };
    };
}

stack_class!(DISPOSABLE_STACK DisposableStack "DisposableStack" "dispose" dispose "[Symbol.dispose]");
stack_class!(ASYNC_DISPOSABLE_STACK AsyncDisposableStack "AsyncDisposableStack" "disposeAsync" dispose_async "[Symbol.asyncDispose]");

fn create(cx: &mut Context, prototype: Object, class: Option<Builtin>) -> Object {
    let resources = Cell::new(Array::new(cx));
    let (is_disposed, failure, owes_await, has_awaited) = Default::default();
    Object::with_payload(cx, prototype, Stack { class, resources, is_disposed, failure, owes_await, has_awaited })
}

fn this<'a>(cx: &mut Context, call: &Call, class: Builtin) -> Completion<&'a Stack> {
    let stack = call.this.with_payload::<Stack>().map(|(_, stack)| stack).filter(|stack| stack.class == Some(class));
    stack.ok_or_else(|| call.incompatible_receiver(cx))
}

fn open<'a>(cx: &mut Context, call: &Call, class: Builtin) -> Completion<&'a Stack> {
    let stack = this(cx, call, class)?;
    if stack.is_disposed.get() {
        Err(cx.error(Builtin::ReferenceError, "The stack has already been disposed of"))
    } else {
        Ok(stack)
    }
}

impl Stack {
    fn push(&self, cx: &mut Context, [method, this, argument]: [Value; 3], wait: Wait) {
        let resource = Record::of(cx, &[method, this, argument, (wait as u32).into()]);
        self.resources.get().push(cx, resource.into());
    }

    fn add(&self, cx: &mut Context, value: Value, is_async: bool) -> Completion {
        if value.is_nullish() {
            self.owes_await.set(self.owes_await.get() || is_async);
            return Ok(value);
        } else if !value.is_object() {
            return Err(cx.type_error("An object is expected with `using` declarations"));
        }
        let (method, wait) = match is_async.then(|| cx.get_method(value, cx.symbols.async_dispose)).transpose()? {
            Some(Some(method)) => (Some(method), Wait::Result),
            _ => (cx.get_method(value, cx.symbols.dispose)?, if is_async { Wait::Tick } else { Wait::Nothing }),
        };
        let method = method.ok_or_else(|| cx.type_error("Symbol(Symbol.dispose) is not a function"))?;
        self.push(cx, [method, value, Value::EMPTY], wait);
        Ok(value)
    }

    fn defer(&self, cx: &mut Context, callback: Value, argument: Value) -> Completion {
        let callback = cx.callable(callback)?;
        self.push(
            cx,
            [callback, Value::UNDEFINED, argument],
            if self.class == Some(Builtin::DisposableStack) { Wait::Nothing } else { Wait::Result },
        );
        Ok(argument.present().unwrap_or_default())
    }

    fn fail(&self, cx: &mut Context, holder: Value, exception: Value) {
        let failure = self.failure.get().map_or(exception, |suppressed| {
            let both = error::new(cx, Builtin::SuppressedError, "An error was suppressed during disposal.");
            both.put(cx, "error", exception, Flags::HIDDEN);
            both.put(cx, "suppressed", suppressed, Flags::HIDDEN);
            both.into()
        });
        self.failure.set(Some(failure));
        holder.as_object().into_iter().for_each(|holder| cx.heap.barrier(holder));
    }

    /// Disposes of resources up to one that gives something to await.
    fn step(&self, cx: &mut Context, holder: Value) -> Completion<Option<Value>> {
        let resources = self.resources.get();
        while let Some(resource) = resources.len().checked_sub(1).and_then(|last| resources.element(last)?.as_record())
        {
            resources.set_len(cx, resources.len() - 1);
            let outcome = cx.call(resource.get(0), resource.get(1), resource.get(2).present().as_slice());
            let is = |wait: Wait| resource.get(3) == (wait as u32).into();
            match cx.attempt(outcome)? {
                Err(exception) => self.fail(cx, holder, exception),
                Ok(_) if is(Wait::Nothing) => {}
                Ok(result) => {
                    self.has_awaited.set(true);
                    return Ok(Some(if is(Wait::Result) { result } else { Value::UNDEFINED }));
                }
            }
        }
        Ok((self.owes_await.take() && !self.has_awaited.get()).then_some(Value::UNDEFINED))
    }

    fn finish(&self, cx: &mut Context) -> Completion {
        self.failure.take().map_or(Ok(Value::UNDEFINED), |exception| Err(cx.throw(exception)))
    }
}

fn move_out(cx: &mut Context, call: &Call, class: Builtin) -> Completion {
    let old = open(cx, call, class)?;
    let prototype = cx.prototype(class);
    let object = create(cx, prototype, Some(class));
    let holder = call.this.to_object(cx)?;
    object.payload::<Stack>().into_iter().for_each(|new| {
        new.resources.swap(&old.resources);
        new.owes_await.swap(&old.owes_await);
    });
    old.is_disposed.set(true);
    cx.heap.barrier(holder);
    Ok(object.into())
}

fn dispose(cx: &mut Context, call: &Call) -> Completion {
    let stack = this(cx, call, Builtin::DisposableStack)?;
    if stack.is_disposed.replace(true) {
        Ok(Value::UNDEFINED)
    } else {
        stack.step(cx, call.this).and_then(|_| stack.finish(cx))
    }
}

fn dispose_async(cx: &mut Context, call: &Call) -> Completion {
    fn go_on(cx: &mut Context, data @ [promise, holder, _]: [Value; 3], awaited: Settlement) -> Completion<()> {
        let (_, stack) = holder.with_payload::<Stack>().ok_or(Thrown)?;
        awaited.err().into_iter().for_each(|reason| stack.fail(cx, holder, reason));
        match stack.step(cx, holder)? {
            Some(value) => promise::wait(cx, value, Reaction { run: go_on, data })?
                .map_or(Ok(()), |reason| go_on(cx, data, Err(reason))),
            None => promise::conclude(cx, promise, stack.failure.take().map_or(Ok(Value::UNDEFINED), Err)),
        }
    }
    let promise = Value::from(promise::pending(cx));
    let stack = this(cx, call, Builtin::AsyncDisposableStack);
    match cx.attempt(stack)? {
        Ok(stack) if !stack.is_disposed.replace(true) => go_on(cx, [promise, call.this, promise], Ok(promise))?,
        other => promise::conclude(cx, promise, other.map(|_| Value::UNDEFINED))?,
    }
    Ok(promise)
}
