//! A value as a graph in Graphviz's language.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scalar::{Scalars, Tagged};
use crate::Error;
use crate::om::Value;
use crate::om::model::Data;

impl Value<'_> {
    /// The graph, for Graphviz. Each object and list is a node. Its other fields or elements are shown in its label.
    ///
    /// # Errors
    /// If it would pass the limit on output.
    pub fn to_dot(self) -> Result<String, Error> {
        let mut out = String::from("digraph {\n  node [shape=box];\n");
        let mut nodes = IndexSet::<_, FxBuildHasher>::from_iter([self.id]);
        let mut scalars = Scalars::default();
        for number in 0.. {
            let Some(node) = nodes.get_index(number).map(|&id| Value::new(self.graph, id)) else { break };
            let title = match node.cell().data {
                Data::Object(_) | Data::List(_) => {
                    node.ty().class().map_or_else(|| node.ty().to_string(), str::to_owned)
                }
                _ => shown(&mut scalars, node),
            };
            let mut edges = String::new();
            _ = write!(out, "  n{number} [label=\"{}\\n", escaped(&title));
            for (position, (name, part)) in (0..).map_while(|position| node.part(position)).enumerate() {
                let name = name.map_or_else(|| position.to_string(), escaped);
                _ = match part.cell().data {
                    Data::Object(_) | Data::List(_) => {
                        writeln!(edges, "  n{number} -> n{} [label=\"{name}\"];", nodes.insert_full(part.id).0)
                    }
                    _ => write!(out, "{name}: {}\\l", escaped(&shown(&mut scalars, part))),
                };
                self.admit_output((out.len() + edges.len()) as u64)?;
            }
            out.extend([if node.identity().is_some() { "\"];\n" } else { "\", style=rounded];\n" }, &edges]);
        }
        out.push_str("}\n");
        self.admit_output(out.len() as u64).map(|()| out)
    }
}

fn shown(scalars: &mut Scalars, value: Value<'_>) -> String {
    let mut text = String::new();
    match scalars.write(&mut text, value) {
        None => text,
        Some(Tagged::Text("$unknown", ty)) => format!("unknown {ty}"),
        Some(Tagged::Text(_, text)) => text,
        Some(Tagged::Pair(_, pair)) => pair.join("::"),
    }
}

/// Escapes text for a quoted label. That includes `&`, since Graphviz decodes HTML's entities there.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
}
