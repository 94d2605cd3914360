//! What a reader has learnt from a file, and how that becomes a pattern.
//!
//! Comments and placement mean the same in every format, so they are handled here.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::excerpt::{Excerpt, Line, strip_prefix_any_case};
use super::limits::{MAX_COMMENTS, MAX_GENERATION_DIGITS, MAX_POSITION_DIGITS};
use super::options::{Meaning, ReadOptions};
use super::rule_text::{RuleText, States};
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;
use crate::pattern::{Cells, Detail, Point, Rect, Source, Tones, Tree};
use crate::{Grid, Pattern, Rule};

/// Starts the comment that RLE writes as `#O`.
pub(super) const AUTHOR: &str = "Author: ";
pub(super) const SECOND_GENERATION: &str =
    "a second generation starts here; given cells of several generations are not supported, so keep only the first";

#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub options: &'a ReadOptions,
    pub meaning: Meaning,
    pub meter: &'a Meter<'a>,
    pub cells: Cells,
    /// A macrocell file's quadtree, which is used instead of `cells` and `position`.
    pub tree: Option<Tree>,
    pub unspecified: Cells,
    /// The width and height that the file gives its box.
    pub declared: Option<(u64, u64)>,
    /// The width and height that the file's cells reach, dead ones too. They are the box unless one is declared.
    pub written: (u64, u64),
    /// Where the (0, 0) of `cells` lies.
    pub position: Option<Point>,
    /// Whether the cells came as a list of coordinates, which on a bounded grid count from its top left cell.
    pub is_listed: bool,
    pub name: Option<String>,
    pub tones: Option<Tones>,
    /// A position from `#R` or `#P`. It is used only if the file gives no other.
    offset: Option<Point>,
    generation: BigUint,
    comments: Vec<String>,
    rule: Rule,
    grid: Grid,
    states: States,
    /// The line that gave the rule and grid.
    rule_line: Option<usize>,
    /// A rule in a comment, with its line. It holds if the file gives no other.
    rule_in_comment: Option<(String, usize)>,
    /// A grid that is given apart from the rule, with its line. Its size may be that of the box.
    separate_grid: Option<(String, usize)>,
    rule_override: Option<RuleText<'a>>,
    grid_override: Option<&'a str>,
    unread: Option<String>,
    second_pattern: Option<usize>,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a ReadOptions, meaning: Meaning, meter: &'a Meter<'a>) -> Self {
        let rule_override = options.rule.as_deref().map(RuleText::split);
        let grid_override = options.grid.as_deref().or(rule_override.as_ref().and_then(|text| text.grid));
        Draft {
            options,
            meaning,
            meter,
            cells: Cells::default(),
            tree: None,
            unspecified: Cells::default(),
            declared: None,
            written: (0, 0),
            position: None,
            is_listed: false,
            name: None,
            tones: None,
            offset: None,
            generation: BigUint::ZERO,
            comments: Vec::new(),
            rule: Rule::LIFE,
            grid: Grid::PLANE,
            states: States::Two,
            rule_line: None,
            rule_in_comment: None,
            separate_grid: None,
            rule_override,
            grid_override,
            unread: None,
            second_pattern: None,
        }
    }

    /// Records something in the input that the pattern will not hold, so that no answer replaces the file.
    pub fn leave_unread(&mut self, what: impl Display) {
        self.unread.get_or_insert_with(|| what.to_string());
    }

    /// Records that another pattern starts on `line`.
    pub fn leave_pattern(&mut self, line: usize) {
        let line = *self.second_pattern.insert(self.second_pattern.map_or(line, |other| other.min(line)));
        self.unread = Some(format!("the second pattern, on line {line}"));
    }

    /// Passes over the text after the pattern, in which a line that `is_start` begins another.
    pub fn leave_rest(&mut self, rest: Excerpt<'_>, is_start: &dyn Fn(Line<'_>) -> bool) -> Result<()> {
        for line in rest.lines().filter(|line| !line.text.trim().is_empty()) {
            self.meter.tick(line.text.len() + 16)?;
            self.leave_unread(format_args!("the text on line {}", line.number));
            if is_start(line) {
                self.leave_pattern(line.number);
                break;
            }
        }
        Ok(())
    }

    pub fn states(&self) -> States {
        match &self.rule_override {
            Some(text) if self.states == States::Two => text.states,
            _ => self.states,
        }
    }

    /// Takes the file's rule and grid. One that is overridden need not be supported.
    pub fn set_rule(&mut self, text: &str, line: usize) -> Result<()> {
        let text = RuleText::split(text);
        if self.rule_override.is_none() {
            self.rule = text.rule.parse().map_err(|error| Error::at_line(line, error))?;
        }
        self.grid = match text.grid.map_or(Ok(Grid::PLANE), str::parse) {
            Err(error) if self.grid_override.is_none() => return Err(Error::at_line(line, error)),
            grid => grid.unwrap_or_default(),
        };
        (self.states, self.rule_line) = (text.states, Some(line));
        Ok(())
    }

    /// Whether the caller puts the pattern on a grid of its own choice.
    pub fn has_grid_override(&self) -> bool {
        self.grid_override.is_some_and(|grid| !matches!(grid.parse(), Ok(Grid::PLANE)))
    }

    pub fn has_rule(&self) -> bool {
        self.rule_line.is_some()
    }

    /// Like [`Draft::set_rule`], but a rule that the file has given already must be the same.
    pub fn confirm_rule(&mut self, text: &str, line: usize) -> Result<()> {
        let (had_rule, rule, grid) = (self.has_rule(), self.rule, self.grid);
        self.set_rule(text, line)?;
        if had_rule && rule != self.rule {
            return Err(Error::at_line(line, format!("the file gives two rules, {rule} and {}", self.rule)));
        } else if self.grid.is_plane() {
            self.grid = grid;
        }
        Ok(())
    }

    /// Takes a grid as a caller may name one, so that a bare `torus` has the size of the box.
    pub fn set_grid(&mut self, text: &str, line: usize) -> Result<()> {
        self.separate_grid = Some((self.keep(text)?, line));
        Ok(())
    }

    pub fn set_name(&mut self, name: &str) -> Result<()> {
        self.name = Some(self.keep(name)?).filter(|name| !name.is_empty());
        Ok(())
    }

    pub fn set_generation(&mut self, text: &str, line: usize) -> Result<()> {
        self.generation = number(&text.replace(',', ""), MAX_GENERATION_DIGITS, "a generation", line)?;
        Ok(())
    }

    /// Takes a line of RLE's preamble, or a line starting with `#` in another format.
    pub fn hash_line(&mut self, text: &str, line: usize) -> Result<()> {
        let Some(tagged) = text.strip_prefix('#') else {
            return if text.is_empty() { Ok(()) } else { self.title(text, line) };
        };
        if let Some(fields) = strip_prefix_any_case(tagged, "CXRLE") {
            return self.extended_rle(fields, line);
        }
        let (tag, rest) = tagged.split_once([' ', '\t']).unwrap_or((tagged, ""));
        match tag {
            "N" if self.name.is_none() && !rest.trim().is_empty() => self.set_name(rest.trim())?,
            "O" => self.comment(&format!("{AUTHOR}{}", rest.trim()))?,
            "R" | "P" if is_offset(rest) => self.offset = Some(point(rest, line)?),
            "R" | "r" => self.set_rule(rest, line)?,
            "N" | "C" | "c" | "D" | "" => self.comment_or_rule(rest, || line)?,
            _ => self.comment_or_rule(tagged, || line)?,
        }
        Ok(())
    }

    /// Takes a title, or a comment of plaintext, which may give the name or the rule.
    pub fn title(&mut self, text: &str, line: usize) -> Result<()> {
        match (labelled(text, "name"), labelled_rule(text)) {
            (Some(name), _) if self.name.is_none() => self.set_name(name)?,
            (_, Some(rule)) if self.rule_line.is_none() => self.set_rule(rule, line)?,
            _ => self.comment(text.strip_prefix(' ').unwrap_or(text))?,
        }
        Ok(())
    }

    /// Takes a comment, which may mention the rule.
    pub fn comment_or_rule(&mut self, text: &str, line: impl FnOnce() -> usize) -> Result<()> {
        self.note_rule(text, line);
        self.comment(text)
    }

    /// Passes over text that is no part of the pattern, but may mention its rule.
    pub fn skip(&mut self, source: Excerpt<'_>) -> Result<()> {
        source.lines().try_for_each(|line| {
            self.note_rule(line.text.trim_start_matches(['#', '!']), || line.number);
            if !line.text.trim().is_empty() {
                self.leave_unread(format_args!("the text on line {}", line.number));
            }
            self.meter.tick(line.text.len() + 1)
        })
    }

    /// The part of `source` from the first line that `is_header`, if any is, up to the next such line.
    pub fn first_pattern<'t>(&mut self, source: Excerpt<'t>, is_header: fn(&str) -> bool) -> Result<Excerpt<'t>> {
        let mut headers = source.lines().filter(|line| is_header(line.text.trim()));
        let (start, second) = (headers.next().map_or(0, |line| line.offset), headers.next());
        self.skip(source.before(start))?;
        second.inspect(|line| self.leave_pattern(line.number));
        Ok(source.before(second.map_or(source.text.len(), |line| line.offset)).after(start))
    }

    fn note_rule(&mut self, text: &str, line: impl FnOnce() -> usize) {
        if self.rule_in_comment.is_none() {
            self.rule_in_comment = labelled_rule(text).map(|rule| (rule.to_owned(), line()));
        }
    }

    pub fn comment(&mut self, text: &str) -> Result<()> {
        if self.comments.len() < MAX_COMMENTS {
            let comment = self.keep(text.trim_end())?;
            self.comments.push(comment);
        } else {
            self.leave_unread("some of its comments");
        }
        Ok(())
    }

    /// A copy of the file's text that cannot steer a terminal, or break a line, when it is written again.
    fn keep(&mut self, text: &str) -> Result<String> {
        // The pattern has one copy, and its source another.
        self.meter.hold(2 * text.len() as u64)?;
        if text.contains(char::REPLACEMENT_CHARACTER) {
            self.leave_unread("text that is not UTF-8");
        }
        Ok(text.replace(char::is_control, " "))
    }

    /// Reads `Pos=x,y Gen=n`, however it is spaced.
    fn extended_rle(&mut self, fields: &str, line: usize) -> Result<()> {
        let lower = fields.to_ascii_lowercase();
        let value = |key: &str| {
            let rest = lower.split_once(key)?.1.trim_start().strip_prefix('=')?;
            // The value ends where the next key starts.
            Some(
                rest.split_once('=')
                    .map_or(rest, |(value, _)| value.trim_end().trim_end_matches(char::is_alphabetic))
                    .trim(),
            )
        };
        if let Some(position) = value("pos") {
            self.position = Some(point(position, line)?);
        }
        value("gen").map_or(Ok(()), |generation| self.set_generation(generation, line))
    }

    /// Makes the pattern, which was read from `file` if that is given.
    pub fn finish(mut self, file: Option<&Path>) -> Result<Pattern> {
        if let Some(line) = self.second_pattern.filter(|_| self.options.given) {
            return Err(Error::at_line(line, SECOND_GENERATION));
        }
        if let Some((rule, line)) = self.rule_in_comment.take().filter(|_| !self.has_rule()) {
            self.set_rule(&rule, line)?;
        }
        let (width, height) = self.declared.unwrap_or(self.written);
        if let Some((grid, line)) = self.separate_grid.take() {
            match Grid::parse_or_size(&grid, Some((width, height)).filter(|_| width > 0 && height > 0)) {
                Ok(grid) if !grid.is_plane() => (self.grid, self.rule_line) = (grid, Some(line)),
                Err(error) if self.grid_override.is_none() => return Err(Error::at_line(line, error)),
                _ => {}
            }
        }
        let source = self.source(file);
        if self.is_listed && self.position.is_none() && self.offset.is_none() {
            self.put_list_on_board()?;
        }
        let is_bounded = !self.grid.is_plane() || self.has_grid_override();
        let mut pattern = match self.tree.take() {
            Some(tree) if is_bounded => Pattern::from_tree(tree).expanded_within(self.meter)?,
            Some(tree) => Pattern::from_tree(tree),
            None => {
                // Cells are copied if they must move to the corner of their box by a part of a word.
                let frame = Rect::sized(width as i64, height as i64).union(&self.cells.bounds().unwrap_or_default());
                self.meter.afford(self.cells.bytes() * if frame.x % 64 == 0 { 1 } else { 2 })?;
                let origin = self.position.take().or(self.offset.take()).unwrap_or_else(|| self.default_position());
                Pattern::new(self.cells, &origin, frame).with_unspecified(self.unspecified)
            }
        };
        (pattern.rule, pattern.generation, pattern.name, pattern.comments, pattern.source) =
            (self.rule, self.generation, self.name, self.comments, Some(Arc::new(source)));
        pattern.tones = self.tones.map(Arc::new);
        if !self.grid.is_plane() {
            match (pattern.clone().placed_on(self.grid), self.rule_line) {
                (Ok(placed), _) => pattern = placed,
                (Err(_), _) if self.grid_override.is_some() => {}
                (Err(Error::Invalid(cause)), Some(line)) => return Err(Error::at_line(line, cause)),
                (Err(other), _) => return Err(other),
            }
        }
        if let Some((rule, grid)) = self.options.fallback.filter(|_| self.rule_line.is_none()) {
            pattern.rule = rule;
            if self.grid_override.is_none() {
                pattern = pattern.clone().with_grid(grid).unwrap_or(pattern);
            }
        }
        pattern.with_overrides(self.rule_override.map(|text| text.rule), self.grid_override)
    }

    fn source(&mut self, file: Option<&Path>) -> Source {
        if self.states() != States::Two {
            self.leave_unread("the marks on its cells");
        }
        let is_placed = self.position.iter().chain(&self.offset).any(|point| *point != Point::default());
        let has_notes = self.name.is_some() || !self.comments.is_empty() || self.has_rule();
        let detail = if self.generation != BigUint::ZERO {
            Detail::Generation
        } else if is_placed || self.is_listed || self.tree.is_some() {
            Detail::Position
        } else if has_notes {
            Detail::Notes
        } else {
            Detail::Cells
        };
        Source {
            file: file.and_then(|file| std::path::absolute(file).ok()),
            name: self.name.clone(),
            comments: self.comments.clone(),
            detail,
            unread: self.unread.take(),
            second_pattern: self.second_pattern,
        }
    }

    /// On a bounded grid, coordinates count from the top left of the declared box, or else of the board.
    fn put_list_on_board(&mut self) -> Result<()> {
        // A bare `torus` does not parse here, since it takes its size from the box.
        let grid = self.grid_override.map_or(Some(self.grid), |text| text.parse().ok());
        let (width, height) = match (self.declared, grid) {
            (_, Some(Grid::PLANE)) | (None, None) => return Ok(()),
            (Some((width, height)), _) => (Some(width), Some(height)),
            (None, Some(grid)) => {
                self.grid = grid;
                (grid.width(), grid.height())
            }
        };
        let is_on = |at: i64, side: Option<u64>| side.is_none_or(|side| (0..side as i64).contains(&at));
        let Some((x, y)) = self.cells.iter().find(|&(x, y)| !is_on(x, width) || !is_on(y, height)) else {
            return Ok(());
        };
        let [width, height] = [width, height].map(Option::unwrap_or_default);
        Err(Error::input(format!(
            "the cell ({x}, {y}) is off the {width}x{height} board, whose top left cell is (0, 0)"
        )))
    }

    /// As in Golly: on a bounded grid, a declared box that fits is centred, and any other starts in the corner.
    fn default_position(&self) -> Point {
        let fits = |side: u64, room: Option<u64>| side > 0 && room.is_none_or(|room| side <= room);
        let (x, y) = match self.declared {
            Some((width, height))
                if !self.grid.is_plane() && fits(width, self.grid.width()) && fits(height, self.grid.height()) =>
            {
                (-(width as i64 / 2), -(height as i64 / 2))
            }
            _ => self.grid.corner(),
        };
        (x.into(), y.into())
    }
}

