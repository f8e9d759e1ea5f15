//! [The objects](https://v8.dev/docs/stack-trace-api) that `Error.prepareStackTrace` is given,
//! one for each frame of a trace.

use super::surroundings::Surroundings;
use crate::builtins::prelude::*;
use crate::vm::traces::Site;

/// A method that answers from the frame.
macro_rules! getter {
    ($name:literal, |$cx:pat_param, $site:pat_param| $answer:expr) => {
        Method::new($name, 0, |cx, call| {
            let answer: fn(&mut Context, &Site) -> Completion = |$cx, $site| $answer;
            call.receiver::<Site>(cx).and_then(|(_, site)| answer(cx, site))
        })
    };
}

pub static CALL_SITE: Definition =
    Definition {
        constructor: Some(Method::constructor("CallSite", 0, |cx, _| {
            Err(cx.type_error("Constructor CallSite is private"))
        })),
        methods: &[
            getter!("getColumnNumber", |_, site| Ok(site.column.into())),
            getter!("getEnclosingColumnNumber", |cx, _| Err(unsupported(cx, "getEnclosingColumnNumber"))),
            getter!("getEnclosingLineNumber", |cx, _| Err(unsupported(cx, "getEnclosingLineNumber"))),
            getter!("getEvalOrigin", |_, _| Ok(Value::UNDEFINED)),
            getter!("getFileName", |cx, site| file_name(cx, site)),
            // As on Node for strict code, neither the function nor its receiver is given away.
            getter!("getFunction", |_, _| Ok(Value::UNDEFINED)),
            getter!("getFunctionName", |cx, site| Ok(text_or_null(cx, Some(site.own_name())))),
            getter!("getLineNumber", |_, site| Ok(site.line.into())),
            getter!("getMethodName", |cx, site| Ok(text_or_null(cx, site.owner().map(|_| site.own_name())))),
            getter!("getPosition", |cx, _| Err(unsupported(cx, "getPosition"))),
            getter!("getPromiseIndex", |_, _| Ok(Value::NULL)),
            getter!("getScriptHash", |cx, _| Ok(cx.string(""))),
            getter!("getScriptNameOrSourceURL", |cx, site| file_name(cx, site)),
            getter!("getThis", |_, _| Ok(Value::UNDEFINED)),
            getter!("getTypeName", |cx, site| Ok(text_or_null(cx, site.owner()))),
            getter!("isAsync", |_, site| Ok(site.is_waiting.into())),
            getter!("isConstructor", |_, site| Ok(site.is_constructor().into())),
            getter!("isEval", |_, _| Ok(Value::FALSE)),
            getter!("isNative", |_, _| Ok(Value::FALSE)),
            getter!("isPromiseAll", |_, _| Ok(Value::FALSE)),
            getter!("isToplevel", |_, site| Ok((site.owner().is_none() && !site.is_constructor()).into())),
            getter!("toString", |cx, site| Ok(cx.string(&site.to_string()))),
        ],
        ..Definition::EMPTY
    };

impl Site {
    fn is_constructor(&self) -> bool {
        self.name.starts_with("new ")
    }

    /// The class that the function is a method of.
    fn owner(&self) -> Option<&str> {
        self.name.split_once('.').map(|(owner, _)| owner)
    }

    fn own_name(&self) -> &str {
        let name = self.name.split_once('.').map_or(&*self.name, |(_, name)| name);
        name.trim_start_matches("new ").trim_end_matches("<anonymous>")
    }
}

fn text_or_null(cx: &mut Context, text: Option<&str>) -> Value {
    text.filter(|text| !text.is_empty()).map_or(Value::NULL, |text| cx.string(text))
}

fn unsupported(cx: &mut Context, method: &str) -> Thrown {
    cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", &format!("`CallSite.{method}` is not supported"))
}

fn file_name(cx: &mut Context, site: &Site) -> Completion {
    if let Some(name) = site.file.strip_prefix(crate::abi::text::NO_PATH) {
        return Ok(cx.string(name));
    }
    let path = Surroundings::of(cx).path_of(&site.file);
    crate::node::modules::name_of_module(cx, &path.to_string_lossy())
}
