//! [URLs](https://url.spec.whatwg.org/).

use url::{Url, quirks};

use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("parse", 2, |cx, call| {
        let (text, base) =
            (call.argument(0).to_text(cx)?, call.argument(1).defined().map(|it| it.to_text(cx)).transpose()?);
        let parsed = base.map_or_else(|| Url::parse(&text), |base| Url::parse(&base)?.join(&text));
        Ok(parsed.map_or(Value::UNDEFINED, |url| Object::holding(cx, State(RefCell::new(url))).into()))
    }),
    Method::new("get", 2, get),
    Method::new("set", 3, set),
    Method::new("domain", 2, |cx, call| {
        let convert = if call.argument(1).is_truthy() { quirks::domain_to_unicode } else { quirks::domain_to_ascii };
        call.argument(0).to_text(cx).map(|name| cx.string(&convert(&name)))
    }),
];

struct State(RefCell<Url>);

trace_fields!(State);

impl Payload for State {}

fn get(cx: &mut Context, call: &Call) -> Completion {
    let (part, url) = (call.argument(1).to_text(cx)?, call.held::<State>(cx, 0)?.0.borrow());
    let read = match part.as_str() {
        "origin" => return Ok(cx.string(&quirks::origin(&url))),
        "protocol" => quirks::protocol,
        "username" => quirks::username,
        "password" => quirks::password,
        "host" => quirks::host,
        "hostname" => quirks::hostname,
        "port" => quirks::port,
        "pathname" => quirks::pathname,
        "search" => quirks::search,
        "hash" => quirks::hash,
        _ => quirks::href,
    };
    Ok(cx.string(read(&url)))
}

fn set(cx: &mut Context, call: &Call) -> Completion {
    let (part, value) = (call.argument(1).to_text(cx)?, &call.argument(2).to_text(cx)?);
    let url = &mut call.held::<State>(cx, 0)?.0.borrow_mut();
    let mut always = |write: fn(&mut Url, &str)| write(url, value);
    match part.as_str() {
        "pathname" => always(quirks::set_pathname),
        "search" => always(quirks::set_search),
        "hash" => always(quirks::set_hash),
        "protocol" => _ = quirks::set_protocol(url, value),
        "username" => _ = quirks::set_username(url, value),
        "password" => _ = quirks::set_password(url, value),
        "host" => _ = quirks::set_host(url, value),
        "hostname" => _ = quirks::set_hostname(url, value),
        "port" => _ = quirks::set_port(url, value),
        _ => return Ok(quirks::set_href(url, value).is_ok().into()),
    }
    Ok(Value::TRUE)
}
