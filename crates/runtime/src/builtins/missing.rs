//! Stand-ins for the modules and functions that Node has and tsir lacks. A program may import and pass one around, and
//! using it throws an error that names it.

use super::prelude::*;

fn refusal(cx: &mut Context, name: &str) -> Thrown {
    cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", &format!("`{name}` is not supported yet"))
}

/// `$Platform.refuse`: gives an object a stand-in for each of its missing members.
pub fn add_stand_ins(cx: &mut Context, call: &Call) -> Completion {
    static FUNCTION: Method = Method {
        captures: 1,
        ..Method::constructor("", 0, |cx, call| call.captured(0).to_text(cx).and_then(|name| Err(refusal(cx, &name))))
    };
    let object = call.argument(0).to_object(cx)?;
    let owner = call.argument(1).to_text(cx)?;
    for (names, are_functions) in [(call.argument(2).to_text(cx)?, true), (call.argument(3).to_text(cx)?, false)] {
        for name in names.split_whitespace() {
            let path = format!("{owner}.{name}");
            let stand_in = if are_functions {
                let path = cx.string(&path);
                let own_name = cx.string(name);
                let prototype = Object::new(cx);
                let function = Function::native(cx, &FUNCTION, &[path]).object();
                function.put(cx, cx.names.name, own_name, Flags::CONFIGURABLE);
                function.put(cx, cx.names.prototype, prototype, Flags::WRITABLE);
                function
            } else {
                missing_object(cx, path)
            };
            object.put(cx, name, stand_in, Flags::DATA);
        }
    }
    Ok(Value::UNDEFINED)
}

/// A module or an object that is not supported. Reading a member of it throws.
pub fn missing_object(cx: &mut Context, name: String) -> Object {
    Object::holding(cx, Missing(name))
}

struct Missing(String);

trace_fields!(unsafe Missing);

impl Payload for Missing {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for Missing {
    fn get_own(&self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<Property>> {
        match key.text(cx).as_str() {
            "default" => Ok(Some(Property::data(object, Flags::NONE))),
            "then" | "__esModule" => Ok(None),
            _ if key.as_symbol().is_some() => Ok(None),
            _ => Err(refusal(cx, &self.0)),
        }
    }

    fn get(&self, cx: &mut Context, object: Object, key: Key, _: Value) -> Completion {
        Ok(self.get_own(cx, object, key)?.and_then(Property::data_value).unwrap_or_default())
    }

    fn define(&self, _: &mut Context, _: Object, _: Key, _: Descriptor) -> Completion<bool> {
        Ok(false)
    }

    fn delete(&self, _: &mut Context, _: Object, _: Key) -> Completion<bool> {
        Ok(true)
    }
}
