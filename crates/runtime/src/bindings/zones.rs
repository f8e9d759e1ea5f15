//! Time zones by name.

use crate::builtins::date::zone;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("offset", 2, |cx, call| {
        let name = call.argument(0).defined().map(|it| it.to_text(cx)).transpose()?;
        let time = call.argument(1).to_number(cx)?;
        let offset = name.map_or_else(|| Some(zone::local_offset(time)), |name| zone::named_offset(name, time));
        Ok(offset.map_or(Value::UNDEFINED, |offset| (offset / 1000.0).into()))
    }),
    Method::new("local", 0, |cx, _| Ok(cx.string(&zone::local_name()))),
];
