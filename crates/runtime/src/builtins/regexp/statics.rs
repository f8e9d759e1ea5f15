//! The functions of `RegExp` itself: `escape`, and the old accessors for the latest match.

use tsir_regex::Capture;

use crate::builtins::prelude::*;
use crate::builtins::regexp::MatchState;

macro_rules! statics {
    ($($number:literal)*; $($($name:literal)|* => $part:expr,)*) => {&[
        $(Method::new(concat!("get $", $number), 0, |cx, _| latest(cx, |groups, _| groups.get($number).cloned().flatten())),)*
        $($(Method::new(concat!("get ", $name), 0, |cx, _| latest(cx, $part)),)*)*
        // https://tc39.es/ecma262/#sec-regexp.escape
        Method::new("escape", 1, escape),
        crate::builtins::SPECIES,
    ]};
}

pub const STATICS: &[Method] = statics! {
// https://github.com/tc39/proposal-regexp-legacy-features
    1 2 3 4 5 6 7 8 9;
    "input" | "$_" => |_, length| Some(0..length),
    "lastMatch" | "$&" => |groups, _| groups[0].clone(),
    "lastParen" | "$+" => |groups, _| groups[1..].last()?.clone(),
    "leftContext" | "$`" => |groups, _| Some(0..groups[0].as_ref()?.start),
    "rightContext" | "$'" => |groups, length| Some(groups[0].as_ref()?.end..length),
};

/// The part of the latest subject that a function picks, given the groups and the length.
fn latest(cx: &mut Context, pick: fn(&[Capture], usize) -> Capture) -> Completion {
    let Some(subject) = MatchState::of(cx).subject.as_string() else { return Ok(cx.names.empty.value()) };
    let part = pick(&MatchState::of(cx).latest, subject.len()).unwrap_or_default();
    Ok(subject.slice(cx, part.start, part.end).into())
}

/// [`RegExp.escape`](https://tc39.es/ecma262/#sec-regexp.escape).
fn escape(cx: &mut Context, call: &Call) -> Completion {
    let string = call.argument(0).as_string().ok_or_else(|| cx.type_error("Input argument must be a string"))?;
    let numbered = |code: u32| if code <= 0xFF { format!("\\x{code:02x}") } else { format!("\\u{code:04x}") };
    let is_space = |it: char| (it.is_whitespace() && it != '\u{85}') || it == '\u{FEFF}';
    let spell = |(at, decoded): (usize, Result<char, std::char::DecodeUtf16Error>)| match decoded {
        Ok(it) if "^$\\.*+?()[]{}|/".contains(it) => format!("\\{it}"),
        Ok(it) if let Some(at) = "\t\n\x0B\x0C\r".find(it) => format!("\\{}", &"tnvfr"[at..=at]),
        Ok(it) if (at == 0 && it.is_ascii_alphanumeric()) || ",-=<>#&!%:;@~'`\"".contains(it) || is_space(it) => {
            numbered(it.into())
        }
        Ok(it) => it.into(),
        Err(lone) => numbered(lone.unpaired_surrogate().into()),
    };
    let text: String = char::decode_utf16(string.units(cx).iter()).enumerate().map(spell).collect();
    Ok(cx.string(&text))
}
