//! Turns a file as an editor saved it into plain JSON, and holds it to the limits before anything is parsed.
//!
//! Comments and trailing commas are overwritten with spaces, so that every token keeps its line and column.

use super::error::{Result, SceneError, require};

pub const MAX_BYTES: u64 = 1 << 30;
const MAX_DEPTH: usize = 16;
/// In one of the scene's own lists, such as `bodies`.
const MAX_ITEMS: usize = 5_000_000;
/// In a list within those, such as `shapes`.
const MAX_INNER_ITEMS: usize = 1_000_000;

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES { Ok(()) } else { Err(SceneError::too_large("a scene may be at most 1 GiB".into())) }
}

pub fn plain_json(bytes: Vec<u8>) -> Result<String> {
    check_size(bytes.len() as u64)?;
    let mut text = to_utf8(bytes)?;
    end_lines_with_newlines(&mut text);
    blank_extras(&mut text).map_err(|(error, offset)| error.at(&text, offset))?;
    require(!text.trim_ascii().is_empty(), "the file is empty")?;
    String::from_utf8(text).map_err(|error| {
        SceneError::invalid("this is not UTF-8 or UTF-16 text: save the file as UTF-8")
            .at(error.as_bytes(), error.utf8_error().valid_up_to())
    })
}

/// JSON starts with an ASCII character, so a zero byte shows UTF-16 even without a byte-order mark.
fn to_utf8(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut text = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(SceneError::invalid("this is UTF-32 text: save the file as UTF-8"));
        }
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => from_utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => from_utf16(&bytes, u16::from_be_bytes)?,
        _ => bytes,
    };
    let marks = text.chunks(3).take_while(|&chunk| chunk == "\u{FEFF}".as_bytes()).count();
    text.drain(..3 * marks);
    Ok(text)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Option<String> = char::decode_utf16(pairs.iter().copied().map(unit)).map(|found| found.ok()).collect();
    text.filter(|_| rest.is_empty())
        .map(String::into_bytes)
        .ok_or_else(|| SceneError::invalid("the file starts as UTF-16 text, but is damaged or cut short"))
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
    // The last token, and its offset if it is a comma that follows a value.
    let (mut last, mut comma) = (b'[', None);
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
