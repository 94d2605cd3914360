//! Run-length encoding, the usual format: comments, a header, then runs of cells.

mod header;
mod runs;
mod write;

use super::canvas::Canvas;
use super::draft::{Draft, labelled_rule};
use super::excerpt::Excerpt;
use super::given;
use super::rule_text::States;
use crate::error::{Result, quoted};
pub(super) use header::find_header;
use runs::Runs;
pub(super) use write::write;

/// How much a line looks like the runs of an RLE file.
pub(super) enum Resemblance {
    None,
    /// It has the right letters, but so could a row of a text grid.
    Possible,
    Certain,
}

pub(super) fn resemblance(line: &str) -> Resemblance {
    let (runs, has_bang) = line.split_once('!').map_or((line, false), |(runs, _)| (runs, true));
    let runs = runs.as_bytes();
    let is_plain = runs.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b' '));
    let has_states = || {
        runs.iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b'.' | b'A'..=b'X' | b'x' | b'y' | b'?'))
    };
    let has_cells = || runs.iter().any(|byte| !matches!(byte, b'0'..=b'9' | b'$' | b' '));
    if is_plain && has_cells() && (has_bang || runs.contains(&b'$') || counted_runs(runs) > 0) {
        Resemblance::Certain
    } else if !is_plain && !has_states() {
        Resemblance::None
    } else if (runs.contains(&b'$') && (has_bang || has_cells()))
        || (has_bang && runs.contains(&b'?') && !runs.iter().any(u8::is_ascii_uppercase))
    {
        Resemblance::Certain
    } else {
        Resemblance::Possible
    }
}

pub(super) fn is_header_or_runs(line: &str) -> bool {
    !line.starts_with(['#', '!']) && (find_header(line).is_some() || matches!(resemblance(line), Resemblance::Certain))
}

/// Whether the text is all comments, to one of which a paste has joined a header and runs.
pub(super) fn is_joined_to_comment(source: Excerpt<'_>) -> bool {
    let has_runs = |text: &str| find_header(text).is_some_and(|at| text[at..].contains(['$', '!']));
    source.content().next().is_none()
        && source.lines().any(|line| line.text.trim_start().starts_with('#') && has_runs(line.text))
}

/// Where the header starts or, failing one, the runs.
fn start(source: Excerpt<'_>) -> usize {
    // Lines such as `bobobo` are titles, unless they lead up to a line that has a count or a `$`.
    let mut runs_from = None;
    // A header within a comment is that of lines joined by a paste, unless a true one follows.
    let mut header_in_comment = None;
    for line in source.lines() {
        let (text, header) = (line.text.trim(), find_header(line.text).map(|at| line.offset + at));
        if text.starts_with(['#', '!']) {
            header_in_comment = header.filter(|_| text.starts_with('#')).or(header_in_comment);
            continue;
        } else if let Some(at) = header {
            return at;
        }
        match resemblance(text) {
            Resemblance::Certain => return header_in_comment.or(runs_from).unwrap_or(line.offset),
            Resemblance::Possible if text.is_empty() => {}
            Resemblance::Possible => runs_from = runs_from.or(Some(line.offset)),
            Resemblance::None => runs_from = None,
        }
    }
    header_in_comment.or(runs_from).unwrap_or(0)
}

/// Reads runs that have no header, as another format holds them.
pub(super) fn read_runs(source: Excerpt<'_>, states: States, canvas: &mut Canvas) -> Result<()> {
    Runs::new(source, states, false, canvas).read().map(drop)
}

/// Reads the titles and comments, then the header, if any, and the runs.
pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let start = start(source);
    let (preamble, rest) = (source.before(start), source.after(start));
    let is_joined = !preamble.text.trim_end_matches([' ', '\t']).ends_with('\n');
    for line in preamble.lines() {
        draft.meter.tick(line.text.len() + 1)?;
        let mut text = line.text.trim();
        if is_joined && line.offset + line.text.len() == preamble.text.len() {
            while let Some(next) = next_joined_comment(text) {
                draft.hash_line(text[..next].trim_end(), line.number)?;
                text = &text[next..];
            }
        }
        draft.hash_line(text, line.number)?;
    }
    let header = header::read(rest, draft)?;
    if let Some(line) = preamble.lines().filter(|_| draft.declared.is_none()).find(|line| is_damaged(line.text)) {
        return Err(line.error(format!("{} looks like a damaged header or damaged cells", quoted(line.text.trim()))));
    }
    let body = rest.after(header.end);
    let read_body = |text: &str| {
        let mut canvas = Canvas::new(draft.meter);
        let end = Runs::new(Excerpt { text, ..body }, draft.states(), header.upper_case, &mut canvas).read()?;
        Result::<_>::Ok((end, canvas.extent(), canvas.finish()))
    };
    let (end, (width, rows), cells) = if draft.options.given && has_free_cells(body) {
        draft.meter.hold(2 * body.text.len() as u64)?;
        let (end, extent, live) = read_body(&body.text.replace('?', "b"))?;
        let dead_symbols: &[char] = if header.upper_case { &['b', '.', 'B'] } else { &['b', '.'] };
        let (_, _, known) = read_body(&body.text.replace(dead_symbols, "o").replace('?', "b"))?;
        let (width, height) = draft.declared.unwrap_or_default();
        let size = (width.max(extent.0), height.max(extent.1));
        draft.unspecified = given::all_but(&known, size, draft.meter)?;
        draft.declared = Some(size);
        (end, extent, live)
    } else {
        read_body(body.text)?
    };
    draft.cells = cells;
    if end.has_comments {
        draft.leave_unread("the comments among its cells");
    }
    let after = body.after(end.offset).text.trim_start().trim_start_matches('!');
    draft.leave_rest(body.after(body.text.len() - after.len()), &|line| is_header_or_runs(line.text.trim()))?;
    match draft.declared {
        Some((_, height)) if !end.has_bang && rows < height => {
            let cause = format!("the pattern is cut off: it has no final `!`, and only {rows} of its {height} rows");
            Err(body.error(end.offset, cause))
        }
        Some(_) => Ok(()),
        None => {
            draft.written = (width, rows);
            Ok(())
        }
    }
}

/// Whether the first pattern's runs have `?`, as rlifesrc's do. The cells that such runs leave out are free too.
fn has_free_cells(body: Excerpt<'_>) -> bool {
    let runs = body.text.lines().filter(|line| !line.trim_start().starts_with('#'));
    runs.flat_map(str::bytes).find(|byte| b"?![".contains(byte)) == Some(b'?')
}

/// Whether a line that was taken for a title looks more like a damaged header or damaged cells.
fn is_damaged(line: &str) -> bool {
    let has_setting = line.contains('=') || line.to_ascii_lowercase().contains("rule:");
    let is_suspect = line.contains('$') || counted_runs(line.as_bytes()) > 1 || has_setting;
    is_suspect && !line.trim_start().starts_with(['#', '!']) && labelled_rule(line).is_none()
}

fn counted_runs(text: &[u8]) -> usize {
    text.windows(2).filter(|pair| matches!(pair, [b'2'..=b'9', b'b' | b'o'])).count()
}

/// Where the second comment starts, in a line of them that a paste has joined.
fn next_joined_comment(text: &str) -> Option<usize> {
    let is_tag = |rest: &str| {
        matches!(rest.as_bytes(), [b'#', b'C' | b'c' | b'N' | b'O' | b'P' | b'R' | b'r', b' ', ..])
            || rest.starts_with("#CXRLE")
    };
    text.match_indices('#').map(|(at, _)| at).find(|&at| at > 0 && is_tag(&text[at..]))
}
