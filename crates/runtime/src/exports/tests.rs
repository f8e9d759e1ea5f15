//! Hand-built IR may give any value to any op, so each of these passes operands of the wrong kind.

use std::cell::Cell;

use super::*;
use crate::abi::Requirement;
use crate::abi::data::{Form, FunctionInfo, FunctionKind, Text};
use crate::builtins::intrinsic::intrinsic;
use crate::builtins::object::freeze;
use crate::builtins::prelude::*;
use crate::program::{bare_context, parts};

#[track_caller]
fn assert_type_error(cx: &mut Context, returned: Value, ending: &str) {
    let Ok(Err(error)) = cx.attempt(returned.completion()) else { panic!("nothing was thrown") };
    let text = error.to_text(cx).unwrap();
    assert!(text.starts_with("TypeError: ") && text.ends_with(ending), "{text}");
}

fn cache_for(name: Key) -> Cache {
    Box::leak(Box::new(PropertyCache { key: Cell::new(name.value().bits()), ..PropertyCache::default() }))
}

/// One value of each kind, including those that are good for only one op.
fn samples(cx: &mut Context) -> [Value; 13] {
    let class = cx.constructor(Builtin::Uint8Array).into();
    let frozen = Array::of(cx, &[1.into()]).into();
    [
        0.into(),
        1.5.into(),
        Value::UNDEFINED,
        Value::NULL,
        Value::TRUE,
        cx.string("text"),
        cx.symbols.iterator.value(),
        PrivateName(cx, Value::UNDEFINED),
        Enumerate(cx, Value::NULL),
        freeze(cx, frozen).unwrap(),
        cx.construct(class, class, &[3.into()]).unwrap(),
        Array::of(cx, &[Value::NULL, Value::EMPTY]).into(),
        intrinsic(cx, "Math.abs").unwrap(),
    ]
}

#[test]
fn an_operand_of_the_wrong_kind_is_a_type_error() {
    let cx = &mut *bare_context();
    let zero = Value::from(0);
    let object = Value::from(Object::new(cx));
    let function = intrinsic(cx, "Math.abs").unwrap();
    let cache = cache_for(cx.names.prototype);
    let mut parts = [cx.string("a"), zero];
    let strings = Values(parts.as_mut_ptr());
    type Case<'a> = (&'a dyn Fn(&mut Context) -> Value, &'a str);
    let cases: [Case; _] = [
        (&|cx| Append(cx, zero, zero), "0 is not a plain array"),
        (&|cx| AppendAll(cx, object, zero), "is not a plain array"),
        (&|cx| Concat(cx, 2, strings), "0 is not a string"),
        (&|cx| NextKey(cx, object), "is not an enumeration"),
        (&|cx| CallSpread(cx, function, zero, object, zero), "is not a plain array"),
        (&|cx| ConstructSpread(cx, function, function, zero, zero), "0 is not a plain array"),
        (&|cx| DefineClass(cx, function, Value::EMPTY), "has yet to be defined"),
        (&|cx| DefineProperty(cx, zero, zero, cache), "0 is not an object"),
        (&|cx| DefineGetter(cx, object, zero, zero, zero), "is not a function"),
        (&|cx| CreateThis(cx, zero, cache), "0 is not an object"),
        (&|cx| SetFunctionName(cx, zero, zero), "is not a function"),
        (&|cx| ModuleNamespace(cx, zero, function), "0 is not a plain array"),
        (&|cx| DefinePrivate(cx, object, zero, zero), "0 is not a private name"),
        (&|cx| GetPrivate(cx, object, zero, cache), "0 is not a private name"),
        (&|cx| SetPrivate(cx, object, zero, zero, cache), "0 is not a private name"),
        (&|cx| HasPrivate(cx, object, zero, cache), "0 is not a private name"),
    ];
    for (case, ending) in cases {
        let returned = case(cx);
        assert_type_error(cx, returned, ending);
    }
}

#[test]
fn a_class_is_defined_only_once() {
    extern "C" fn entry(_: *mut std::ffi::c_void, _: u64, this: u64, _: u64, _: usize, _: *const u64) -> u64 {
        this
    }
    let cx = &mut *bare_context();
    let name = Text { units: std::ptr::null(), length: 0, wide: 0 };
    let kind = FunctionKind::Class;
    let info = FunctionInfo {
        entry: Cell::new(entry),
        form: Form::MachineCode,
        name,
        length: 0,
        captures: 0,
        instance_slots: 0,
        kind,
        sloppy: 0,
        identity: 0,
    };
    let shape = cx.closure_shape(kind);
    let class = Function::compiled(cx, shape, Box::leak(Box::new(info)), &[]).into();
    assert!(DefineClass(cx, class, Value::EMPTY).is_object());
    let again = DefineClass(cx, class, Value::EMPTY);
    assert_type_error(cx, again, "has yet to be defined");
}

#[test]
fn ops_that_cannot_throw_make_an_object_of_anything() {
    let cx = &mut *bare_context();
    for sample in samples(cx) {
        assert!(Arguments(cx, sample).is_object());
        assert!(TemplateObject(cx, sample, sample).is_object());
    }
    let array = Array::new(cx);
    TemplateObject(cx, array.into(), array.into());
    assert!(array.is_plain());
}

