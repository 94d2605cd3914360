//! The RLE header, `x = 3, y = 3, rule = B3/S23`, however it is spaced, wrapped or joined to its neighbours.

use crate::error::{Result, quoted};
use crate::format::draft::Draft;
use crate::format::excerpt::{Excerpt, strip_suffix_any_case};
use crate::format::limits::MAX_SIDE;
use crate::format::rule_text::RuleText;

pub(super) struct Header {
    /// The whole file was upper-cased, so that `B` is dead and `O` is live.
    pub upper_case: bool,
    /// Where the runs start.
    pub end: usize,
}

/// Where a header starts in `line`: at its start, or after a title or comments that a paste joined to it.
pub(in crate::format) fn find_header(line: &str) -> Option<usize> {
    let indent = line.len() - line.trim_start().len();
    // In a program's text, `x` may rather be the name of a list.
    let is_list = |value: &str| value.split([',', ' ']).next().is_some_and(|word| word.contains(['[', '(', '{']));
    if key(&line[indent..]).is_some_and(|(name, value)| matches!(name, "x" | "X" | "y" | "Y") && !is_list(value)) {
        return Some(indent);
    }
    memchr::memchr_iter(b'=', line.as_bytes()).find_map(|equals| {
        let before = strip_suffix_any_case(line[..equals].trim_end(), "x")?;
        let after_width = line[equals + 1..].trim_start().strip_prefix(is_digit)?.trim_start_matches(is_digit);
        matches!(key(after_width.trim_start_matches(is_gap))?.0, "y" | "Y").then_some(before.len())
    })
}

/// Reads the header at the start of `source`, if there is one, into `draft`.
pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<Header> {
    let mut rest = source.text.trim_start();
    let upper_case = rest.starts_with(['X', 'Y']) && key(rest).is_some();
    let (mut width, mut height, mut has_rule) = (None, None, false);
    while let Some((name, value)) = key(rest) {
        let offset = source.text.len() - rest.len();
        let length = if name.eq_ignore_ascii_case("rule") {
            if std::mem::replace(&mut has_rule, true) {
                return Err(source.error(offset, "the header gives the rule twice"));
            }
            let line = source.line_at(offset);
            let length = rule_length(value, width.flatten()).map_err(|cause| source.error(offset, cause))?;
            draft.set_rule(value[..length].trim_end_matches(is_gap), line)?;
            length
        } else if let Some(side) = [("x", &mut width), ("y", &mut height)]
            .into_iter()
            .find_map(|(key, side)| name.eq_ignore_ascii_case(key).then_some(side))
        {
            if side.is_some() {
                return Err(source.error(offset, format!("the header gives {name} twice")));
            }
            let (number, length) = read_side(name, value).map_err(|cause| source.error(offset, cause))?;
            *side = Some(number);
            length
        } else {
            // Some programs add numbers of their own, such as `h = 0`. Anything else may be a misspelt rule.
            let word = &value[..value.find(is_gap).unwrap_or(value.len())];
            if name.eq_ignore_ascii_case("gen") {
                draft.set_generation(word, source.first_line)?;
            } else if word.parse::<i64>().is_err() {
                return Err(source.error(offset, format!("the header has the unknown key {}", quoted(name))));
            } else {
                draft.leave_unread(format_args!("the header's key {}", quoted(name)));
            }
            word.len()
        };
        rest = value[length..].trim_start_matches(is_gap);
        if rest.starts_with('(') {
            draft.leave_unread("the remark in its header");
            rest = rest.split_once([')', '\n']).map_or("", |(_, after)| after.trim_start());
        }
    }
    match (width, height) {
        (Some(width), Some(height)) => draft.declared = width.zip(height),
        (None, None) => {}
        _ => return Err(source.error(0, "the header needs both sides, as in `x = 3, y = 3`")),
    }
    Ok(Header { upper_case, end: source.text.len() - rest.len() })
}

fn is_digit(symbol: char) -> bool {
    symbol.is_ascii_digit()
}

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ',' || symbol == ';'
}

