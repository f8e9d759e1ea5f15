//! Function objects, compiled and native.

use std::cell::Cell;
use std::ffi::c_void;

use super::shape::Mode;
use super::{Flags, Object, ObjectCell, Shape, Template};
use crate::abi::data::{Entry, FunctionInfo, FunctionKind};
use crate::abi::layout::{function, kind};
use crate::gc::Gc;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::object::Payload;
use crate::vm::string::Str;
use crate::vm::value::{Completion, Thrown, Value};

const NATIVE: usize = function::NOT_COMPILED as usize;

pub type Function = Gc<FunctionCell>;

/// The captured values follow.
#[repr(C)]
pub struct FunctionCell {
    object: ObjectCell,
    entry: Cell<Entry>,
    /// The address of a [`FunctionInfo`], or that of a [`Method`] with [`NATIVE`] set.
    code: usize,
}

const _: () = {
    assert!(std::mem::offset_of!(FunctionCell, entry) == function::ENTRY as usize);
    assert!(std::mem::offset_of!(FunctionCell, code) == function::INFO as usize);
    assert!(size_of::<FunctionCell>() == function::CAPTURES as usize);
};

pub type NativeFn = fn(&mut Context, &Call) -> Completion;

/// A function that is written in Rust.
#[derive(Clone, Copy)]
pub struct Method {
    /// `[Symbol.iterator]` and the like name a well-known symbol; `get size` is a getter.
    pub name: &'static str,
    pub length: u8,
    pub run: NativeFn,
    /// How many values a closure of it holds.
    pub captures: u8,
    pub is_constructor: bool,
}

impl Method {
    pub const fn new(name: &'static str, length: u8, run: NativeFn) -> Self {
        Self { name, length, run, captures: 0, is_constructor: false }
    }

    pub const fn constructor(name: &'static str, length: u8, run: NativeFn) -> Self {
        Self { is_constructor: true, ..Self::new(name, length, run) }
    }

    /// A nameless function that holds some values.
    pub const fn closure(length: u8, captures: u8, run: NativeFn) -> Self {
        Self { captures, ..Self::new("", length, run) }
    }
}

/// What a native function is called with.
pub struct Call<'a> {
    pub callee: Function,
    pub this: Value,
    /// `undefined`, unless the function is being constructed.
    pub new_target: Value,
    pub arguments: &'a [Value],
}

impl Call<'_> {
    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    /// The arguments from a position on.
    pub fn rest(&self, from: usize) -> &[Value] {
        self.arguments.get(from..).unwrap_or_default()
    }

    pub fn captured(&self, index: usize) -> Value {
        self.callee.captures()[index].get()
    }
}

unsafe extern "C" fn enter_native(
    context: *mut c_void,
    callee: u64,
    this: u64,
    new_target: u64,
    argc: usize,
    argv: *const u64,
) -> u64 {
    // SAFETY: an entry is called with the context, its own function and live values.
    let (cx, call) = unsafe {
        let callee = Function::from_address((callee & crate::abi::bits::PAYLOAD_MASK) as usize);
        let arguments = if argc == 0 { &[] } else { std::slice::from_raw_parts(argv.cast(), argc) };
        let this = Value::from_bits(this);
        let new_target = Value::from_bits(new_target);
        (&mut *context.cast::<Context>(), Call { callee, this, new_target, arguments })
    };
    let method = call.callee.method().expect("only native functions have this entry");
    stoppable(Value::THREW, || cx.check_stack().and_then(|()| (method.run)(cx, &call)).into()).bits()
}

impl Object {
    #[inline]
    pub fn as_function(self) -> Option<Function> {
        // SAFETY: objects of this kind are functions.
        (self.kind() == kind::FUNCTION).then(|| unsafe { self.cast() })
    }

    /// Gives a function its own properties, which most never need.
    #[inline]
    pub(super) fn finish_function(self, cx: &mut Context) {
        if self.shape().mode.get() == Mode::UnfinishedFunction {
            self.as_function().into_iter().for_each(|function| function.add_own_properties(cx));
        }
    }
}

