//! What wraps a pattern in forum posts, chats, mail and web pages.

use super::excerpt::{Excerpt, Line, strip_prefix_any_case};
use crate::error::Result;
use crate::meter::Meter;

/// How each kind of code block opens, and how it closes.
const WRAPPERS: [(&str, &str); 5] =
    [("[code", "[/code]"), ("```", "```"), ("~~~", "~~~"), ("<pre", "</"), ("<code", "</")];

/// The inside of the code block that opens on `line`, unless that is a comment.
pub(super) fn code_block<'a>(source: Excerpt<'a>, line: Line<'_>) -> Option<Excerpt<'a>> {
    let (offset, line) = (line.offset, line.text);
    if line.trim_start().starts_with(['#', '!']) {
        return None;
    }
    if let [_, inside, ""] = line.trim_end().splitn(3, '`').collect::<Vec<_>>()[..] {
        let start = line.trim_end().len() - inside.len() - 1;
        return Some(source.after(offset + start).before(inside.len())).filter(|_| line[..start].trim() == "`");
    }
    let (at, open, close) =
        WRAPPERS.iter().filter_map(|&(open, close)| Some((find_any_case(line, open)?, open, close))).min()?;
    let mut inside = &line[at + open.len()..];
    if open == close {
        // A fence may name a language.
        if inside.trim().bytes().all(|byte| byte.is_ascii_alphabetic()) {
            inside = "";
        }
    } else {
        inside = inside.split_once([']', '>'])?.1;
        inside = strip_prefix_any_case(inside, "<code>").unwrap_or(inside);
    }
    let rest = source.after(offset + line.len() - inside.len());
    Some(rest.before(find_any_case(rest.text, close).unwrap_or(rest.text.len())))
}

fn find_any_case(text: &str, word: &str) -> Option<usize> {
    memchr::memchr_iter(word.as_bytes()[0], text.as_bytes())
        .find(|&at| strip_prefix_any_case(&text[at..], word).is_some())
}

/// The text without the `>` before each line, if it is all quoted from a message.
pub(super) fn unquote(text: &str, meter: &Meter) -> Result<Option<String>> {
    let quoted = |line: &str| line.trim_start().starts_with('>');
    if !quoted(text) || !text.lines().all(|line| quoted(line) || line.trim().is_empty()) {
        return Ok(None);
    }
    meter.hold(text.len() as u64)?;
    let lines = text.lines().map(|line| line.trim_start().trim_start_matches('>'));
    Ok(Some(lines.flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()))
}
