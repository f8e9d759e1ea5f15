//! Applies decorators: [the standard ones](https://github.com/tc39/proposal-decorators), and TypeScript's experimental.

mod place;

use self::place::Place;
use crate::builtins::prelude::*;
use crate::builtins::symbol;

pub static DECORATORS: Definition = Definition {
    statics: &[
        Method::new("begin", 1, begin),
        Method::new("member", 8, |cx, call| member(cx, call, false)),
        Method::new("privateMethod", 8, |cx, call| member(cx, call, true)),
        Method::new("applyToMembers", 1, |cx, call| apply_to_members(cx, call.argument(0)).map(Value::from)),
        Method::new("apply", 3, apply),
        Method::new("initialValue", 4, initial_value),
        Method::new("runInitializers", 3, run_initializers),
        Method::new("legacy", 4, legacy),
        Method::new("legacyMetadata", 2, legacy_metadata),
        Method::new("legacyType", 2, |cx, call| {
            let is_kept =
                call.argument(0).is_callable() || (call.argument(0).is_undefined() && call.argument(1).is_truthy());
            Ok(if is_kept { call.argument(0) } else { cx.constructor(Builtin::Object).into() })
        }),
        Method::new("legacyParameter", 2, |cx, call| {
            Ok(Function::native(cx, &LEGACY_PARAMETER, &[call.argument(0), call.argument(1)]).into())
        }),
    ],
    ..Definition::EMPTY
};

/// The decoration of one class.
struct Decoration {
    members: Array,
    /// By a field's position: the functions that its value goes through.
    transforms: Object,
    /// What `addInitializer` was given: by a field's position, or under `instance`, `static` or `class`.
    initializers: Object,
    metadata: Object,
}

trace_fields!(unsafe Decoration: members, transforms, initializers, metadata);

impl Payload for Decoration {}

struct Member {
    position: Value,
    kind: String,
    name: Value,
    place: Place,
    is_static: bool,
    decorators: Array,
}

trace_fields!(unsafe Member: position, name, place, decorators);

impl Payload for Member {}

fn metadata_key(cx: &mut Context) -> Completion<Key> {
    let own = cx.constructor(Builtin::Symbol).get(cx, "metadata")?;
    own.defined()
        .map_or_else(|| Ok(cx.string("Symbol.metadata")).and_then(|name| symbol::registered(cx, name)), Ok)?
        .to_key(cx)
}

fn begin(cx: &mut Context, call: &Call) -> Completion {
    let key = metadata_key(cx)?;
    let inherited = cx.get(call.argument(0), key)?.as_object();
    let [transforms, initializers, metadata] =
        [None, None, inherited].map(|prototype| Object::with_prototype(cx, prototype));
    let members = Array::new(cx);
    let prototype = cx.prototype(Builtin::Object);
    Ok(Object::with_payload(cx, prototype, Decoration { members, transforms, initializers, metadata }).into())
}

/// Takes the decoration, then a member's position, kind, name and key, whether it is static, its holder and its decorators.
fn member(cx: &mut Context, call: &Call, is_private_method: bool) -> Completion {
    let decoration = Decoration::of(cx, call.argument(0))?;
    let key = call.argument(4);
    let key = if is_private_method && key.is_object() { key } else { key.to_key(cx)?.value() };
    let member = Member {
        position: call.argument(1),
        kind: call.argument(2).to_text(cx)?,
        name: call.argument(3),
        place: Place { holder: call.argument(6).to_object(cx)?, key, is_private_method },
        is_static: call.argument(5).is_truthy(),
        decorators: call.argument(7).require_plain_array(cx)?,
    };
    let prototype = cx.prototype(Builtin::Object);
    let member = Object::with_payload(cx, prototype, member);
    decoration.members.push(cx, member.into());
    Ok(Value::UNDEFINED)
}

/// The array under a key, which this makes if need be.
fn list(cx: &mut Context, lists: Object, key: Value) -> Completion<Array> {
    let key = key.to_key(cx)?;
    let list = lists.get(cx, key)?.as_array().unwrap_or_else(|| Array::new(cx));
    lists.set(cx, key, list).map(|()| list)
}

