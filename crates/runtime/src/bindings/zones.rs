//! Time zones by name.

use crate::builtins::date::zone;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("at", 2, |cx, call| {
        let name = call.argument(0).defined().map(|it| it.to_text(cx)).transpose()?;
        let time = call.argument(1).to_number(cx)?;
        let found = name.map_or_else(|| Some(zone::local_at(time)), |name| Some(zone::at(&zone::named(&name)?, time)));
        let Some((offset, name)) = found else { return Ok(Value::UNDEFINED) };
        let pair = [(offset / 1000.0).into(), cx.string(&name)];
        Ok(Array::of(cx, &pair).into())
    }),
    Method::new("local", 0, |cx, _| Ok(cx.string(&zone::local_name()))),
];
