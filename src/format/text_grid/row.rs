//! A line of a text grid.

/// An empty field between separators, or a space in a packed row.
pub(super) const BLANK: char = ' ';
/// Stands in a row for a field that is no symbol.
pub(super) const INVALID: char = char::REPLACEMENT_CHARACTER;

pub(in crate::format) struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    /// One character a cell.
    pub symbols: String,
}

impl Row<'_> {
    pub fn width(&self) -> usize {
        self.symbols.chars().count()
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn filled(&self) -> impl Iterator<Item = char> + '_ {
        self.symbols.chars().filter(|&symbol| symbol != BLANK)
    }
}
