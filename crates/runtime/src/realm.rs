//! The built-in objects. Each is described by a static table, and made when it is first needed.

use rustc_hash::FxHashMap;

use crate::abi::data::FunctionKind;
pub use crate::builtins::Builtin;
use crate::builtins::{GLOBALS, Global, flags_of_global, library};
use crate::context::Context;
use crate::gc::{Trace, Tracer};
use crate::key::{IntoKey, Key};
use crate::object::{Call, Descriptor, Flags, Function, Method, Object, Shape};
use crate::string::Str;
use crate::value::{Completion, Value};

/// A built-in class or namespace. A namespace, such as `Math`, is a prototype with no constructor.
pub struct Definition {
    pub constructor: Option<Method>,
    /// What the prototype, and the constructor if both have one, inherit from.
    pub parent: Option<Builtin>,
    pub statics: &'static [Method],
    pub methods: &'static [Method],
    /// The prototype's `@@toStringTag`.
    pub tag: Option<&'static str>,
    /// Makes the prototype, given its own, if it is not an ordinary object.
    pub make_prototype: Option<fn(&mut Context, Object) -> Object>,
    /// Adds what the tables cannot say.
    pub finish: fn(&mut Context, Made),
}

impl Definition {
    pub const EMPTY: Self = Self {
        constructor: None,
        parent: Some(Builtin::Object),
        statics: &[],
        methods: &[],
        tag: None,
        make_prototype: None,
        finish: |_, _| {},
    };
}

/// The objects of a [`Definition`]. With no constructor, both are the prototype.
#[derive(Clone, Copy)]
pub struct Made {
    pub constructor: Object,
    pub prototype: Object,
}

#[derive(Default)]
pub struct Realm {
    made: Vec<Option<Made>>,
    global: Option<Object>,
    /// Leads to the shapes of objects with no prototype.
    roots_without_prototype: Option<Shape>,
    function_shape: Option<Shape>,
    /// The shape of the results of the runtime's iterators.
    pub result_shape: Option<Shape>,
    /// What the program offers to its host.
    pub exports: Value,
    /// The host's functions for it to import, each under its module's name, a NUL and its own name.
    pub imports: Option<Object>,
    /// Values that are made once, by name.
    singletons: FxHashMap<&'static str, Value>,
}

// SAFETY: it traces every object, shape and value that the realm has made.
unsafe impl Trace for Realm {
    fn trace(&self, tracer: &mut Tracer) {
        self.made.iter().flatten().for_each(|made| tracer.trace(&(made.constructor, made.prototype)));
        tracer.trace(&(self.global, self.roots_without_prototype, self.function_shape, self.result_shape));
        tracer.trace(&(self.exports, self.imports));
        self.singletons.values().for_each(|value| tracer.trace(value));
    }
}

impl Realm {
    #[inline]
    pub fn global(&self) -> Object {
        self.global.expect("the realm has been made")
    }
}

impl Context {
    pub(crate) fn make_realm(&mut self) {
        self.realm.made = vec![None; Builtin::ALL.len()];
        self.realm.roots_without_prototype = Some(Shape::detached(self, Value::NULL));
        // Every function needs the second of these, which needs the first, so both exist before either is filled.
        let object = Object::with_prototype(self, None);
        let function = Builtin::Function.definition(self).make_prototype.map_or(object, |make| make(self, object));
        self.realm.function_shape = Some(Function::shape_for(self, function));
        self.fill(Builtin::Object, object);

        let arrays = self.prototype(Builtin::Array);
        let shape = Shape::root(self, Some(arrays), 0);
        self.set_array_shape(shape);
        self.fill(Builtin::Function, function);

        let global = Object::new(self);
        self.realm.global = Some(global);
        global.become_builtin(self);
        for (number, (name, _)) in GLOBALS.iter().enumerate() {
            global.put_lazily(self, name, number, flags_of_global(name));
        }
        global.put(self, "globalThis", global, Flags::HIDDEN);
        global.put(self, "global", global, Flags::DATA);
        for (name, value) in
            [("undefined", Value::UNDEFINED), ("NaN", f64::NAN.into()), ("Infinity", f64::INFINITY.into())]
        {
            global.put(self, name, value, Flags::NONE);
        }
    }

    pub(crate) fn roots_without_prototype(&self) -> Shape {
        self.realm.roots_without_prototype.expect("the realm has been made")
    }

    #[inline]
    pub(crate) fn function_shape(&self) -> Shape {
        self.realm.function_shape.expect("the realm has been made")
    }

    /// The shape of new compiled functions of a kind.
    pub(crate) fn closure_shape(&mut self, kind: FunctionKind) -> Shape {
        let prototype = match kind {
            FunctionKind::Generator => self.prototype(Builtin::GeneratorFunction),
            FunctionKind::Async => self.prototype(Builtin::AsyncFunction),
            FunctionKind::AsyncGenerator => self.prototype(Builtin::AsyncGeneratorFunction),
            _ => return self.function_shape(),
        };
        Function::shape_for(self, prototype)
    }

    #[inline]
    pub fn prototype(&mut self, builtin: Builtin) -> Object {
        self.made(builtin).prototype
    }

    pub fn prototype_if_made(&self, builtin: Builtin) -> Option<Object> {
        self.realm.made[builtin as usize].map(|made| made.prototype)
    }

    #[inline]
    pub fn constructor(&mut self, builtin: Builtin) -> Object {
        self.made(builtin).constructor
    }

    #[inline]
    fn made(&mut self, builtin: Builtin) -> Made {
        self.realm.made[builtin as usize].unwrap_or_else(|| self.make(builtin))
    }

