//! A variable of the source, as a debugger shows it.

use super::{Attr, Function, Inst, Position, Text, ValueId};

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
    /// That of an op which [is for a debugger](crate::dialect::Opcode::is_for_debugger).
    pub fn of(inst: &Inst) -> Self {
        let position = |attr: usize| Position::new(inst.integer(attr) as u32, inst.integer(attr + 1) as u32);
        let scope = (inst.attrs.len() >= 6).then(|| [2, 4].map(position));
        Self { name: inst.text(0).clone(), parameter: inst.integer(1) as u32, scope }
    }

    /// The attributes of such an op.
    pub(crate) fn attrs(&self) -> impl Iterator<Item = Attr> {
        let numbers = self.scope.into_iter().flatten().flat_map(|position| [position.line, position.column]);
        [self.name.clone().into()]
            .into_iter()
            .chain([self.parameter].into_iter().chain(numbers).map(|it| i64::from(it).into()))
    }

    /// Whether it is a parameter, and a value is what a function is given for that.
    pub fn is_given(&self, function: &Function, value: ValueId) -> bool {
        self.parameter > 0 && function.parameters().get(self.parameter as usize) == Some(&value)
    }

    /// Whether a position is in its scope.
    pub(crate) fn is_visible_at(&self, position: Position) -> bool {
        self.scope.is_none_or(|[start, end]| (start..=end).contains(&position))
    }
}