fn object_of(cx: &mut Context, properties: &[(&str, Value)]) -> Object {
    let object = Object::new(cx);
    properties.iter().for_each(|&(name, value)| object.put(cx, name, value, Flags::DATA));
    object
}

fn last_first(array: Array) -> impl Iterator<Item = Value> {
    (0..array.len()).rev().filter_map(move |index| array.element(index))
}

/// What a decorator gave in place of a function, if anything.
fn replacement(cx: &mut Context, result: Value) -> Completion<Option<Value>> {
    result
        .defined()
        .map(|result| if result.is_callable() { Ok(result) } else { Err(cx.type_error("Function expected")) })
        .transpose()
}

impl Decoration {
    fn of<'a>(cx: &mut Context, value: Value) -> Completion<&'a Self> {
        value.with_payload().map(|(_, decoration)| decoration).ok_or_else(|| value.is_not(cx, "a class's decoration"))
    }

    /// Calls a decorator with a context that has these properties too.
    fn call(
        &self,
        cx: &mut Context,
        decorator: Value,
        target: Value,
        group: Value,
        properties: &[(&str, Value)],
    ) -> Completion {
        static ADD: Method = Method::closure(1, 1, |cx, call| {
            let initializer = cx.callable(call.argument(0))?;
            let list = call
                .captured(0)
                .as_array()
                .ok_or_else(|| cx.type_error("Cannot add initializers after decoration has completed"))?;
            list.push(cx, initializer);
            Ok(Value::UNDEFINED)
        });
        let context = object_of(cx, properties);
        let initializers = list(cx, self.initializers, group)?;
        let add = Function::native(cx, &ADD, &[initializers.into()]);
        context.put(cx, "metadata", self.metadata, Flags::DATA);
        context.put(cx, "addInitializer", add, Flags::DATA);
        let result = cx.call(decorator, Value::UNDEFINED, &[target, context.into()]);
        add.captures()[0].set(Value::UNDEFINED);
        result
    }

    fn decorate(&self, cx: &mut Context, member: &Member, decorator: Value) -> Completion<()> {
        let kind = member.kind.as_str();
        let mut own = member.place.descriptor(cx)?;
        let target = match kind {
            "method" => own.value,
            "getter" => own.get,
            "setter" => own.set,
            "accessor" => Some(
                object_of(cx, &[("get", own.get.unwrap_or_default()), ("set", own.set.unwrap_or_default())]).into(),
            ),
            _ => None,
        };
        let group = if member.has_value() {
            member.position
        } else {
            cx.string(if member.is_static { "static" } else { "instance" })
        };
        let properties = [
            ("kind", cx.string(kind)),
            ("name", member.name),
            ("static", member.is_static.into()),
            ("private", member.place.is_private().into()),
            ("access", member.place.access(cx, kind)),
        ];
        let Some(result) = self.call(cx, decorator, target.unwrap_or_default(), group, &properties)?.defined() else {
            return Ok(());
        };
        let mut part = |name: &str| match result.as_object().filter(|_| kind == "accessor") {
            Some(parts) => parts.get(cx, name).and_then(|part| replacement(cx, part)),
            None if kind == "accessor" => Err(cx.type_error("Object expected")),
            None => replacement(cx, result).map(|whole| {
                whole.filter(|_| {
                    matches!(
                        (kind, name),
                        ("getter", "get") | ("setter", "set") | ("field", "init") | ("method", "value")
                    )
                })
            }),
        };
        (own.get, own.set) = (part("get")?.or(own.get), part("set")?.or(own.set));
        own.value = if kind == "method" { part("value")? } else { own.value };
        if let Some(transform) = part("init")? {
            list(cx, self.transforms, member.position)?.push(cx, transform);
        }
        if kind == "field" { Ok(()) } else { member.place.redefine(cx, own) }
    }
}

impl Member {
    fn has_value(&self) -> bool {
        matches!(self.kind.as_str(), "field" | "accessor")
    }
}

