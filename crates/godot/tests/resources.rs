//! The add-on's resources and orders are what the engine's tables of settings make. Set
//! `THRONG_WRITE_RESOURCES` to write them again.

use std::collections::BTreeMap;
use std::path::Path;

use throng::host::{Described, Field, Setting, Unit};
use throng::{Formula, Kind, Order, Settings};

/// Scripts by their classes.
type Scripts = BTreeMap<String, String>;

const MADE: &str =
    "# Made by tests/resources.rs from the engine's tables of settings: edit those.\n";

const CLASS: &str = r#"## What it can cross on a map.
@export_enum("ground", "boat", "flier") var movement_class: String = "ground"
## How many tiles of the way a terrain counts as, by its letter. With 0 it blocks.
@export var costs: Dictionary[String, int] = {}
## The factor on its speeds on a terrain, by its letter.
@export var speeds: Dictionary[String, float] = {}
"#;

const EXECUTION: &str = "## With 3, agents fly. With 2, they keep to the ground.
@export_range(2, 3) var dimensions: int = 2
## The threads that step it. With 0 there is one for each core. They never change the result.
@export var threads: int = 0
";

/// A comment for the inspector, without Rust's links.
fn comment(text: &str) -> String {
    let mut lines = Vec::<String>::new();
    for word in text.replace(['[', ']', '`'], "").split_whitespace() {
        if lines.last().is_none_or(|line| line.len() + word.len() > 98) {
            lines.push("##".into());
        }
        *lines.last_mut().unwrap() += &format!(" {word}");
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn number(value: f32) -> String {
    format!("{value:?}").replace("inf", "INF")
}

/// The annotation of a number. The inspector shows angles in degrees.
fn export(setting: &Setting) -> &'static str {
    match setting.unit {
        Unit::Angle => "@export_range(0, 360, 0.1, \"radians_as_degrees\")",
        Unit::TurnRate => "@export_range(0, 720, 0.1, \"or_greater\", \"radians_as_degrees\")",
        _ => "@export",
    }
}

fn property(setting: &Setting, field: Field<'_, 3>, scripts: &mut Scripts) -> String {
    let (mut name, mut export, mut unset) = (setting.name, String::from(export(setting)), "");
    let mut left_out = |value: &'static str, declaration: &str| {
        unset = value;
        format!("{declaration} = {value}")
    };
    let declaration = match field {
        Field::Number(_) if setting.required && setting.unit == Unit::Angle => {
            format!("float = {}", number(*setting.range.end()))
        }
        Field::Number(&mut value) => {
            format!("float = {}", number(if setting.required { 1.0 } else { value }))
        }
        Field::MaybeNumber(_) => left_out("-1.0", "float"),
        Field::MaybeCount(_) => left_out("0", "int"),
        Field::MaybePoint(_) => left_out("Vector3.INF", "Vector3"),
        Field::Whole(value) => format!("int = {value}"),
        Field::Long(value) => format!("int = {value}"),
        Field::Text(_) | Field::MaybeText(_) => "String = \"\"".into(),
        Field::Numbers(_) => "Dictionary[String, float] = {}".into(),
        Field::Texts(_) => "Dictionary[String, String] = {}".into(),
        Field::Points(_) => "Array[Vector3] = []".into(),
        Field::Kinds(_) => "Array[String] = []".into(),
        Field::Choice(choice) => {
            export = format!("@export_enum(\"{}\")", choice.names().join("\", \""));
            format!("String = \"{}\"", choice.chosen())
        }
        Field::Formulas(_) => {
            name = "rules";
            format!("Dictionary[String, {}] = {{}}", resource(&mut Formula::new(), scripts))
        }
        Field::MaybeTable(table) => resource(table.insert(), scripts),
        Field::Other(_) if name == "reactions" => "Array[ThrongReaction] = []".into(),
        Field::Other(_) if name == "class" => return CLASS.into(),
        // Rules in Rust, and the origin, which the level sets.
        Field::Other(_) | Field::FarPoint(_) => return String::new(),
        _ => panic!("give `{name}` a type in GDScript"),
    };
    let unset = if unset.is_empty() { String::new() } else { format!(" {unset} leaves it out.") };
    // The inspector shows a default, so only one that stands for something else is explained.
    let doc = setting.doc.split("Default:").next().filter(|_| unset.is_empty());
    let doc = comment(&format!("{}{unset}", doc.unwrap_or(setting.doc)));
    format!("{doc}{export} var {name}: {declaration}\n")
}

/// Adds the script of a table, and returns its class.
fn resource(table: &mut dyn Described<3>, scripts: &mut Scripts) -> String {
    let class = format!("Throng{}", table.type_name());
    let fields = table.fields().into_iter();
    let properties = String::from_iter(fields.map(|(it, field)| property(&it, field, scripts)));
    let script = format!("{MADE}class_name {class}\nextends Resource\n\n{properties}");
    scripts.insert(class.clone(), script);
    class
}

fn order(mut order: Order<3>) -> String {
    let (name, mut given, mut options) = (order.name(), Vec::new(), Vec::new());
    for (setting, field) in order.fields() {
        match field {
            Field::Table(table) => options.extend(table.fields().iter().map(|(it, _)| it.name)),
            _ if !setting.required => options.push(setting.name),
            Field::Number(_) => given.push((setting.name, "float")),
            Field::Agent(_) | Field::Obstacle(_) => given.push((setting.name, "int")),
            _ => given.push((setting.name, "Variant")),
        }
    }
    let mut parameters = Vec::from_iter(given.iter().map(|(name, sort)| format!("{name}: {sort}")));
    let entries = String::from_iter(given.iter().map(|(name, _)| format!(", \"{name}\": {name}")));
    let (mut doc, mut merge) = (String::new(), "");
    if !options.is_empty() {
        parameters.push("options: Dictionary = {}".into());
        (doc, merge) = (comment(&format!("Options: {}.", options.join(", "))), ".merged(options)");
    }
    let parameters = parameters.join(", ");
    format!(
        "\n\n{doc}static func {name}({parameters}) -> Dictionary:\n\treturn {{\"order\": \"{name}\"{entries}}}{merge}\n"
    )
}

#[test]
fn the_resources_are_current() {
    let mut scripts = Scripts::new();
    resource(&mut Kind::new(), &mut scripts);
    let settings = resource(&mut Settings::new(), &mut scripts);
    *scripts.get_mut(&settings).unwrap() += EXECUTION;
    let orders = String::from_iter(Order::blanks().into_iter().map(order));
    let about = "## Makes orders for a crowd's order and queue. A point is a Vector2 or a Vector3.";
    scripts
        .insert("ThrongOrder".into(), format!("{MADE}class_name ThrongOrder\n{about}\n{orders}"));

    for (class, script) in scripts {
        let file =
            class.strip_prefix("Throng").unwrap().replace("LockOn", "Lock_On").to_lowercase();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("addons/throng/{file}.gd"));
        if std::env::var_os("THRONG_WRITE_RESOURCES").is_some() {
            std::fs::write(&path, &script).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == script, "{path:?} is stale");
    }
}
