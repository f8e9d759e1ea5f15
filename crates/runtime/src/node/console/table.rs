//! `console.table`.

use crate::builtins::collections::Collection;
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::prelude::*;
use crate::node::inspect::{self, Options, width};

/// A heading and its cells, of which the last may be missing.
type Column = (String, Vec<String>);

fn names_of(cx: &mut Context, object: Object) -> Completion<Vec<String>> {
    let mut names = Vec::new();
    object.for_each_enumerable(
        cx,
        |key| key.as_symbol().is_none(),
        |cx, key| {
            names.push(key.text(cx));
            Ok(())
        },
    )?;
    Ok(names)
}

fn cell(cx: &mut Context, value: Value, options: Options) -> Completion<String> {
    let plain = value
        .as_object()
        .filter(|it| it.as_array().is_none() && it.as_function().is_none() && value.as_typed_array().is_none());
    let is_large = plain.map(|object| names_of(cx, object)).transpose()?.is_some_and(|names| names.len() > 2);
    inspect::show(
        cx,
        value,
        Options { depth: if is_large { -1.0 } else { 0.0 }, most_items: 3, line_width: usize::MAX, ..options },
    )
}

/// The columns of some items, each of which is a key and a value if there are keys.
fn of_items(cx: &mut Context, items: Cursor, has_keys: bool, options: Options) -> Completion<Vec<Column>> {
    let [mut indexes, mut keys, mut values] = [const { Vec::new() }; 3];
    while let Some(item) = items.step(cx)? {
        indexes.push(cell(cx, indexes.len().into(), options)?);
        if has_keys {
            keys.push(cx.get(item, 0.into()).and_then(|key| cell(cx, key, options))?);
        }
        let value = if has_keys { cx.get(item, 1.into())? } else { item };
        values.push(cell(cx, value, options)?);
    }
    let mut columns = vec![("(iteration index)".into(), indexes)];
    columns.extend(has_keys.then(|| ("Key".into(), keys)));
    columns.push(("Values".into(), values));
    Ok(columns)
}

/// A cursor over a `Map` or a `Set`, or a copy of one, so that the program's own is not used up.
fn items_of(cx: &mut Context, data: Object) -> Completion<Option<Cursor>> {
    let iterator = match data.payload::<Collection>() {
        Some(_) => cx.invoke(data.into(), cx.symbols.iterator, &[])?,
        None => data.into(),
    };
    let cursor = iterator.with_payload::<Cursor>().map(|(_, cursor)| cursor.clone());
    Ok(cursor.filter(|cursor| matches!(cursor.class, Builtin::MapIterator | Builtin::SetIterator)))
}

fn of_object(cx: &mut Context, data: Object, wanted: Value, options: Options) -> Completion<Vec<Column>> {
    let wanted =
        wanted.defined().map(|list| cx.list_from(list)?.iter().map(|name| name.to_text(cx)).collect()).transpose()?;
    let rows = names_of(cx, data)?;
    let mut columns = Vec::<Column>::new();
    let mut values = Vec::new();
    let place = |cells: &mut Vec<String>, row, text| {
        cells.resize(row, String::new());
        cells.push(text);
    };
    for (row, name) in rows.iter().enumerate() {
        let item = data.get(cx, &**name)?;
        let names = match (&wanted, item.as_object()) {
            (Some(wanted), _) => Vec::clone(wanted),
            (None, Some(object)) => names_of(cx, object)?,
            (None, None) => {
                place(&mut values, row, cell(cx, item, options)?);
                continue;
            }
        };
        for name in names {
            let key = name.as_str().into_key(cx);
            let own = item.as_object().map(|object| object.get_own(cx, key)).transpose()?.flatten();
            let text = own.map(|own| own.read(cx, item).and_then(|value| cell(cx, value, options))).transpose()?;
            let at = columns.iter().position(|column| column.0 == name).unwrap_or(columns.len());
            columns.extend((at == columns.len()).then_some((name, Vec::new())));
            place(&mut columns[at].1, row, text.unwrap_or_default());
        }
    }
    columns.sort_by_key(|column| column.0.parse().unwrap_or(u32::MAX));
    columns.insert(0, ("(index)".into(), rows));
    columns.extend((!values.is_empty()).then(|| ("Values".into(), values)));
    Ok(columns)
}

pub fn draw(cx: &mut Context, data: Object, wanted: Value, options: Options) -> Completion<String> {
    let columns = match items_of(cx, data)? {
        Some(items) => {
            let has_keys = items.class == Builtin::MapIterator && items.part == Part::Entries;
            of_items(cx, items, has_keys, options)?
        }
        None => of_object(cx, data, wanted, options)?,
    };
    let widths: Vec<_> = columns
        .iter()
        .map(|(heading, cells)| cells.iter().map(|it| width(it)).fold(width(heading), usize::max))
        .collect();
    let rule = |[left, middle, right]: [&str; 3]| {
        format!("{left}{}{right}", widths.iter().map(|width| "─".repeat(width + 2)).collect::<Vec<_>>().join(middle))
    };
    let line = |row: Option<usize>| {
        let texts =
            columns.iter().map(|(heading, cells)| row.map_or(Some(heading), |row| cells.get(row)).map_or("", |it| it));
        texts
            .zip(&widths)
            .map(|(text, room)| format!("│ {text}{} ", " ".repeat(room - width(text))))
            .collect::<String>()
            + "│\n"
    };
    let body: String = (0..columns[0].1.len()).map(|row| line(Some(row))).collect();
    Ok(format!("{}\n{}{}\n{body}{}", rule(["┌", "┬", "┐"]), line(None), rule(["├", "┼", "┤"]), rule(["└", "┴", "┘"])))
}
