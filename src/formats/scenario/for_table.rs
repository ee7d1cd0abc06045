//! The scenario that a table of agents runs in, when it is given on its own.

use std::path::Path;

use crate::formats::FileError;
use crate::formats::document::{Node, Value};
use crate::formats::table::Table;

const TEMPLATE: &str = include_str!("../../../scenarios/from-table.toml");

/// The template's only kind, and so the kind of a row that names none.
const USUAL_KIND: &str = "bird";

/// The template, in the table's dimensions, about an origin that suits it, and with a copy of its kind for each that the table names.
pub(super) fn document(path: &Path, text: &str) -> Result<Node, FileError> {
    let needs = Table::new(path, text)?.needs()?;
    let name = path.display().to_string();
    let mut root = Node::parse(&name, TEMPLATE)?;
    let mut names: Vec<&str> = needs.kinds.iter().flatten().map(String::as_str).collect();
    if !names.contains(&USUAL_KIND) && (names.is_empty() || needs.kinds.contains(&None)) {
        names.push(USUAL_KIND);
    }
    let settings = root.get("kind").and_then(|kinds| kinds.get(USUAL_KIND));
    let kinds = names.iter().filter_map(|&name| Some((name.into(), settings?.clone()))).collect();
    let fallback = if names.contains(&USUAL_KIND) { USUAL_KIND } else { names[0] };
    let origin = needs.origin[..needs.dimensions]
        .iter()
        .map(|&part| root.with(Value::Integer(part as i128)));
    if needs.origin[..needs.dimensions].iter().any(|&part| part != 0.0) {
        root.set("world.origin", root.with(Value::List(origin.collect())))?;
    }
    for (key, value) in [
        ("world.dimensions", Value::Integer(needs.dimensions as i128)),
        ("kind", Value::Table(kinds)),
        ("spawn.kind", Value::Text(fallback.into())),
        ("spawn.file", Value::Text(name)),
    ] {
        root.set(key, root.with(value))?;
    }
    Ok(root)
}