    #[cold]
    fn make(&mut self, builtin: Builtin) -> Made {
        let definition = builtin.definition(self);
        let parent = definition.parent.map(|parent| self.prototype(parent));
        let prototype = match definition.make_prototype.zip(parent) {
            Some((make, parent)) => make(self, parent),
            None => Object::with_prototype(self, parent),
        };
        self.fill(builtin, prototype)
    }

    fn fill(&mut self, builtin: Builtin, prototype: Object) -> Made {
        let definition = builtin.definition(self);
        let mut made = Made { constructor: prototype, prototype };
        prototype.become_dictionary(self);
        if let Some(method) = &definition.constructor {
            let parent = definition.parent.filter(|&parent| parent != Builtin::Object);
            let parent = parent.map(|parent| self.constructor(parent));
            let shape = parent.map_or(self.function_shape(), |parent| Function::shape_for(self, parent));
            made.constructor = Function::native_of_shape(self, shape, method, &[]).object();
            made.constructor.become_dictionary(self);
            made.constructor.put(self, self.names.prototype, prototype, Flags::NONE);
            prototype.put(self, self.names.constructor, made.constructor, Flags::HIDDEN);
        }
        self.realm.made[builtin as usize] = Some(made);
        self.add_methods(made.constructor, definition.statics);
        self.add_methods(prototype, definition.methods);
        if let Some(tag) = definition.tag {
            let tag = Str::new(self, tag);
            prototype.put(self, self.symbols.to_string_tag, tag, Flags::CONFIGURABLE);
        }
        (definition.finish)(self, made);
        made.constructor.become_builtin(self);
        prototype.become_builtin(self);
        made
    }

    /// Adds methods and accessors, as their names say.
    pub fn add_methods(&mut self, object: Object, methods: &'static [Method]) {
        for method in methods {
            let function = Value::from(Function::native(self, method, &[]));
            let (role, name) = method.name.split_once(' ').unwrap_or(("", method.name));
            let key = self.key_named(name);
            if role.is_empty() {
                object.put(self, key, function, Flags::HIDDEN);
            } else {
                let (get, set) = ((role == "get").then_some(function), (role == "set").then_some(function));
                object.ordinary_define(
                    self,
                    key,
                    Descriptor { get, set, configurable: Some(true), ..Descriptor::default() },
                );
            }
        }
    }

    /// Gives a method a second name.
    pub fn alias(&mut self, object: Object, name: &str, original: &str) {
        let (key, original) = (self.key_named(name), self.key_named(original));
        object.stored(self, original).into_iter().for_each(|property| object.store(self, key, property));
    }

    fn key_named(&mut self, name: &str) -> Key {
        let symbol = name.strip_prefix("[Symbol.").and_then(|rest| self.well_known_symbol(rest.strip_suffix(']')?));
        symbol.unwrap_or_else(|| name.into_key(self))
    }

    /// The one value of this name, which `make` makes the first time.
    pub fn singleton(&mut self, name: &'static str, make: impl FnOnce(&mut Self) -> Value) -> Value {
        self.realm.singletons.get(name).copied().unwrap_or_else(|| {
            let value = make(self);
            self.realm.singletons.insert(name, value);
            value
        })
    }

    pub fn singleton_if_made(&self, name: &str) -> Option<Value> {
        self.realm.singletons.get(name).copied()
    }

    /// The original value of the global with this number.
    pub(crate) fn make_global(&mut self, number: Value) -> Value {
        match &GLOBALS[number.as_index().expect("a lazy global holds its number") as usize] {
            (_, Global::Builtin(builtin)) => self.constructor(*builtin).into(),
            (name, Global::Function(method)) => self.singleton(name, |cx| Function::native(cx, method, &[]).into()),
        }
    }

    /// A built-in by its path from the global object, whose first name is taken as the runtime made it.
    pub fn intrinsic(&mut self, path: &str) -> Completion {
        let mut names = path.split('.');
        let first = names.next().unwrap_or_default();
        let start = match GLOBALS.iter().position(|(name, _)| *name == first) {
            Some(number) => self.make_global(number.into()),
            None if first == "globalThis" => self.realm.global().into(),
            None => match Builtin::ALL.iter().find(|(name, _)| *name == first) {
                Some(&(_, builtin)) if builtin.linked(self).is_none() => {
                    return Err(self.type_error(&format!("The built-in `{first}` is not part of this program")));
                }
                Some(&(_, builtin)) => self.constructor(builtin).into(),
                None => library::find(self, first)?,
            },
        };
        names.try_fold(start, |holder, name| {
            holder.as_object().map_or(Ok(Value::UNDEFINED), |holder| holder.get(self, name))
        })
    }

    /// [GetPrototypeFromConstructor](https://tc39.es/ecma262/#sec-getprototypefromconstructor).
    pub fn instance_prototype(&mut self, new_target: Value, default: Builtin) -> Completion<Object> {
        let own = match new_target.as_object().filter(|&target| target != self.constructor(default)) {
            Some(target) => target.get(self, self.names.prototype)?.as_object(),
            None => None,
        };
        Ok(own.unwrap_or_else(|| self.prototype(default)))
    }

    /// The prototype for an instance of a built-in class that may not be called without `new`.
    pub fn constructed_prototype(&mut self, call: &Call, default: Builtin) -> Completion<Object> {
        if call.new_target.is_undefined() {
            let name = call.callee.method().map_or("", |method| method.name);
            return Err(self.type_error(&format!("Constructor {name} requires 'new'")));
        }
        self.instance_prototype(call.new_target, default)
    }
}