#[test]
fn a_spread_hole_is_undefined() {
    let cx = &mut *bare_context();
    let array_of = intrinsic(cx, "Array.of").unwrap();
    for length in [1, 100] {
        let holes = Array::of_holes(cx, length, None).unwrap().into();
        let result = CallSpread(cx, array_of, Value::UNDEFINED, holes, Value::UNDEFINED).as_array().unwrap();
        assert_eq!(result.iter().filter(|element| element.is_undefined()).count(), length as usize);
    }
}

#[test]
fn only_a_typed_array_of_numbers_has_number_elements() {
    let cx = &mut *bare_context();
    let [bytes, bigints] = [Builtin::Uint8Array, Builtin::BigInt64Array].map(|class| {
        let class = cx.constructor(class).into();
        cx.construct(class, class, &[2.into()]).unwrap()
    });
    StoreNumberElement(cx, bytes, -0.0, 257.5);
    assert_eq!(LoadNumberElement(cx, bytes, 0.0), 1.0);
    for index in [-1.0, 0.5, 2.0, 1e300, f64::INFINITY, f64::NAN] {
        StoreNumberElement(cx, bytes, index, 7.0);
        assert!(LoadNumberElement(cx, bytes, index).is_nan());
    }
    assert_eq!([0.0, 1.0].map(|index| LoadNumberElement(cx, bytes, index)), [1.0, 0.0]);
    for other in samples(cx).into_iter().filter(|sample| sample.as_typed_array().is_none()).chain([bigints]) {
        StoreNumberElement(cx, other, 0.0, 7.0);
        assert!(LoadNumberElement(cx, other, 0.0).is_nan());
    }
}

#[test]
fn only_an_offered_variable_has_a_place() {
    let cx = &mut *bare_context();
    let variable = Box::leak(Box::new(Cell::new(Value::EMPTY.bits())));
    let place = OfferGlobal(cx, variable, 0);
    assert_eq!(place.bits(), variable.as_ptr() as u64);
    assert!(Require(cx, place, Requirement::Place as usize) == place);
    let refused = Require(cx, place, Requirement::WritablePlace as usize);
    assert_type_error(cx, refused, "offered for writing");

    OfferGlobal(cx, variable, 1);
    assert!(Require(cx, place, Requirement::WritablePlace as usize) == place);

    let forged = Value::number(f64::from_bits(place.bits() + 8));
    let refused = Require(cx, forged, Requirement::Place as usize);
    assert_type_error(cx, refused, "an offered variable");
    let offer = intrinsic(cx, "Libraries.offer").unwrap();
    let refused = cx.call(offer, Value::UNDEFINED, &[0.into(), forged]).into();
    assert_type_error(cx, refused, "an offered variable");
}

/// `Native.print` and its like are left out, since they reach outside the context.
#[test]
fn the_internal_functions_return_or_throw_whatever_they_are_given() {
    const FUNCTIONS: [(&str, &str); 8] = [
        ("Modules", "define link path evaluate run exports commonJs import importSource meta hostFunction"),
        ("Libraries", "offer variable include claim"),
        ("Using", "begin add fail step finish"),
        ("Decorators", "begin member privateMethod applyToMembers apply initialValue runInitializers legacy"),
        ("Decorators", "legacyMetadata legacyType legacyParameter"),
        ("Native", "zeros view iterator indexed variable property offset cast same load store"),
        ("Platform", "provide module global refuse classOf namedKeys highlightPattern requireOf later enterFrame"),
        ("Platform", "inspect format console"),
    ];
    let listed = FUNCTIONS.map(|(holder, names)| (holder, Vec::from_iter(names.split(' '))));
    let bindings = [
        &parts::BYTES,
        &parts::COLLATION,
        &parts::HASHES,
        &parts::HTTP,
        &parts::NORMALIZATION,
        &parts::PATTERNS,
        &parts::URLS,
    ];
    let bindings = bindings.map(|part| (part.name, Vec::from_iter(part.methods.iter().map(|method| method.name))));
    for (holder, names) in listed.into_iter().chain(bindings) {
        for name in names {
            let cx = &mut *bare_context();
            let function = intrinsic(cx, &format!("{holder}.{name}")).unwrap();
            assert!(function.is_callable(), "{holder}.{name}");
            let own = ["Modules.define", "Using.begin", "Decorators.begin"].map(|path| {
                let make = intrinsic(cx, path).unwrap();
                cx.call(make, Value::UNDEFINED, &[1.into()]).unwrap()
            });
            let samples = samples(cx);
            for &first in samples.iter().chain(&own) {
                for other in samples {
                    let mut arguments = [other; 8];
                    arguments[0] = first;
                    let outcome = cx.call(function, Value::UNDEFINED, &arguments);
                    assert!(cx.attempt(outcome).is_ok(), "{holder}.{name} failed without an exception");
                }
            }
        }
    }
}
