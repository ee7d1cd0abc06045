//! What a formula can see.

/// What the formulas of one rule may name.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    /// The distance after which each axis repeats, which may be infinite.
    pub period: &'a [f32],
    pub dt: f32,
    pub params: &'a [(String, f32)],
    /// The values of the agent's own kind.
    pub own_values: &'a [(String, String)],
    /// Those of the whole world, in the order of their columns.
    pub values: &'a [String],
    /// The name of each kind.
    pub kinds: &'a [&'a str],
    /// Whether to refuse what is only likely to be a mistake. A kind that was added later must not
    /// keep a save from loading.
    pub is_strict: bool,
    /// Why there are no neighbours, if there are none.
    pub why_no_neighbours: Option<&'static str>,
}
