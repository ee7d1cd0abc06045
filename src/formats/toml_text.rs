//! A document as TOML again. Its comments are not kept.

use std::fmt::{self, Write};

use super::document::{Node, Value};

/// Writes the keys of a table, and then the tables in it. `path` is its own dotted name and a dot.
pub(super) fn write_table(out: &mut dyn Write, table: &Node, path: &str) -> fmt::Result {
    let is_table = |node: &Node| matches!(node.value, Value::Table(_));
    let has_heading = |node: &Node| match &node.value {
        Value::List(items) => !items.is_empty() && items.iter().all(is_table),
        _ => is_table(node),
    };
    for (name, node) in table.entries().iter().filter(|(_, node)| !has_heading(node)) {
        writeln!(out, "{} = {}", key(name), inline(node))?;
    }
    for (name, node) in table.entries().iter().filter(|(_, node)| has_heading(node)) {
        let name = format!("{path}{}", key(name));
        let (heading, tables) = match &node.value {
            Value::List(items) => (format!("[[{name}]]"), &items[..]),
            _ => (format!("[{name}]"), std::slice::from_ref(node)),
        };
        for table in tables {
            writeln!(out, "\n{heading}")?;
            write_table(out, table, &format!("{name}."))?;
        }
    }
    Ok(())
}

fn key(name: &str) -> String {
    let bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    if bare && !name.is_empty() { name.into() } else { quoted(name) }
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn inline(node: &Node) -> String {
    match &node.value {
        Value::Integer(number) => number.to_string(),
        Value::Float(digits) => digits.clone(),
        Value::Flag(flag) => flag.to_string(),
        Value::Text(text) => quoted(text),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Table(entries) => {
            let entries =
                entries.iter().map(|(name, node)| format!("{} = {}", key(name), inline(node)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
    }
}
