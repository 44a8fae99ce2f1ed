//! Helix leaves `[`, `]`, `^` and `|` in a path as they are, which no URI may. It takes ours back escaped.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn escape_uris(message: &mut Value) {
    match message {
        Value::Array(items) => items.iter_mut().for_each(escape_uris),
        Value::Object(entries) => {
            for (key, value) in entries {
                match (key.as_str(), value) {
                    ("uri" | "rootUri", Value::String(uri)) if uri.parse::<Uri>().is_err() => {
                        *uri = utf8_percent_encode(uri, FORBIDDEN).to_string();
                    }
                    (_, value) => escape_uris(value),
                }
            }
        }
        _ => {}
    }
}
