//! [The hosts of URLs](https://url.spec.whatwg.org/#hosts-(domains-and-ip-addresses)), whose domains need Unicode's tables.

use url::{Host, quirks};

use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("host", 1, |cx, call| {
        let parsed = Host::parse(&call.argument(0).to_text(cx)?);
        Ok(parsed.map_or(Value::UNDEFINED, |host| cx.string(&host.to_string())))
    }),
    Method::new("domain", 2, |cx, call| {
        let convert = if call.argument(1).is_truthy() { quirks::domain_to_unicode } else { quirks::domain_to_ascii };
        call.argument(0).to_text(cx).map(|name| cx.string(&convert(&name)))
    }),
];
