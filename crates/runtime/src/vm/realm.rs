//! The built-in objects. Each is described by a static table, and made when it is first needed.

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use super::context::Context;
use super::key::{IntoKey, Key};
use super::object::{Call, Descriptor, Flags, Function, Method, Object, Shape, Template};
use super::string::Str;
use super::value::{Completion, Value};
use crate::abi::data::FunctionKind;
use crate::gc::{Trace, Tracer};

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

/// Some built-ins, each with its definition.
pub type Classes = &'static [(Builtin, &'static Definition)];

/// A piece of the runtime that is linked only into the programs that may use it.
pub struct Part {
    pub name: &'static str,
    /// The functions of the object that `ts.intrinsic` gives for the part's name.
    pub methods: &'static [Method],
    pub classes: Classes,
}

/// What a property of the global object holds at first.
pub enum Global {
    Builtin(Builtin),
    Function(Method),
}

/// What a realm needs from the layers above. Nothing here is used on a hot path.
pub struct Catalogue {
    /// The built-ins that every program has.
    pub classes: Classes,
    pub globals: &'static [(&'static str, Global)],
    pub flags_of_global: fn(&str) -> Flags,
    /// Makes an error of a built-in class, with a message and a stack trace.
    pub new_error: fn(&mut Context, Builtin, &str) -> Object,
    /// Ends the process, because no more memory can be had.
    pub out_of_memory: fn(&mut Context) -> !,
}

/// The built-in objects of one context.
pub struct Realm {
    pub catalogue: &'static Catalogue,
    parts: Vec<&'static Part>,
    /// By the number of a [`Builtin`]: its definition if that is linked, and its objects if they have been made.
    definitions: [Option<&'static Definition>; Builtin::ALL.len()],
    made: [Option<Made>; Builtin::ALL.len()],
    global: Option<Object>,
    /// Leads to the shapes of objects with no prototype.
    roots_without_prototype: Option<Shape>,
    function_shape: Option<Shape>,
    /// The shape of the results of the runtime's iterators.
    pub result_shape: Option<Shape>,
    /// For each [`Template`], an object that has its shape and the values that never vary.
    pub(super) templates: [Option<Object>; Template::COUNT],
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
        tracer.trace(&(self.exports, self.imports, &self.templates[..]));
        self.singletons.values().for_each(|value| tracer.trace(value));
    }
}

impl Realm {
    /// A realm in which nothing has been made yet.
    pub fn new(catalogue: &'static Catalogue) -> Self {
        let mut realm = Self {
            catalogue,
            parts: Vec::new(),
            definitions: [None; _],
            made: [None; _],
            global: None,
            roots_without_prototype: None,
            function_shape: None,
            result_shape: None,
            templates: [None; _],
            exports: Value::UNDEFINED,
            imports: None,
            singletons: FxHashMap::default(),
        };
        realm.define(catalogue.classes);
        realm
    }

    /// Makes these the parts that the program has. They must include any that it had before.
    pub fn link(&mut self, parts: &[&'static Part]) {
        self.parts = parts.to_vec();
        parts.iter().for_each(|part| self.define(part.classes));
    }

    fn define(&mut self, classes: Classes) {
        classes.iter().for_each(|&(builtin, definition)| self.definitions[builtin as usize] = Some(definition));
    }

    pub fn part(&self, name: &str) -> Option<&'static Part> {
        self.parts.iter().copied().find(|part| part.name == name)
    }

    pub fn is_linked(&self, builtin: Builtin) -> bool {
        self.definitions[builtin as usize].is_some()
    }

    #[inline]
    pub fn definition(&self, builtin: Builtin) -> &'static Definition {
        self.definitions[builtin as usize].expect("a program links the parts that it can reach")
    }

    pub(crate) fn roots_without_prototype(&self) -> Shape {
        self.roots_without_prototype.expect("the realm has been made")
    }

    #[inline]
    pub(crate) fn function_shape(&self) -> Shape {
        self.function_shape.expect("the realm has been made")
    }

    #[inline]
    pub fn prototype_if_made(&self, builtin: Builtin) -> Option<Object> {
        self.made[builtin as usize].map(|made| made.prototype)
    }

    /// The built-in that an object belongs to, and whether it is the prototype of that.
    pub(super) fn role_of(&self, object: Object) -> Option<(Builtin, bool)> {
        Builtin::ALL.iter().find_map(|&(_, builtin)| {
            let made =
                self.made[builtin as usize].filter(|made| made.prototype == object || made.constructor == object)?;
            Some((builtin, made.prototype == object))
        })
    }

    pub fn singleton_if_made(&self, name: &str) -> Option<Value> {
        self.singletons.get(name).copied()
    }

    #[inline]
    pub fn global(&self) -> Object {
        self.global.expect("the realm has been made")
    }
}