impl From<Function> for Value {
    #[inline]
    fn from(function: Function) -> Self {
        function.object().into()
    }
}

impl Function {
    /// The shape of new functions with a prototype.
    pub fn shape_for(cx: &mut Context, prototype: Object) -> Shape {
        Shape::root_of_mode(cx, Some(prototype), 0, Mode::UnfinishedFunction)
    }

    #[inline]
    fn allocate(cx: &mut Context, shape: Shape, entry: Entry, code: usize, captures: &[Value]) -> Self {
        let contents = FunctionCell { object: ObjectCell::new(kind::FUNCTION, shape), entry: Cell::new(entry), code };
        let function = cx.allocate(contents, 8 * captures.len());
        assert_eq!(function.captures().len(), captures.len());
        function.captures().iter().zip(captures).for_each(|(slot, &value)| slot.set(value));
        function
    }

    #[inline]
    pub fn compiled(cx: &mut Context, shape: Shape, info: &'static FunctionInfo, captures: &[Value]) -> Self {
        Self::allocate(cx, shape, info.entry.get(), std::ptr::from_ref(info) as usize, captures)
    }

    pub fn native(cx: &mut Context, method: &'static Method, captures: &[Value]) -> Self {
        let shape = cx.realm.function_shape();
        Self::native_of_shape(cx, shape, method, captures)
    }

    pub fn native_of_shape(cx: &mut Context, shape: Shape, method: &'static Method, captures: &[Value]) -> Self {
        Self::allocate(cx, shape, enter_native, std::ptr::from_ref(method) as usize | NATIVE, captures)
    }

