//! The text of `.env` files, as Node reads it.

use std::collections::BTreeMap;

/// The variables that a text assigns, in the order of their names. A line that assigns none is passed over.
pub fn parse_env_file(text: &str) -> BTreeMap<String, String> {
    let text = text.trim_start_matches('\u{feff}').replace('\r', "");
    let (mut variables, mut rest) = (BTreeMap::new(), text.trim_start());
    while !rest.is_empty() {
        let (line, mut after) = first_line(rest);
        if let Some((name, _)) = line.split_once('=').filter(|_| !line.starts_with(['#', '='])) {
            let value;
            (value, after) = value_at(rest[name.len() + 1..].trim_start_matches([' ', '\t']));
            variables.insert(name.strip_prefix("export ").unwrap_or(name).trim().to_owned(), value);
        }
        rest = after.trim_start();
    }
    variables
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The value that a text starts with, and the lines after it. One in quotes may take several.
fn value_at(text: &str) -> (String, &str) {
    let quoted = |quote| Some((quote, text.strip_prefix(quote)?.split_once(quote)?));
    match ['"', '\'', '`'].into_iter().find_map(quoted) {
        Some(('"', (value, rest))) => (value.replace("\\n", "\n"), first_line(rest).1),
        Some((_, (value, rest))) => (value.to_owned(), first_line(rest).1),
        None => {
            let (line, rest) = first_line(text);
            (line.split_once('#').map_or(line, |(value, _)| value).trim().to_owned(), rest)
        }
    }
}
