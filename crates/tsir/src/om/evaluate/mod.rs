//! Instantiates classes.
//!
//! First `census` works out how much the class would make, and refuses it if that is too much. Then `conversion` turns
//! the arguments into values, and `worklist` evaluates every op of every object, with the arithmetic in `compute`.

mod argument;
mod census;
mod compute;
mod conversion;
mod worklist;

pub use argument::Argument;

use self::census::Census;
use self::worklist::Worklist;
use super::graph::Graph;
use super::model::Draft;
use super::verify::wrong_count;
use super::{Identity, Limits, Model, Value};
use crate::Error;

/// Instantiates the classes of a model, and owns the values that this makes.
///
/// It takes time in proportion to the number of values and the size of their results, and never recurses.
pub struct Evaluator<'m> {
    graph: Graph<'m>,
    census: Census,
}

impl<'m> Evaluator<'m> {
    /// An evaluator with the default [`Limits`].
    pub fn new(model: &'m Model) -> Self {
        Self { graph: Graph::new(&model.0), census: Census::new(&model.0) }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.graph.limits = limits;
        self
    }

    /// Makes an object of a class. Each argument is read as its parameter's type.
    ///
    /// # Errors
    /// If there is no such class, the arguments do not fit, the class is recursive, a value needs itself, an assertion
    /// or a shift fails, or a limit would be passed. The evaluator is then as it was before.
    pub fn instantiate(&mut self, class: &str, arguments: &[Argument]) -> Result<Value<'_>, Error> {
        let model = self.graph.model;
        let graph = &mut self.graph;
        let found = model.find_name(class).and_then(|name| model.classes.get_full(&name));
        let (index, _, declared) = found.ok_or_else(|| model.no_class(class))?;
        if declared.parameters.len() != arguments.len() {
            let message = wrong_count(class, "parameter", declared.parameters.len(), arguments.len());
            return Err(model.error(declared.place, message));
        }
        let allowance = self.census.admit(graph, index)?;
        let cells_before = graph.cells.len();
        let instances_before = graph.instances.len();
        let slots_before = graph.slots.len();
        let made = conversion::convert(graph, declared, arguments)
            .and_then(|values| Worklist::new(graph, allowance).instantiate(index, &values));
        if made.is_err() {
            graph.cells.truncate(cells_before);
            graph.instances.truncate(instances_before);
            graph.slots.truncate(slots_before);
        }
        made.map(|value| Value::new(&self.graph, value))
    }

    /// An object that this evaluator has made, perhaps in an earlier instantiation.
    pub fn object(&self, identity: Identity) -> Option<Value<'_>> {
        (identity.graph == self.graph.serial).then(|| Value::new(&self.graph, identity.value))
    }
}

impl Draft {
    fn no_class(&self, class: &str) -> Error {
        let known = abridged(self.classes.keys().map(|&name| format!("`{}`", &self[name])), ", ");
        let known = if known.is_empty() { "no classes".into() } else { known };
        Error::new(format!("undefined class `{class}`: the model has {known}"), self.start())
    }
}

/// Joins the first few items for a message, and says how many more there are. There may be millions.
fn abridged(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    const MOST: usize = 16;
    let rest = items.len().checked_sub(MOST).filter(|&rest| rest > 0).map(|rest| format!("{rest} more"));
    items.take(MOST).chain(rest).collect::<Vec<_>>().join(separator)
}
