//! A variable of the source, as a debugger shows it.

use super::{Position, Text};

/// What the ops that show a variable say of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    /// Its name.
    pub name: Text,
    /// For a parameter, its position among those of the entry block. Else 0.
    pub parameter: u32,
    /// The first and last position at which the name means it, unless that is so in all of its function.
    pub scope: Option<[Position; 2]>,
}

impl Local {
    /// Reads the attributes of such an op.
    pub(crate) fn read(name: Text, parameter: i64, scope: &[i64]) -> Self {
        let position = |line: i64, column: i64| Position::new(line as u32, column as u32);
        let scope = match *scope {
            [line, column, last_line, last_column] => Some([position(line, column), position(last_line, last_column)]),
            _ => None,
        };
        Self { name, parameter: parameter as u32, scope }
    }

    /// The attributes of such an op.
    pub(crate) fn spell(&self) -> (Text, i64, Vec<i64>) {
        let ends = self.scope.into_iter().flatten();
        let scope = ends.flat_map(|position| [position.line, position.column]).map(i64::from).collect();
        (self.name.clone(), self.parameter.into(), scope)
    }

    /// Whether a position is in its scope.
    pub(crate) fn is_visible_at(&self, position: Position) -> bool {
        self.scope.is_none_or(|[start, end]| (start..=end).contains(&position))
    }
}
