//! JSON, and the lists that programs print or declare: rows of cells or coordinates, alone or in an object.

mod item;
mod literal;
mod object;
mod write;

use super::draft::Draft;
use super::excerpt::{Excerpt, Line};
use super::options::Meaning;
use crate::error::{Error, Result, quoted};
use item::Item;
pub(super) use write::write;

/// Whether the text starts as an object with a quoted key, as no other format can.
pub(super) fn is_object(source: Excerpt<'_>) -> bool {
    source.text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '\'']))
}

/// Whether a list opens on some line and one closes on the last, or else the text starts as a list of lists.
pub(super) fn is_list(source: Excerpt<'_>) -> bool {
    let mut symbols = source.text.chars().filter(|symbol| !symbol.is_whitespace());
    let last = source.text.lines().map(str::trim).rfind(|line| !line.is_empty() && !literal::is_comment(line));
    let is_closed = last.is_some_and(|line| line.trim_end_matches([',', ';']).ends_with([']', ')', '}']));
    (is_closed || matches!((symbols.next(), symbols.next()), (Some('['), Some('[' | '(' | '"'))))
        && start(source).is_some()
}

/// Where the first list opens.
fn start(source: Excerpt<'_>) -> Option<usize> {
    source.content().find_map(|line| Some(line.offset + literal::find_list(line.text)?))
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let start = start(source).ok_or_else(|| Error::input("no list or object was found"))?;
    let heading = source.before(source.text[..start].rfind('\n').unwrap_or(0));
    if !source.text[heading.text.len()..start].trim().is_empty() {
        draft.leave_unread("the text before its list");
    }
    let size_line = read_heading(heading, draft)?;
    let source = source.after(start);
    let (item, has_tuples) = literal::parse(source, draft)?;
    let hinted = if has_tuples { Meaning::Coordinates } else { Meaning::Unknown };
    match item {
        Item::Object(entries) => object::read(entries, source, hinted, draft)?,
        list => {
            let table = list.into_table(draft.meaning.is_coordinates().then_some(2), draft.meter)?;
            if table.is_empty() {
                return Err(source.error(0, "the list is empty"));
            }
            table.read(hinted, draft)?;
        }
    }
    let (width, height) = draft.declared.unwrap_or((draft.cells.population(), 0));
    match size_line.filter(|line| numbers(line.text).any(|side| side != Some(width) && side != Some(height))) {
        Some(line) => Err(line.error(format!("{} is not the size of what follows", quoted(line.text.trim())))),
        None => Ok(()),
    }
}

fn numbers(text: &str) -> impl Iterator<Item = Option<u64>> {
    text.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !word.is_empty()).map(|word| word.parse().ok())
}

/// Takes the titles and comments above a list, and returns the line that has no words, which should give its size.
fn read_heading<'a>(heading: Excerpt<'a>, draft: &mut Draft) -> Result<Option<Line<'a>>> {
    let mut size_line = None;
    for line in heading.lines() {
        draft.meter.tick(line.text.len() + 1)?;
        let text = line.text.trim();
        if text.starts_with('#') || text.chars().all(|symbol| "-=_~,;".contains(symbol)) {
            draft.hash_line(text, line.number)?;
        } else if text.starts_with(['!', '/']) || text.contains(|symbol: char| symbol.is_alphabetic() && symbol != 'x')
        {
            draft.title(text.trim_start_matches(['!', '/']), line.number)?;
        } else if size_line.replace(line).is_some() {
            return Err(line.error(format!("{} is neither a title nor a part of the list", quoted(text))));
        }
    }
    Ok(size_line)
}
