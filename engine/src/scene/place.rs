//! Turns a byte offset into a path such as `bodies[3].shapes[0]`, and back. Only errors pay for this.

use std::fmt::Write;

/// The most of a key that a path shows, in bytes.
const LONGEST_KEY: usize = 64;

/// An object or list that the scan is inside.
struct Level {
    /// The length of the path to it.
    path_length: usize,
    /// The current item, in a list.
    index: Option<usize>,
}

/// Scans up to the first token whose offset and path are `wanted`, and gives that offset and path.
fn scan(text: &[u8], wanted: impl Fn(usize, &str) -> bool) -> (Option<usize>, String) {
    let mut path = String::new();
    let mut levels = Vec::<Level>::new();
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        // A closing bracket belongs to what it closes, and not to the last item.
        if let Some(level) = levels.pop_if(|_| matches!(byte, b'}' | b']')) {
            path.truncate(level.path_length);
        }
        if !byte.is_ascii_whitespace() && wanted(at, &path) {
            return (Some(at), path);
        }
        let end = if byte == b'"' { string_end(text, at) } else { at + 1 };
        match (byte, levels.last_mut()) {
            (b'{', _) => levels.push(Level { path_length: path.len(), index: None }),
            (b'[', _) => {
                levels.push(Level { path_length: path.len(), index: Some(0) });
                path.push_str("[0]");
            }
            (b',', Some(level)) => {
                path.truncate(level.path_length);
                if let Some(index) = &mut level.index {
                    *index += 1;
                    let _ = write!(path, "[{index}]");
                }
            }
            (b'"', Some(level)) if level.index.is_none() && path.len() == level.path_length => {
                let key = String::from_utf8_lossy(&text[at + 1..end.min(at + 1 + LONGEST_KEY)]);
                path.push_str(if path.is_empty() { "" } else { "." });
                path.extend(key.trim_end_matches('"').escape_debug());
            }
            _ => {}
        }
        at = end;
    }
    (None, path)
}

pub fn path_at(text: &[u8], offset: usize) -> String {
    scan(text, |at, _| at >= offset).1
}

/// Where the value at `path` starts.
pub fn offset_of(text: &[u8], path: &str) -> Option<usize> {
    scan(text, |at, here| here == path && text[at] != b':').0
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

/// The offset after the string whose opening quote is at `start`.
pub fn string_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' | b'\n' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}
