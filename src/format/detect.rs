//! Which format a text is in, by its content alone, and where in it the pattern lies.

use super::excerpt::{Excerpt, strip_prefix_any_case};
use super::{apgcode, rle};
use crate::error::{Error, Result};
use crate::meter::Meter;

/// What wraps code in forum posts, chats and web pages: how it opens and how it closes.
const WRAPPERS: [(&str, &str); 5] =
    [("[code", "[/code]"), ("```", "```"), ("~~~", "~~~"), ("<pre", "</"), ("<code", "</")];

pub(super) enum Detected<'a> {
    Apgcode(Excerpt<'a>),
    Life(Excerpt<'a>),
    Macrocell(Excerpt<'a>),
    /// The comments and titles, then the rest from the header or, failing one, the first run.
    Rle(Excerpt<'a>, Excerpt<'a>),
    TextGrid(Excerpt<'a>),
}

pub(super) fn detect<'a>(source: Excerpt<'a>, meter: &Meter) -> Result<Detected<'a>> {
    let start = source.text.trim_start();
    if start.is_empty() {
        return Err(Error::input("the input is empty"));
    }
    for (tag, what) in [
        ("<!doctype", "an HTML page"),
        ("<html", "an HTML page"),
        ("<head", "an HTML page"),
        ("<?xml", "XML or HTML"),
        ("<svg", "an SVG picture"),
    ] {
        if strip_prefix_any_case(start, tag).is_some() {
            return Err(source.fault(source.text.len() - start.len(), format!("this is {what}, not a pattern")));
        }
    }
    by_first_sign(source, true, meter)
}

/// The first line that only one format can have decides; a text with no such line is a grid.
fn by_first_sign<'a>(source: Excerpt<'a>, may_unwrap: bool, meter: &Meter) -> Result<Detected<'a>> {
    let rle_at = |offset| Ok(Detected::Rle(source.before(offset), source.after(offset)));
    // Lines such as `bobobo` are rows of a grid, unless a count or a `$` follows.
    let mut runs_from = None;
    // A header within a comment is that of lines joined by a paste, unless a true one follows.
    let mut header_in_comment = None;
    let (mut has_blocks, mut has_rows) = (false, false);
    for line in source.lines() {
        meter.tick(line.text.len() + 16)?;
        let text = line.text.trim();
        if strip_prefix_any_case(text, "#life 1.0").is_some() {
            return Ok(Detected::Life(source.after(line.offset)));
        } else if strip_prefix_any_case(text, "#mcell").is_some() {
            return Err(line.fault("MCell files are not supported; save the pattern as RLE"));
        } else if text.starts_with(['#', '!']) {
            has_blocks |= text == "#P" || text.starts_with("#P ");
            if let Some(at) = rle::find_header(line.text).filter(|_| text.starts_with('#')) {
                header_in_comment = Some((line.offset + at, line.text[at..].contains(['$', '!'])));
            }
            continue;
        }
        if let Some(inside) = may_unwrap.then(|| unwrap(source, line.offset, line.text)).flatten() {
            if inside.text.trim().is_empty() {
                return Err(line.fault("the code block is empty"));
            }
            return by_first_sign(inside, false, meter);
        } else if text.starts_with("[M2]") {
            return Ok(Detected::Macrocell(source.after(line.offset)));
        } else if let Some(at) = rle::find_header(line.text) {
            return rle_at(line.offset + at);
        } else if apgcode::is_apgcode(text) && source.text[line.offset..].trim() == text {
            return Ok(Detected::Apgcode(source.after(line.offset)));
        }
        match rle::resemblance(text) {
            rle::Resemblance::Certain => {
                return rle_at(header_in_comment.map(|(at, _)| at).or(runs_from).unwrap_or(line.offset));
            }
            rle::Resemblance::Possible if text.is_empty() => {}
            rle::Resemblance::Possible => runs_from = runs_from.or(Some(line.offset)),
            rle::Resemblance::None => runs_from = None,
        }
        has_rows |= !text.is_empty();
    }
    match header_in_comment {
        Some((at, true)) if !has_rows => rle_at(at),
        _ if has_blocks => Ok(Detected::Life(source)),
        _ => Ok(Detected::TextGrid(source)),
    }
}

/// The inside of the code block that opens on `line`, which starts at `offset`.
fn unwrap<'a>(source: Excerpt<'a>, offset: usize, line: &str) -> Option<Excerpt<'a>> {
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
