//! Turns a file as an editor saved it into plain JSON, and holds it to the limits before anything is parsed.
//!
//! Comments and trailing commas are overwritten with spaces, so that every token keeps its line and column.

use super::error::{Result, SceneError, require};
use super::files::{Decoded, decode};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use std::fs::File;
use std::io::Read;
use std::ops::Range;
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
    let text = overwritten(text, end_lines_with_newlines);
    let (extras, scanned) = find_extras(&text)?;
    let text = overwritten(text, |bytes| {
        for extra in extras {
            bytes[extra].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    });
    require(!text.trim_ascii().is_empty(), "the file is empty")?;

    // Damage matters only outside comments, which are gone now. JSON has no zero bytes, and UTF-32 is full of them.
    let lost = if has_lost_bytes { text.find('\u{FFFD}') } else { None };
    match lost.filter(|&offset| offset <= scanned).or_else(|| text.find('\0')) {
        Some(offset) => {
            Err(SceneError::invalid("this is not UTF-8 or UTF-16 text: save the file as UTF-8").at(&text, offset))
        }
        None => Ok(text),
    }
}

fn overwritten(text: String, overwrite: impl FnOnce(&mut [u8])) -> String {
    let mut bytes = text.into_bytes();
    overwrite(&mut bytes);
    String::from_utf8(bytes).expect("only whole characters are overwritten")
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

/// Finds the comments, the trailing commas and the spaces that JSON does not have, and checks the limits. It stops at what is
/// no token, which is the parser's to report, and also gives the offset that it came to.
fn find_extras(text: &str) -> Result<(Vec<Range<usize>>, usize)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut extras = Vec::new();
    // The items so far in each open list or object.
    let mut counts: Vec<usize> = Vec::new();
    let mut follows_value = false;
    // The last token, if that is a comma which follows a value.
    let mut comma = None;
    loop {
        let last_end = scanner.token_end();
        let token = scanner.scan();
        let start = scanner.token_start();
        if !text.as_bytes()[last_end..start].is_ascii() {
            extras.push(last_end..start);
        }
        match token {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => extras.push(start..scanner.token_end()),
            Ok(Some(token)) => {
                count(&mut counts, &token, comma.is_some()).map_err(|error| error.at(text, start))?;
                extras.extend(comma.take_if(|_| matches!(token, Token::CloseBrace | Token::CloseBracket)));
                comma = (token == Token::Comma && follows_value).then_some(start..start + 1);
                follows_value = !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon);
            }
            Err(error) if matches!(error.kind(), ParseErrorKind::UnterminatedCommentBlock) => {
                return Err(SceneError::invalid("this comment is never closed").at(text, start));
            }
            Ok(None) | Err(_) => return Ok((extras, scanner.token_end())),
        }
    }
}

fn count(counts: &mut Vec<usize>, token: &Token, after_comma: bool) -> Result<()> {
    let limit = if counts.len() <= 2 { MAX_ITEMS } else { MAX_INNER_ITEMS };
    if matches!(token, Token::CloseBrace | Token::CloseBracket) {
        counts.pop();
    } else if after_comma && let Some(items) = counts.last_mut() {
        *items += 1;
        if *items > limit {
            return Err(SceneError::too_large(format!("this list may have at most {limit} items")));
        }
    }
    if matches!(token, Token::OpenBrace | Token::OpenBracket) {
        counts.push(1);
        if counts.len() > MAX_DEPTH {
            return Err(SceneError::too_large(format!("lists and objects may nest at most {MAX_DEPTH} deep")));
        }
    }
    Ok(())
}