/// The value in a remark such as `Name: Glider`.
pub(super) fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(strip_prefix_any_case(text.trim_start(), label)?.trim_start().strip_prefix([':', '='])?.trim())
}

/// The rule in a remark such as `Rule: B36/S23`, unless what follows the label is prose, or in one that is only a rule.
pub(super) fn labelled_rule(text: &str) -> Option<&str> {
    let is_padding = |symbol: char| symbol.is_whitespace() || ",;.\"'".contains(symbol);
    let text = text.trim_matches(is_padding);
    let is_valid = |rule: &str| RuleText::split(rule).is_valid();
    if let Some(rule) = ["rule", "rules", "rulestring"].into_iter().find_map(|label| labelled(text, label)) {
        return Some(rule.trim_matches(is_padding))
            .filter(|rule| !rule.is_empty() && (!rule.contains(' ') || is_valid(rule)));
    }
    let rule = strip_prefix_any_case(text, "rule").unwrap_or(text).trim_matches(is_padding);
    Some(rule).filter(|rule| rule.starts_with(['B', 'b', 'S', 's']) && rule.contains('/') && is_valid(rule))
}

/// Whether what follows `#R` or `#P` is a position, and not a rule or words.
pub(super) fn is_offset(text: &str) -> bool {
    text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).count() == 2
        && !text.contains(|symbol: char| symbol.is_alphabetic() || symbol == '/')
}

/// Reads two coordinates, with spaces or a comma between them.
pub(super) fn point(text: &str, line: usize) -> Result<Point> {
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let coordinate = |word| number::<BigInt>(word, MAX_POSITION_DIGITS, "a coordinate", line);
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok((coordinate(x)?, coordinate(y)?)),
        _ => Err(Error::at_line(line, format!("expected two coordinates, x and y, not {}", quoted(text.trim())))),
    }
}

fn number<T: std::str::FromStr>(text: &str, most_digits: usize, what: &str, line: usize) -> Result<T> {
    let text = text.trim();
    if text.len() > most_digits {
        return Err(Error::at_line(line, format!("{what} is past the limit of {most_digits} digits")));
    }
    text.parse().map_err(|_| Error::at_line(line, format!("expected {what} as a whole number, not {}", quoted(text))))
}