/// Splits `name = value...` into the name and all that follows the sign.
fn key(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    let value = rest.trim_start().strip_prefix('=')?;
    (!name.is_empty()).then_some((name, value.trim_start()))
}

/// The side that `value` starts with, and the length of its text. A negative side says that the size is not known.
fn read_side(name: &str, value: &str) -> Result<(Option<u64>, usize), String> {
    if let Some(magnitude) = value.strip_prefix('-').filter(|rest| rest.starts_with(is_digit)) {
        return read_side(name, magnitude).map(|(_, length)| (None, length + 1));
    }
    let word = &value[..value.find(is_gap).unwrap_or(value.len())];
    let digits = &word[..word.find(|symbol| !is_digit(symbol)).unwrap_or(word.len())];
    let joined = &value[digits.len()..];
    if digits.is_empty() || (digits != word && !joined.starts_with('#') && key(joined).is_none()) {
        return Err(format!("the header's {name} must be a whole number on its own, not {}", quoted(word)));
    }
    let side = digits.parse().ok().filter(|&side| side <= MAX_SIDE);
    let side = side.ok_or_else(|| format!("the header's {name} is past the limit of {MAX_SIDE} cells"))?;
    Ok((Some(side), digits.len()))
}

/// How much of `value` is the rule, which may hold spaces and commas, and may have runs joined to it.
fn rule_length(value: &str, width: Option<u64>) -> Result<usize, String> {
    let line = &value[..value.find(['\n', '#', '[', '(']).unwrap_or(value.len())];
    let mut start = 0;
    for word in line.split_inclusive([' ', '\t', ',']) {
        let is_runs = word.contains(['$', '!']) || (start > 0 && is_plain_runs(word.trim_end()));
        if start > 0 && key(&line[start..]).is_some() {
            return Ok(start);
        } else if is_runs {
            // A comma here is the one within a grid's size, and the word starts with its height.
            return if start > 0 && !line[..start].ends_with(',') { Ok(start) } else { split_joined(line, width) };
        }
        start += word.len();
    }
    Ok(line.len())
}

fn is_plain_runs(word: &str) -> bool {
    word.ends_with(['b', 'o', '$', '!']) && word.bytes().all(|byte| b"0123456789bo$!".contains(&byte))
}

/// Where the rule ends in `B3/S23bo$2bo$3o!`, if only one place gives a rule and a first row that fits.
fn split_joined(line: &str, width: Option<u64>) -> Result<usize, String> {
    const LONGEST_RULE: usize = 128;
    let row_end = line.find(['$', '!']).unwrap_or(line.len());
    let is_sound = |&at: &usize| {
        line.split_at_checked(at).is_some_and(|(rule, _)| {
            let repeats_digit = rule
                .as_bytes()
                .rsplit(|byte| !byte.is_ascii_digit())
                .next()
                .is_some_and(|digits| !rule.contains(':') && !digits.is_sorted_by(|a, b| a < b));
            !repeats_digit
                && RuleText::split(rule).is_valid()
                && row_width(&line[at..row_end]).is_some_and(|row| Some(row) <= width)
        })
    };
    let mut ends: Vec<usize> = (1..=row_end.min(LONGEST_RULE)).filter(is_sound).collect();
    // `B3/S2` and `3bo` is sound too, but nobody means it.
    if let Some(&life) = ends.iter().find(|&&at| strip_suffix_any_case(&line[..at], "S23").is_some()) {
        ends.retain(|&at| at >= life);
    }
    match ends[..] {
        [end] => Ok(end),
        _ => Err(format!(
            "cannot tell where the rule ends and the cells begin in {}; put a line break after the rule",
            quoted(line)
        )),
    }
}

/// The number of cells in a row of plain runs.
fn row_width(row: &str) -> Option<u64> {
    row.split_inclusive(['b', 'o']).try_fold(0u64, |width, run| {
        let (count, cells) = run.strip_suffix(['b', 'o']).map_or((run, 0), |count| (count, 1));
        let count = if count.trim().is_empty() {
            1
        } else {
            count.trim().parse::<u64>().ok().filter(|_| !count.starts_with('0'))?
        };
        width.checked_add(count * cells)
    })
}
