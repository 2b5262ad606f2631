//! Turns a byte offset into a path such as `bodies[3].shapes[0]`, and back. Only errors pay for this.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use std::fmt::Write;
use std::ops::Range;

/// The most of a key that a path shows, in characters.
const LONGEST_KEY: usize = 64;

/// An object or list that the walk is inside.
struct Level {
    /// The length of the path to it.
    path_length: usize,
    /// The current item, in a list.
    index: Option<usize>,
}

/// Walks up to the first token that is `wanted`, given its bytes, its path and whether it starts a value. Gives that token's
/// offset and path, or else the path at which the text ends or stops being JSON.
fn walk(text: &str, wanted: impl Fn(Range<usize>, &str, bool) -> bool) -> (Option<usize>, String) {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut path = String::new();
    let mut levels = Vec::<Level>::new();
    while let Ok(Some(token)) = scanner.scan() {
        let awaits_key = levels.last().is_some_and(|level| level.index.is_none() && path.len() == level.path_length);
        match &token {
            // A closing bracket belongs to what it closes, and not to the last item.
            Token::CloseBrace | Token::CloseBracket => path.truncate(levels.pop().map_or(0, |level| level.path_length)),
            Token::String(key) if awaits_key => {
                path.push_str(if path.is_empty() { "" } else { "." });
                path.extend(key.chars().take(LONGEST_KEY).flat_map(char::escape_debug));
            }
            _ => {}
        }
        if wanted(scanner.token_start()..scanner.token_end(), &path, !awaits_key && token != Token::Colon) {
            return (Some(scanner.token_start()), path);
        }
        match (token, levels.last_mut()) {
            (Token::OpenBrace, _) => levels.push(Level { path_length: path.len(), index: None }),
            (Token::OpenBracket, _) => {
                levels.push(Level { path_length: path.len(), index: Some(0) });
                path.push_str("[0]");
            }
            (Token::Comma, Some(level)) => {
                path.truncate(level.path_length);
                if let Some(index) = &mut level.index {
                    *index += 1;
                    let _ = write!(path, "[{index}]");
                }
            }
            _ => {}
        }
    }
    (None, path)
}

pub fn path_at(text: &str, offset: usize) -> String {
    walk(text, |bytes, _, _| bytes.end > offset).1
}

/// Where the value at `path` starts.
pub fn offset_of(text: &str, path: &str) -> Option<usize> {
    walk(text, |_, here, is_value| is_value && here == path).0
}

/// Both count from 1, and the column counts characters.
pub fn line_and_column(text: &[u8], offset: usize) -> [usize; 2] {
    let before = &text[..offset.min(text.len())];
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
    [1 + before.iter().filter(|&&byte| byte == b'\n').count(), 1 + line.iter().filter(starts_character).count()]
}

/// The offset of the byte at which the parser failed.
pub fn offset_of_error(text: &str, error: &serde_json::Error) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let taken = line_start + error.column();
    // The parser refuses a list or an object on sight, before it takes the bracket.
    let on_sight = error.is_data() && matches!(text.as_bytes().get(taken), Some(b'[' | b'{'));
    if on_sight { taken } else { taken.saturating_sub(1) }
}
