//! What pictures and replays have in common.

use crate::failure::Failure;

pub const BACKGROUND: [u8; 4] = [0x14, 0x18, 0x21, 0xff];

/// Text for HTML or XML. A character that XML forbids becomes U+FFFD.
pub fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

pub fn drawing_failed(cause: impl std::fmt::Display) -> Failure {
    Failure::Failed(format!("cannot draw the world: {cause}"))
}
