//! Turns a file as an editor saved it into plain JSON, and holds it to the limits before anything is parsed.
//!
//! Comments and trailing commas are overwritten with spaces, so that every token keeps its line and column.

use super::error::{Result, SceneError, require};
use super::files::{Decoded, decode};
use super::place::string_end;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;
const MAX_DEPTH: usize = 16;
/// In one of the scene's own lists, such as `bodies`.
const MAX_ITEMS: usize = 5_000_000;
/// In a list within those, such as `shapes`.
const MAX_INNER_ITEMS: usize = 1_000_000;

fn check_size(bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES { Ok(()) } else { Err(SceneError::too_large("a scene may be at most 1 GiB".into())) }
}

pub fn load(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(SceneError::io)?;
    let length = file.metadata().map_err(SceneError::io)?.len();
    check_size(length)?;
    let mut bytes = Vec::with_capacity(length as usize);
    // A pipe has no length to check beforehand.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(SceneError::io)?;
    plain_json(&bytes)
}

pub fn plain_json(bytes: &[u8]) -> Result<String> {
    check_size(bytes.len() as u64)?;
    let Decoded { text, is_damaged } = decode(bytes);
    // A U+FFFD that the file spells out is not damage.
    cleaned(text, is_damaged && !bytes.windows(3).any(|window| window == "\u{FFFD}".as_bytes()))
}

/// As [`plain_json`], for a file that has been decoded.
pub fn plain_json_of_text(text: &str) -> Result<String> {
    check_size(text.len() as u64)?;
    cleaned(text.trim_start_matches('\u{FEFF}').to_owned(), false)
}

fn cleaned(text: String, has_lost_bytes: bool) -> Result<String> {
    let mut text = text.into_bytes();
    end_lines_with_newlines(&mut text);
    blank_extras(&mut text).map_err(|(error, offset)| error.at(&text, offset))?;
    require(!text.trim_ascii().is_empty(), "the file is empty")?;
    let text = String::from_utf8(text).expect("only whole characters were overwritten");

    // Damage matters only outside comments, which are gone now.
    let lost = if has_lost_bytes { text.find('\u{FFFD}') } else { None };
    // JSON has no zero bytes, and UTF-32 is full of them.
    match lost.or_else(|| text.find('\0')) {
        Some(offset) => {
            let error = SceneError::invalid("this is not UTF-8 or UTF-16 text: save the file as UTF-8");
            Err(error.at(text.as_bytes(), offset))
        }
        None => Ok(text),
    }
}

fn end_lines_with_newlines(text: &mut [u8]) {
    if text.contains(&b'\r') {
        for at in 0..text.len() {
            if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
                text[at] = b'\n';
            }
        }
    }
}

/// The length of the comment or no-break space that `rest` starts with.
fn extra_length(rest: &[u8]) -> Result<Option<usize>> {
    Ok(match rest {
        [b'/', b'/', ..] => Some(rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())),
        [b'/', b'*', body @ ..] => {
            let end = body.windows(2).position(|pair| pair == b"*/");
            Some(4 + end.ok_or_else(|| SceneError::invalid("this comment is never closed"))?)
        }
        [0xC2, 0xA0, ..] => Some(2),
        _ => None,
    })
}

/// An error comes with its offset.
fn blank_extras(text: &mut [u8]) -> std::result::Result<(), (SceneError, usize)> {
    // The items so far in each open list or object.
    let mut counts: Vec<usize> = Vec::new();
    let mut last = b'[';
    // The offset of the last token, if that is a comma which follows a value.
    let mut comma = None;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        if byte.is_ascii_whitespace() {
            at += 1;
            continue;
        }
        if let Some(length) = extra_length(&text[at..]).map_err(|error| (error, at))? {
            text[at..at + length].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            at += length;
            continue;
        }
        if let (b']' | b'}', Some(comma)) = (byte, comma) {
            text[comma] = b' ';
        }
        count(&mut counts, byte, comma.is_some()).map_err(|error| (error, at))?;
        comma = (byte == b',' && !matches!(last, b'[' | b'{' | b',' | b':')).then_some(at);
        last = byte;
        at = if byte == b'"' { string_end(text, at) } else { at + 1 };
    }
    Ok(())
}

fn count(counts: &mut Vec<usize>, token: u8, after_comma: bool) -> Result<()> {
    let limit = if counts.len() <= 2 { MAX_ITEMS } else { MAX_INNER_ITEMS };
    if matches!(token, b']' | b'}') {
        counts.pop();
    } else if after_comma && let Some(items) = counts.last_mut() {
        *items += 1;
        if *items > limit {
            return Err(SceneError::too_large(format!("this list may have at most {limit} items")));
        }
    }
    if matches!(token, b'[' | b'{') {
        counts.push(1);
        if counts.len() > MAX_DEPTH {
            return Err(SceneError::too_large(format!("lists and objects may nest at most {MAX_DEPTH} deep")));
        }
    }
    Ok(())
}
