//! Writing a pattern's name and comments.

use std::io::{self, Write};

use super::draft::{AUTHOR, labelled_rule};
use crate::{Pattern, Rule};

/// Golly takes the end of a very long line for a new one, which would turn a comment into cells.
const LONGEST_LINE: usize = 4000;

/// Whether the rule must be written: it is not the default, or a comment mentions a rule and would be taken for it.
pub(super) fn must_state_rule(pattern: &Pattern) -> bool {
    let has_rival = pattern.comments.iter().any(|comment| labelled_rule(comment).is_some());
    pattern.rule() != Rule::LIFE || !pattern.grid().is_plane() || has_rival
}

/// Writes the name, the author and the other comments, each after its own of the three `starts`.
pub(super) fn write(pattern: &Pattern, starts: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    let [name_start, author_start, comment_start] = starts;
    let name = pattern.name().map(|name| (name_start, name));
    let comments = pattern.comments.iter().map(|comment| match comment.strip_prefix(AUTHOR) {
        Some(author) => (author_start, author),
        None => (comment_start, comment.as_str()),
    });
    for (mut start, mut text) in name.into_iter().chain(comments) {
        while let Some((end, _)) = text.char_indices().nth(LONGEST_LINE) {
            writeln!(out, "{start}{}", &text[..end])?;
            (start, text) = (comment_start, &text[end..]);
        }
        writeln!(out, "{}{text}", if text.is_empty() { start.trim_end() } else { start })?;
    }
    Ok(())
}
