//! Which format an input is in, by its content alone.
//!
//! [`FORMATS`] is tried from the top, and the first entry that recognises the input reads it.

use std::borrow::Cow;

use super::draft::Draft;
use super::excerpt::{Excerpt, Line, strip_prefix_any_case};
use super::options::Meaning;
use super::{
    apgcode, coordinates, dblife, decode, json, life, macrocell, mcell, npy, picture, rle, text_grid, wrappers,
};
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;

type TextReader = fn(Excerpt<'_>, &mut Draft) -> Result<()>;

/// How a format is recognised, and its reader.
enum Entry {
    /// By its first bytes.
    Binary(fn(&[u8]) -> bool, fn(&[u8], &mut Draft) -> Result<()>),
    /// By a line that only this format has, unless such a line of another format comes first.
    Header(fn(&str) -> bool, TextReader),
    /// By the text as a whole.
    Text(fn(Excerpt<'_>) -> bool, TextReader),
}

/// Each format, with the names by which a caller asks for it. Binary ones come first.
const FORMATS: [(&[&str], Entry); 16] = [
    (&["picture", "png", "jpeg", "gif", "bmp", "pbm", "pgm"], Entry::Binary(picture::is_picture, picture::read)),
    (&["npy"], Entry::Binary(npy::is_npy, npy::read)),
    (&["svg"], Entry::Text(picture::is_own_svg, picture::read_svg)),
    (&[], Entry::Text(|text| markup(text).is_some(), refuse_markup)),
    (&[], Entry::Text(json::is_object, json::read)),
    (&["mcell"], Entry::Header(mcell::is_header, mcell::read)),
    (&["life", "lif", "xlife"], Entry::Header(life::is_header, life::read)),
    (&["macrocell", "mc"], Entry::Header(macrocell::is_header, macrocell::read)),
    (&["rle"], Entry::Header(rle::is_header_or_runs, rle::read)),
    (&["apgcode"], Entry::Text(|text| apgcode::is_apgcode(last_line(text)), apgcode::read)),
    (&[], Entry::Text(rle::is_joined_to_comment, rle::read)),
    (&[], Entry::Text(life::has_blocks, life::read)),
    (&["dblife"], Entry::Text(dblife::is_dblife, dblife::read)),
    (&["json"], Entry::Text(json::is_list, json::read)),
    (&["coordinates", "coords", "row-column"], Entry::Text(coordinates::has_pairs, coordinates::read)),
    (&["grid", "plaintext", "cells", "csv"], Entry::Text(|_| true, text_grid::read)),
];

/// Reads unpacked `bytes` into `draft`, as the format that is `wanted` or else the one that they are in.
pub(super) fn read(bytes: Cow<'_, [u8]>, wanted: Option<&str>, draft: &mut Draft) -> Result<()> {
    if let Some(name) = wanted.filter(|name| !FORMATS.iter().any(|(names, _)| names.contains(name))) {
        let known = Vec::from_iter(FORMATS.iter().filter_map(|(names, _)| names.first().copied())).join(", ");
        return Err(Error::invalid(format!("{} is not a format; the formats are {known}, row-column", quoted(name))));
    }
    // To say that rows are a grid or coordinates leaves open whether they are in text, JSON or an array.
    let is_meaning = draft.meaning != Meaning::Unknown;
    let may_hold_rows = |names: &[&str]| is_meaning && matches!(names, ["npy" | "json"]);
    let is_chosen = |names: &[&str], is_recognised: &dyn Fn() -> bool| match wanted {
        Some(name) => names.contains(&name) || (may_hold_rows(names) && is_recognised()),
        None => is_recognised(),
    };
    for (names, entry) in &FORMATS {
        if let Entry::Binary(recognises, read) = entry
            && is_chosen(names, &|| recognises(&bytes))
        {
            return read(&bytes, draft);
        }
    }
    let text = decode::text(bytes, draft.meter)?;
    let text = wrappers::unquote(&text, draft.meter)?.map_or(text, Cow::Owned);
    let (text, header) = locate(Excerpt::new(&text), draft)?;
    for (names, entry) in &FORMATS {
        draft.meter.tick(text.text.len() / 8)?;
        match entry {
            Entry::Header(recognises, read) if is_chosen(names, &|| header.is_some_and(recognises)) => {
                return read(text, draft);
            }
            Entry::Text(recognises, read) if is_chosen(names, &|| recognises(text)) => return read(text, draft),
            _ => {}
        }
    }
    unreachable!("any text is tried as a grid")
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    FORMATS.iter().any(|(_, entry)| matches!(entry, Entry::Binary(recognises, _) if recognises(bytes)))
}

/// Fails if a file that starts with these bytes cannot be read, whatever follows.
pub(super) fn require_readable(start: &[u8]) -> Result<()> {
    if is_binary(start) || decode::is_gzip(start) {
        return Ok(());
    }
    decode::text(Cow::Borrowed(start), &Meter::unlimited()).map(drop)
}

/// The part of `text` that holds the pattern, and its first header line. If a code block opens before any header, the
/// pattern is inside it.
fn locate<'a>(mut text: Excerpt<'a>, draft: &mut Draft) -> Result<(Excerpt<'a>, Option<&'a str>)> {
    if text.text.trim().is_empty() {
        return Err(Error::input("the input is empty"));
    }
    let is_header =
        |line: &str| FORMATS.iter().any(|(_, entry)| matches!(entry, Entry::Header(recognises, _) if recognises(line)));
    let mut may_unwrap = markup(text).is_none() && !json::is_object(text);
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        draft.meter.tick(line.text.len() + 16)?;
        match may_unwrap.then(|| wrappers::code_block(text, line)).flatten() {
            Some(inside) if inside.text.trim().is_empty() => return Err(line.error("the code block is empty")),
            Some(inside) => {
                draft.skip(text.before(line.offset))?;
                draft.leave_unread("the code block around the pattern");
                // The first line after the inside is the one that closes the block.
                let rest = text.after(inside.text.as_ptr().addr() - text.text.as_ptr().addr() + inside.text.len());
                let opens = |line: Line<'_>| line.offset > 0 && wrappers::code_block(rest, line).is_some();
                draft.leave_rest(rest, &opens)?;
                (text, lines, may_unwrap) = (inside, inside.lines(), false);
            }
            None if is_header(line.text.trim()) => return Ok((text, Some(line.text.trim()))),
            None => {}
        }
    }
    Ok((text, None))
}

fn last_line(text: Excerpt<'_>) -> &str {
    text.text.trim_end().lines().next_back().unwrap_or_default().trim_start()
}

fn markup(text: Excerpt<'_>) -> Option<&'static str> {
    let tags = [
        ("<!doctype", "an HTML page"),
        ("<html", "an HTML page"),
        ("<head", "an HTML page"),
        ("<?xml", "XML or HTML"),
        ("<svg", "an SVG picture"),
    ];
    tags.into_iter().find_map(|(tag, what)| strip_prefix_any_case(text.text.trim_start(), tag).map(|_| what))
}

fn refuse_markup(text: Excerpt<'_>, _: &mut Draft) -> Result<()> {
    let what = markup(text).unwrap_or_default();
    Err(text.error(text.text.len() - text.text.trim_start().len(), format!("this is {what}, not a pattern")))
}
