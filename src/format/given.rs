//! Grids of given cells as other search programs write them: RLE with `?`, and Logic Life Search's `0`, `1` and `*`.
//!
//! Both are respelt, line for line, and handed to the ordinary readers.

use super::detect;
use super::excerpt::{Excerpt, Line};
use crate::Pattern;
use crate::error::{Result, quoted};
use crate::meter::Meter;

/// A grid has a cell for each of a region's, and no larger one could be searched.
const MOST_BYTES: usize = 1 << 27;

/// Reads `text`, with `parse` for any ordinary pattern.
pub(super) fn read(text: &str, meter: &Meter, parse: impl Fn(&str) -> Result<Pattern>) -> Result<Pattern> {
    if text.len() > MOST_BYTES {
        return Err(crate::Error::input(format!("a given grid is past the limit of {} MiB", MOST_BYTES >> 20)));
    }
    meter.hold(text.len() as u64)?;
    if !text.contains('?') {
        return StarGrid::of(text, meter)?.map_or_else(|| parse(text), |grid| grid.read(&parse));
    }
    let all_dead = text.replace('?', ".");
    if !detect::is_rle(Excerpt::new(&all_dead), meter)? {
        return parse(&in_columns(text));
    }
    let least = parse(&{ all_dead })?;
    let most = parse(&text.replace('?', "o"))?;
    let unspecified = most.difference(&least)?.cells()?.into_owned();
    Ok(most.intersection(&least)?.with_unspecified(unspecified))
}

/// A text whose rows could be Logic Life Search's.
struct StarGrid<'a> {
    text: &'a str,
    has_stars: bool,
    /// The first cell that is a variable or is marked, and its line.
    variable: Option<(Line<'a>, &'a str)>,
    /// Where rows start again after a blank line, if they come in blocks of several.
    second_generation: Option<Line<'a>>,
}

impl<'a> StarGrid<'a> {
    fn of(text: &'a str, meter: &Meter) -> Result<Option<Self>> {
        let lines = Excerpt::new(text).lines().filter(|line| !line.text.trim_start().starts_with(['#', '!']));
        let width = text.lines().rev().map(|line| fields(line).count()).find(|&count| count > 0).unwrap_or(0);
        let mut grid = StarGrid { text, has_stars: false, variable: None, second_generation: None };
        let (mut has_digits, mut is_even, mut rows, mut after_gap) = (false, true, 0, false);
        for line in lines {
            meter.tick(line.text.len() + 1)?;
            let count = fields(line.text).count();
            let is_title = rows == 0 && fields(line.text).all(is_variable) && (width == 1 || !text.contains('*'));
            if count != width || is_title {
                (is_even, after_gap) = (is_even && count == 0, after_gap || (count == 0 && rows > 1));
                continue;
            }
            for field in fields(line.text) {
                if is_constant(field) {
                    (grid.has_stars, has_digits) =
                        (grid.has_stars || field.contains('*'), has_digits || field.contains(['0', '1']));
                } else if width > 1 && is_variable(field) {
                    grid.variable.get_or_insert((line, field));
                } else {
                    return Ok(None);
                }
            }
            grid.second_generation = grid.second_generation.or(after_gap.then_some(line));
            // Rows that are all a line apart are one generation, double spaced.
            rows = if text[line.offset + line.text.len()..].starts_with("\n\n") && rows == 0 { 0 } else { rows + 1 };
        }
        // Stars alone are live cells, unless they are set out in columns.
        Ok((has_digits || (grid.has_stars && is_even && width > 1)).then_some(grid))
    }

    fn read(&self, parse: &dyn Fn(&str) -> Result<Pattern>) -> Result<Pattern> {
        if let Some(line) = self.second_generation {
            return Err(line.fault(
                "a second generation starts here; Logic Life Search's files of several generations are not supported, \
                 so keep only the first",
            ));
        }
        let refusal = self.variable.map(|(line, field)| {
            line.fault(format!(
                "{} is not 0, 1 or *; Logic Life Search's variables and marks are not supported",
                quoted(field)
            ))
        });
        match (self.has_stars, refusal) {
            (true, Some(refusal)) => Err(refusal),
            (true, None) => {
                let respelt = self.text.lines().map(|line| uncommented(line).replace('*', "?") + "\n");
                parse(&in_columns(&respelt.collect::<String>()))
            }
            // A letter may just be the symbol for a live cell.
            (false, refusal) => parse(self.text).map_err(|error| refusal.unwrap_or(error)),
        }
    }
}

