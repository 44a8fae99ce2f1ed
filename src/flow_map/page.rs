//! What every page shares: its frame, its policy, and the marks by which it is known as ours.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::messages::{Locale, Message};
use crate::text::printable;

const STYLE: &str = include_str!("style.css");
/// The style sheet's hash follows.
const POLICY: &str = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-";
pub const INDEX_CLASS: &str = "index";

pub fn say(message: &Message, locale: Locale) -> String {
    printable(&message.render(locale))
}

pub fn whole(title: &str, locale: Locale, class: Option<&str>, body: Markup) -> String {
    let (hash, title) = (BASE64_STANDARD.encode(Sha256::digest(STYLE)), printable(title));
    let page = html! {
        (DOCTYPE)
        html class=[class] lang=(locale.tag()) {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content={ (POLICY) (hash) "'" };
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { "\n" main { h1 { (title) } (body) } }
        }
        "\n"
    };
    page.into_string()
}

/// Whether a file that starts so is one of our pages, of this release or an earlier one.
pub fn is_page(start: &str) -> bool {
    start.starts_with(DOCTYPE.0)
        && start.lines().next().is_some_and(|head| head.contains(POLICY))
        && start.contains(".key-curve::before")
}

pub fn is_index(start: &str) -> bool {
    is_page(start) && start[DOCTYPE.0.len()..].starts_with(&format!(r#"<html class="{INDEX_CLASS}""#))
}
