//! What the code around a node means for it.

use crate::hir::ScopeId;

/// The flags that a construct sets for the code inside it. The construct puts the old values back when it ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// Whether declarations only describe something that exists elsewhere, as under `declare`.
    pub ambient: bool,
    /// Whether the code is outside strict mode.
    pub is_sloppy: bool,
    /// Whether the code is in the parameter list of the nearest function.
    pub is_in_parameters: bool,
    /// Whether the code is in a `main` that becomes async if it awaits, which is a native extension.
    pub is_in_main: bool,
    /// Whether the code is the text of an `eval` that a field's initialiser has called.
    pub is_in_outer_field: bool,
    /// How many functions are around the code.
    pub function_depth: u32,
    /// The scope of the conditional type whose `extends` clause the code is in. An `infer` declares its name there.
    pub conditional_scope: Option<ScopeId>,
}
