//! The [keys](super::keys) as a JSON Schema, for editors.

use motes_core::declare::Sign;
use serde_json::{Map, Value, json};

use super::grammar::{Keys, Kind, Need, Variant, each};
use super::keys;

pub fn text() -> String {
    let mut schema = table(*keys::SCENE, None);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("Motes scene");
    format!("{schema:#}\n")
}

fn describe(kind: Kind) -> Value {
    match kind {
        Kind::Number(Sign::Any) => json!({ "type": "number" }),
        Kind::Number(Sign::Positive) => json!({ "type": "number", "exclusiveMinimum": 0 }),
        Kind::Number(Sign::NotNegative) | Kind::Mass => json!({ "type": "number", "minimum": 0 }),
        Kind::Number(Sign::Share) => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Kind::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Kind::Flag => json!({ "enum": [true, false, 1, 0] }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Word(words) => json!({ "enum": words }),
        Kind::Axes(words) => {
            let letters = json!({ "type": "array", "items": { "enum": ["x", "y", "z"] }, "minItems": 1, "uniqueItems": true });
            json!({ "oneOf": [{ "enum": words }, letters] })
        }
        Kind::IdsOr(word) => {
            let id = describe(keys::ID.kind);
            json!({ "oneOf": [id, { "type": "array", "items": id, "minItems": 1, "uniqueItems": true }, { "const": word }] })
        }
        Kind::Vector => {
            json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3 })
        }
        Kind::Axial => json!({ "oneOf": [describe(Kind::Number(Sign::Any)), describe(Kind::Vector)] }),
        Kind::Formula => json!({ "type": ["string", "number"] }),
        Kind::Formulas => json!({ "oneOf": [describe(Kind::Formula), describe(Kind::List(&Kind::Formula))] }),
        Kind::Named(kind) => json!({ "type": "object", "additionalProperties": describe(*kind) }),
        Kind::List(kind) => json!({ "type": "array", "items": describe(*kind) }),
        Kind::Table(keys) => table(keys, None),
        Kind::Tagged(tag, variants) => json!({ "oneOf": tables(tag, variants).collect::<Vec<_>>() }),
        Kind::Group => {
            let listed = [keys::FILE_GROUP, keys::ROWS_GROUP].map(|keys| table(keys, None));
            json!({ "oneOf": listed.into_iter().chain(tables(keys::SHAPE.name, keys::SHAPES)).collect::<Vec<_>>() })
        }
    }
}

fn tables(tag: &'static str, variants: &'static [Variant]) -> impl Iterator<Item = Value> {
    variants.iter().map(move |variant| table(variant.keys, Some((tag, variant.name))))
}

fn table(keys: Keys, tag: Option<(&str, &str)>) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    if let Some((tag, word)) = tag {
        properties.insert(tag.into(), json!({ "const": word }));
        required.push(tag);
    }
    for key in each(keys) {
        let mut property = describe(key.kind);
        property["description"] = json!(key.meaning);
        match key.need {
            Need::Required => required.push(key.name),
            Need::Or(default) => property["default"] = default.parse().expect("defaults are written as JSON"),
            Need::Optional => {}
        }
        properties.insert(key.name.into(), property);
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
