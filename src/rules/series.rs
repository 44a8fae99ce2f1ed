//! The words that number the items of a series.

use super::Pattern;

/// An item that opens its sentence.
pub static ITEM: Pattern = Pattern::new(
    r"^(?:まず[、，]?|そして[、，]?)?(?:第[一二三四五1-5１-５]に[、，]|(?:[一二三四五1-5１-５]|ひと|ふた|みっ) ?[つ点][目め](?:は|に|の理由))",
    r"^(?:(?:First|Second|Third|Fourth|Fifth)(?:ly)?,|(?:The|My) (?:first|second|third|fourth|fifth) (?:reason|argument))",
);