impl Context {
    pub(crate) fn make_realm(&mut self) {
        self.realm.roots_without_prototype = Some(Shape::detached(self, Value::NULL));
        // Methods inherit from `Function.prototype`, which inherits from `Object.prototype`. So both must exist before
        // either is given its methods.
        let object = Object::with_prototype(self, None);
        let function =
            self.realm.definition(Builtin::Function).make_prototype.map_or(object, |make| make(self, object));
        self.realm.function_shape = Some(Function::shape_for(self, function));
        self.fill(Builtin::Object, object);

        let arrays = self.prototype(Builtin::Array);
        let shape = Shape::root(self, Some(arrays), 0);
        self.set_array_shape(shape);
        self.fill(Builtin::Function, function);

        let global = Object::new(self);
        self.realm.global = Some(global);
        global.become_builtin(self);
        let catalogue = self.realm.catalogue;
        for (number, (name, _)) in catalogue.globals.iter().enumerate() {
            global.put_lazily(self, name, number, (catalogue.flags_of_global)(name));
        }
        global.put(self, "globalThis", global, Flags::HIDDEN);
        global.put(self, "global", global, Flags::DATA);
        for (name, value) in
            [("undefined", Value::UNDEFINED), ("NaN", f64::NAN.into()), ("Infinity", f64::INFINITY.into())]
        {
            global.put(self, name, value, Flags::NONE);
        }
    }

    /// The shape of new compiled functions of a kind.
    pub(crate) fn closure_shape(&mut self, kind: FunctionKind) -> Shape {
        let prototype = match kind {
            FunctionKind::Generator => self.prototype(Builtin::GeneratorFunction),
            FunctionKind::Async => self.prototype(Builtin::AsyncFunction),
            FunctionKind::AsyncGenerator => self.prototype(Builtin::AsyncGeneratorFunction),
            _ => return self.realm.function_shape(),
        };
        Function::shape_for(self, prototype)
    }

    #[inline]
    pub fn prototype(&mut self, builtin: Builtin) -> Object {
        self.made(builtin).prototype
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
        let definition = self.realm.definition(builtin);
        let parent = definition.parent.map(|parent| self.prototype(parent));
        let prototype = match definition.make_prototype.zip(parent) {
            Some((make, parent)) => make(self, parent),
            None => Object::with_prototype(self, parent),
        };
        self.fill(builtin, prototype)
    }

    fn fill(&mut self, builtin: Builtin, prototype: Object) -> Made {
        let definition = self.realm.definition(builtin);
        let mut made = Made { constructor: prototype, prototype };
        prototype.become_dictionary(self);
        if let Some(method) = &definition.constructor {
            let parent = definition.parent.filter(|&parent| parent != Builtin::Object);
            let parent = parent.map(|parent| self.constructor(parent));
            let shape = parent.map_or(self.realm.function_shape(), |parent| Function::shape_for(self, parent));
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
                let get = (role == "get").then_some(function);
                let set = (role == "set").then_some(function);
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
        let key = self.key_named(name);
        let original = self.key_named(original);
        object.stored(self, original).into_iter().for_each(|property| object.store(self, key, property));
    }

    fn key_named(&mut self, name: &str) -> Key {
        let symbol = name.strip_prefix("[Symbol.").and_then(|rest| self.symbols.named(rest.strip_suffix(']')?));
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

    /// The original value of the global with this number.
    pub(crate) fn make_global(&mut self, number: Value) -> Value {
        match &self.realm.catalogue.globals[number.as_index().expect("a lazy global holds its number") as usize] {
            (_, Global::Builtin(builtin)) => self.constructor(*builtin).into(),
            (name, Global::Function(method)) => self.singleton(name, |cx| Function::native(cx, method, &[]).into()),
        }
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