    #[inline]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an object.
        unsafe { self.cast() }
    }

    #[inline]
    pub fn info(self) -> Option<&'static FunctionInfo> {
        // SAFETY: the code outlives the context, or else the closure keeps its script alive.
        (self.code & NATIVE == 0).then(|| unsafe { &*(self.code as *const FunctionInfo) })
    }

    #[inline]
    pub fn method(self) -> Option<&'static Method> {
        // SAFETY: the address came from a static reference.
        (self.code & NATIVE != 0).then(|| unsafe { &*((self.code - NATIVE) as *const Method) })
    }

    #[inline]
    pub fn captures<'a>(self) -> &'a [Cell<Value>] {
        let count = self.info().map(|info| info.captures).or(self.method().map(|method| method.captures.into()));
        // SAFETY: the function was made with that many.
        unsafe { self.trailing(count.unwrap_or(0) as usize) }
    }

    /// Where its captures start.
    #[inline]
    pub fn first_capture(self) -> *const Value {
        (self.address() + function::CAPTURES as usize) as *const Value
    }

    /// Gives it the entry that its function now has.
    pub fn renew_entry(self) {
        self.info().into_iter().for_each(|info| self.entry.set(info.entry.get()));
    }

    /// Whether it is a closure of this native function.
    #[inline]
    pub fn is(self, method: &'static Method) -> bool {
        self.code == std::ptr::from_ref(method) as usize | NATIVE
    }

    #[inline]
    pub fn is_of_kind(self, kind: FunctionKind) -> bool {
        self.info().is_some_and(|info| info.kind == kind)
    }

    /// As [`Self::enter`], but it gives `THREW` in place of an error, so that it can be a tail call.
    #[inline(always)]
    pub fn jump(self, cx: &mut Context, this: Value, new_target: Value, arguments: &[Value]) -> Value {
        let context = std::ptr::from_mut(cx).cast();
        let callee = Value::from(self).bits();
        let argv = arguments.as_ptr().cast();
        // SAFETY: an entry takes any values, and returns one.
        unsafe {
            Value::from_bits(self.entry.get()(context, callee, this.bits(), new_target.bits(), arguments.len(), argv))
        }
    }

    /// Runs the function's code. Constructing a plain function takes more than this.
    #[inline]
    pub fn enter(self, cx: &mut Context, this: Value, new_target: Value, arguments: &[Value]) -> Completion {
        self.jump(cx, this, new_target, arguments).completion()
    }

    /// Runs a plain function as the constructor of a new object.
    #[inline]
    pub fn initialize(self, cx: &mut Context, this: Object, new_target: Value, arguments: &[Value]) -> Completion {
        let result = self.enter(cx, this.into(), new_target, arguments)?;
        Ok(if result.is_object() { result } else { this.into() })
    }

    /// Whether its own code is a constructor's.
    #[inline]
    pub fn constructs(self) -> bool {
        match self.info() {
            Some(info) => matches!(info.kind, FunctionKind::Plain | FunctionKind::Class),
            None => self.method().is_some_and(|method| method.is_constructor),
        }
    }

    #[inline(never)]
    fn add_own_properties(self, cx: &mut Context) {
        let object = self.object();
        let shape = Shape::root(cx, object.shape().prototype(), 0);
        object.set_shape(cx, shape);
        let (length, name) = match (self.info(), self.method()) {
            (Some(info), _) if info.kind.name_prefix().is_empty() => {
                (info.length, Str::from_units(cx, info.name.units()))
            }
            (Some(info), _) => {
                (info.length, Str::new(cx, &format!("{}{}", info.kind.name_prefix(), info.name.units())))
            }
            (_, method) => (method.map_or(0, |it| it.length.into()), Str::new(cx, method.map_or("", |it| it.name))),
        };
        let prototype = self.make_prototype(cx);
        let add = |cx: &mut Context, object: Object| {
            object.put(cx, cx.names.length, length, Flags::CONFIGURABLE);
            object.put(cx, cx.names.name, name, Flags::CONFIGURABLE);
            prototype.into_iter().for_each(|prototype| object.put(cx, cx.names.prototype, prototype, Flags::WRITABLE));
        };
        match prototype {
            _ if shape.prototype().is_none() || shape.prototype() != cx.realm.prototype_if_made(Builtin::Function) => {
                add(cx, object)
            }
            Some(it) => object.fill_from(cx, Template::Constructor, &[length.into(), name.into(), it.into()], add),
            None => object.fill_from(cx, Template::Method, &[length.into(), name.into()], add),
        }
    }

    /// The first value of its `prototype`, if it has one from the start.
    fn make_prototype(self, cx: &mut Context) -> Option<Object> {
        let parent = match self.info()?.kind {
            FunctionKind::Plain => Builtin::Object,
            FunctionKind::Generator => Builtin::Generator,
            FunctionKind::AsyncGenerator => Builtin::AsyncGenerator,
            _ => return None,
        };
        let inherited = cx.prototype(parent);
        let prototype = Object::with_prototype(cx, Some(inherited));
        if parent == Builtin::Object {
            prototype.put(cx, cx.names.constructor, self, Flags::HIDDEN);
        }
        Some(prototype)
    }
}

impl FunctionKind {
    /// What an accessor's name starts with.
    pub(crate) fn name_prefix(self) -> &'static str {
        match self {
            Self::Getter => "get ",
            Self::Setter => "set ",
            _ => "",
        }
    }
}

impl Call<'_> {
    /// The receiver and its payload, or `TypeError` if it is not of this class.
    #[inline]
    pub fn receiver<'a, T: Payload>(&self, cx: &mut Context) -> Completion<(Object, &'a T)> {
        self.this.with_payload().ok_or_else(|| self.incompatible_receiver(cx))
    }

    /// The payload of an argument.
    pub fn held<'a, T: Payload>(&self, cx: &mut Context, index: usize) -> Completion<&'a T> {
        self.argument(index).with_payload().map(|found| found.1).ok_or_else(|| self.incompatible_receiver(cx))
    }

    #[cold]
    pub fn incompatible_receiver(&self, cx: &mut Context) -> Thrown {
        let name = self.callee.method().map_or("", |method| method.name);
        cx.type_error_about(&format!("Method {name} called on incompatible receiver {{}}"), self.this)
    }
}
