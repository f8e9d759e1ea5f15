//! [Symbol](https://tc39.es/ecma262/#sec-symbol-objects).

use super::prelude::*;
use crate::vm::key::{Symbol, SymbolRole, Symbols};
use crate::vm::object::wrapper;

pub static SYMBOL: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-symbol
    constructor: Some(Method::constructor("Symbol", 0, create)),
    // https://tc39.es/ecma262/#sec-symbol.for
    statics: &[Method::new("for", 1, |cx, call| registered(cx, call.argument(0))), Method::new("keyFor", 1, key_for)],
    methods: &[
        // https://tc39.es/ecma262/#sec-symbol.prototype.tostring
        Method::new("toString", 0, |cx, call| {
            let text = this(cx, call)?.text(cx);
            Ok(cx.string(&text))
        }),
        // https://tc39.es/ecma262/#sec-symbol.prototype.valueof
        Method::new("valueOf", 0, |cx, call| Ok(this(cx, call)?.into())),
        // https://tc39.es/ecma262/#sec-symbol.prototype.description
        Method::new("get description", 0, |cx, call| {
            Ok(this(cx, call)?.description().map_or(Value::UNDEFINED, Value::from))
        }),
    ],
    tag: Some("Symbol"),
    finish: |cx, made| {
        /// <https://tc39.es/ecma262/#sec-symbol.prototype-%symbol.toprimitive%>
        static TO_PRIMITIVE: Method = Method::new("[Symbol.toPrimitive]", 1, |cx, call| Ok(this(cx, call)?.into()));
        let to_primitive = Function::native(cx, &TO_PRIMITIVE, &[]);
        made.prototype.put(cx, cx.symbols.to_primitive, to_primitive, Flags::CONFIGURABLE);
        for &(name, place) in Symbols::ALL {
            let symbol = place(&mut cx.symbols).value();
            made.constructor.put(cx, name, symbol, Flags::NONE);
        }
    },
    ..Definition::EMPTY
};

fn this(cx: &mut Context, call: &Call) -> Completion<Symbol> {
    wrapper::this(cx, call, Value::as_symbol)
}

fn create(cx: &mut Context, call: &Call) -> Completion {
    if !call.new_target.is_undefined() {
        return Err(cx.type_error("Symbol is not a constructor"));
    }
    let description = call.argument(0).defined().map(|text| text.to_str(cx)).transpose()?;
    Ok(Symbol::new(cx, description, SymbolRole::Ordinary).into())
}

/// `Symbol.for(description)`.
pub fn registered(cx: &mut Context, description: Value) -> Completion {
    let description = description.to_str(cx)?;
    let registry = cx.singleton("symbol registry", |cx| Object::with_prototype(cx, None).into()).to_object(cx)?;
    registry.get(cx, description)?.defined().map(Ok).unwrap_or_else(|| {
        let symbol = Symbol::new(cx, Some(description), SymbolRole::Registered);
        registry.put(cx, description, symbol, Flags::DATA);
        Ok(symbol.into())
    })
}

fn key_for(cx: &mut Context, call: &Call) -> Completion {
    let symbol =
        call.argument(0).as_symbol().ok_or_else(|| cx.type_error_about("{} is not a symbol", call.argument(0)))?;
    Ok(symbol.description().filter(|_| symbol.role == SymbolRole::Registered).map_or(Value::UNDEFINED, Value::from))
}