/// Puts commas between cells that are all set apart by spaces. A grid that is mostly `?` may have no symbol for a dead
/// cell, and its spaces would then be taken for one.
fn in_columns(text: &str) -> String {
    let is_row = |line: &str| !line.trim().is_empty() && line.chars().all(|symbol| "?.01Oo*X ".contains(symbol));
    let is_spaced = |line: &str| line.split_whitespace().all(|field| field.len() == 1);
    let mut rows = text.lines().filter(|line| is_row(line));
    let width = rows.clone().next().map_or(0, |row| row.split_whitespace().count());
    if width < 2 || !rows.all(|row| is_spaced(row) && row.split_whitespace().count() == width) {
        return text.to_owned();
    }
    let respelt =
        |line: &str| if is_row(line) { line.split_whitespace().collect::<Vec<_>>().join(",") } else { line.into() };
    text.lines().map(|line| respelt(line) + "\n").collect()
}

/// A whole line's comment becomes plaintext's, so that it is not taken for an empty row.
fn uncommented(line: &str) -> &str {
    match line.split_once('#') {
        Some((before, _)) if before.trim().is_empty() => "!",
        Some((before, _)) => before.trim_end(),
        None => line,
    }
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let cells = line.split('#').next().filter(|cells| !cells.trim_start().starts_with('!')).unwrap_or_default();
    cells.split([' ', ',', ';', '\t']).map(|field| field.trim_matches('"')).filter(|field| !field.is_empty())
}

fn is_constant(field: &str) -> bool {
    field.bytes().all(|byte| b"01*".contains(&byte))
}

/// A name, perhaps negated, or any cell with the mark that lifts the rule there.
fn is_variable(field: &str) -> bool {
    let name = field.trim_start_matches('-').trim_end_matches(['\'', '’']);
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_name || (name != field && !name.is_empty() && is_constant(name))
}

#[cfg(test)]
mod tests {
    use crate::format::{ReadOptions, parse};
    use crate::{Pattern, Result};

    fn given(text: &str) -> Result<Pattern> {
        parse(text.as_bytes(), &ReadOptions { given: true, ..Default::default() })
    }

    fn rows(text: &str) -> String {
        let grid = given(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_plaintext().unwrap();
        grid.lines().filter(|line| !line.starts_with('!')).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_spelling_gives_the_same_grid() {
        for text in [
            "?O.\n..?\n",
            "?,1,0\r\n0,0,?\r\n",
            "x = 3, y = 2, rule = B3/S23\n?o.$\n..?!\n",
            "#C which?\n?o$2b?!",
            "* 1 0\n0 0 *\n",
            "# a search\n*, 1, 0 # top\n# then\n0, 0, *\n\n",
            "My grid\n*\t1\t0\n0\t0\t*\n",
            "*10\n00*\n",
            "?*.\n..?\n",
        ] {
            assert_eq!(rows(text), "?O. ..?", "{text}");
        }
    }

    #[test]
    fn a_star_is_free_beside_digits_and_live_beside_dots() {
        for (text, expected) in [
            ("0 *\n* *\n", ".? ??"),
            ("* *\n* *\n", "?? ??"),
            ("? 1\n? ?\n", "?O ??"),
            (".*\n**\n", ".O OO"),
            ("***\n* *\n", "OOO O.O"),
            ("0 X\nX 0\n", ".O O."),
            ("a,b\n0,1\n1,1\n", ".O OO"),
        ] {
            assert_eq!(rows(text), expected, "{text}");
        }
    }

    #[test]
    fn what_is_not_supported_is_named() {
        for (text, cause) in [
            ("0 a 0\n* -a 1\n", "line 1: `a` is not 0, 1 or *; Logic Life Search's variables"),
            ("0 1 0\n0 b 1\n", "line 2: `b`"),
            ("a b\n* *\n", "variables"),
            ("0 1\n0' *\n", "marks"),
            ("* *\n* *\n\n0 1\n1 1\n", "line 4: a second generation"),
            ("0 0\n1 1\n\n0 1\n1 1\n", "several generations"),
        ] {
            let message = given(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
