//! A value as JSON.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::scalar::{Scalars, Tagged, write_string};
use super::size::least_size;
use crate::Error;
use crate::om::Value;
use crate::om::model::{Data, ValueId};

impl Value<'_> {
    /// JSON, laid out as by `JSON.stringify(value, null, 2)` and with a final newline.
    ///
    /// An object that has been written already becomes `{"$ref": "#/where/it/was/0"}`. Other values that JSON cannot
    /// express also become an object with one key that starts with `$`. To keep those distinct, a field whose name
    /// starts with `$` gets a second `$`.
    ///
    /// # Errors
    /// If it would pass the limit on output.
    pub fn to_json(self) -> Result<String, Error> {
        self.admit_output(least_size(self))?;
        let mut writer = Writer::default();
        writer.begin(self, Step { holder: 0, name: None, position: 0 });
        while writer.proceed() {
            self.admit_output(writer.out.len() as u64)?;
        }
        writer.out.push('\n');
        self.admit_output(writer.out.len() as u64).map(|()| writer.out)
    }
}

/// How a list or object is reached from the one that holds it. A chain of these spells the JSON pointer of a `$ref`.
#[derive(Clone, Copy)]
struct Step<'e> {
    /// The index of the holder's step. The root's step has the index 0.
    holder: usize,
    name: Option<&'e str>,
    position: usize,
}

/// A list or object whose closing bracket is still to be written.
struct Open<'e> {
    value: Value<'e>,
    step: usize,
    next: usize,
}

#[derive(Default)]
struct Writer<'e> {
    out: String,
    scalars: Scalars,
    open: Vec<Open<'e>>,
    steps: Vec<Step<'e>>,
    /// The step at which each object was written.
    written: FxHashMap<ValueId, usize>,
}

fn key(name: &str) -> Cow<'_, str> {
    if name.starts_with('$') { format!("${name}").into() } else { name.into() }
}

impl<'e> Writer<'e> {
    /// Starts a line that is indented `further` levels more than the parts of the innermost open list or object.
    fn new_line(&mut self, further: usize) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("  ", self.open.len() + further));
    }

    fn begin(&mut self, value: Value<'e>, step: Step<'e>) {
        match value.cell().data {
            Data::List(_) => self.out.push('['),
            Data::Object(_) => match self.written.entry(value.id) {
                Entry::Vacant(entry) => {
                    entry.insert(self.steps.len());
                    self.out.push('{');
                }
                Entry::Occupied(entry) => {
                    let first = *entry.get();
                    return self.tagged(Tagged::Text("$ref", self.pointer(first)));
                }
            },
            _ => return self.scalars.write(&mut self.out, value).into_iter().for_each(|it| self.tagged(it)),
        }
        self.open.push(Open { value, step: self.steps.len(), next: 0 });
        self.steps.push(step);
    }

    /// Writes the next part of the innermost open list or object, or else closes it. It gives `false` if none is open.
    fn proceed(&mut self) -> bool {
        let Some(open) = self.open.last_mut() else { return false };
        let Open { value, step, next: position } = *open;
        open.next += 1;
        if let Some((name, part)) = value.part(position) {
            self.out.extend((position > 0).then_some(','));
            self.new_line(0);
            if let Some(name) = name {
                write_string(&mut self.out, key(name).encode_utf16());
                self.out.push_str(": ");
            }
            self.begin(part, Step { holder: step, name, position });
            return true;
        }
        self.open.pop();
        if position > 0 {
            self.new_line(0);
        }
        let is_list = value.identity().is_none();
        self.out.push(if is_list { ']' } else { '}' });
        // If the list's step is still the last, no object was written in it, so no `$ref` will need that step.
        if is_list && step + 1 == self.steps.len() {
            self.steps.pop();
        }
        true
    }

    fn pointer(&self, mut step: usize) -> String {
        let mut parts = Vec::new();
        while step > 0 {
            let Step { holder, name, position } = self.steps[step];
            parts.push(name.map_or_else(|| position.to_string(), |it| key(it).replace('~', "~0").replace('/', "~1")));
            step = holder;
        }
        parts.push("#".into());
        parts.reverse();
        parts.join("/")
    }

    fn tagged(&mut self, tagged: Tagged) {
        let (Tagged::Text(tag, _) | Tagged::Pair(tag, _)) = tagged;
        self.out.push('{');
        self.new_line(1);
        self.out.extend(["\"", tag, "\": "]);
        match tagged {
            Tagged::Text(_, text) => write_string(&mut self.out, text.encode_utf16()),
            Tagged::Pair(_, pair) => {
                for (before, text) in ['[', ','].into_iter().zip(pair) {
                    self.out.push(before);
                    self.new_line(2);
                    write_string(&mut self.out, text.encode_utf16());
                }
                self.new_line(1);
                self.out.push(']');
            }
        }
        self.new_line(0);
        self.out.push('}');
    }
}