/// Applies the decorators of the members, unless that has been done.
fn apply_to_members(cx: &mut Context, decoration: Value) -> Completion<()> {
    let decoration = Decoration::of(cx, decoration)?;
    for round in [(false, true), (false, false), (true, true), (true, false)] {
        for member in decoration
            .members
            .iter()
            .filter_map(|member| member.as_object()?.payload::<Member>())
            .filter(|it| (it.kind == "field", it.is_static) == round)
        {
            last_first(member.decorators).try_for_each(|decorator| decoration.decorate(cx, member, decorator))?;
        }
    }
    decoration.members.truncate(cx, 0);
    Ok(())
}

/// Takes the decoration, the class and its own decorators, and gives the class that stands in its place.
fn apply(cx: &mut Context, call: &Call) -> Completion {
    apply_to_members(cx, call.argument(0))?;
    let decoration = Decoration::of(cx, call.argument(0))?;
    let mut class = call.argument(1);
    let kind = cx.string("class");
    let name = cx.get(class, cx.names.name)?;
    for decorator in call.argument(2).as_array().into_iter().flat_map(last_first) {
        let result = decoration.call(cx, decorator, class, kind, &[("kind", kind), ("name", name)])?;
        class = replacement(cx, result)?.unwrap_or(class);
    }
    if cx.constructor(Builtin::Symbol).has(cx, "metadata")? {
        let key = metadata_key(cx)?;
        class.to_object(cx)?.create(cx, key, decoration.metadata.into())?;
    }
    Ok(class)
}

/// Takes the decoration, a field's position, its object and its value.
fn initial_value(cx: &mut Context, call: &Call) -> Completion {
    let decoration = Decoration::of(cx, call.argument(0))?;
    let transforms = list(cx, decoration.transforms, call.argument(1))?;
    last_first(transforms).try_fold(call.argument(3), |value, transform| cx.call(transform, call.argument(2), &[value]))
}

/// Takes the decoration, a group of initialisers and their `this`.
fn run_initializers(cx: &mut Context, call: &Call) -> Completion {
    let decoration = Decoration::of(cx, call.argument(0))?;
    let initializers = list(cx, decoration.initializers, call.argument(1))?;
    initializers
        .iter()
        .try_for_each(|initializer| cx.call(initializer, call.argument(2), &[]).map(drop))
        .map(Value::from)
}

/// Its captures are a parameter's position and decorator.
static LEGACY_PARAMETER: Method = Method::closure(2, 2, |cx, call| {
    cx.call(call.captured(1), Value::UNDEFINED, &[call.argument(0), call.argument(1), call.captured(0)])
        .map(|_| Value::UNDEFINED)
});

/// Takes the decorators and a class; or the decorators, an object, a member's key, and whether that has a descriptor.
fn legacy(cx: &mut Context, call: &Call) -> Completion {
    let mut decorators = call.argument(0).as_array().into_iter().flat_map(last_first).filter(|it| it.is_truthy());
    let target = call.argument(1);
    let key = call.argument(2);
    let or_else = |result: Value, old: Value| if result.is_truthy() { result } else { old };
    if key.is_undefined() {
        return decorators
            .try_fold(target, |class, decorator| Ok(or_else(cx.call(decorator, Value::UNDEFINED, &[class])?, class)));
    }
    let object = target.to_object(cx)?;
    let own = if call.argument(3).is_truthy() {
        crate::builtins::object::describe_own(cx, object, key)?
    } else {
        Value::UNDEFINED
    };
    let own = decorators
        .try_fold(own, |own, decorator| Ok(or_else(cx.call(decorator, Value::UNDEFINED, &[target, key, own])?, own)))?;
    if own.is_truthy() {
        let key = key.to_key(cx)?;
        let descriptor = Descriptor::from_object(cx, own)?;
        object.define_or_throw(cx, key, descriptor)?;
    }
    Ok(Value::UNDEFINED)
}

/// The decorator that `Reflect.metadata` makes of a key and a value, if a package has defined that.
fn legacy_metadata(cx: &mut Context, call: &Call) -> Completion {
    let reflect = cx.constructor(Builtin::Reflect);
    let metadata = reflect.get(cx, "metadata")?;
    if metadata.is_callable() { cx.call(metadata, reflect.into(), call.arguments) } else { Ok(Value::UNDEFINED) }
}
