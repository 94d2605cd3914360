//! Grids of given cells as other search programs write them.
//!
//! Logic Life Search's `0`, `1` and `*` are translated, line for line, and handed to the ordinary readers. The reader of RLE
//! takes rlifesrc's `?` itself.

use super::canvas::Canvas;
use super::draft::SECOND_GENERATION;
use super::excerpt::{Excerpt, Line};
use super::text_grid;
use crate::Pattern;
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;
use crate::pattern::Cells;

/// A grid has a cell for each of a region's, and no larger one could be searched.
const MOST_CELLS: u64 = 1 << 27;

/// Reads `text`, with `parse` for any ordinary pattern.
pub(super) fn read(text: &str, meter: &Meter, parse: impl Fn(&str) -> Result<Pattern>) -> Result<Pattern> {
    require_within_limit(text.len() as u64)?;
    meter.hold(text.len() as u64)?;
    let stars = StarGrid::of(text, meter)?;
    let has_free_cells = text.lines().any(|line| is_row(line) && fields(line).any(|field| field.contains('?')));
    if let Some(line) = second_generation(text).filter(|_| stars.is_some() || has_free_cells) {
        return Err(line.error(SECOND_GENERATION));
    }
    match stars {
        _ if has_free_cells => parse(&in_columns(text)),
        Some(grid) => grid.read(&parse),
        None => parse(text),
    }
}

fn require_within_limit(cells: u64) -> Result<()> {
    if cells > MOST_CELLS {
        return Err(Error::input(format!("a given grid is past the limit of {MOST_CELLS} cells")));
    }
    Ok(())
}

/// The cells of a box that are not `known`.
pub(super) fn all_but(known: &Cells, (width, height): (u64, u64), meter: &Meter) -> Result<Cells> {
    require_within_limit(width.max(1).saturating_mul(height))?;
    let mut all = Canvas::new(meter);
    (0..height).try_for_each(|_| all.run(true, width).and_then(|()| all.next_row(1)))?;
    Ok(all.finish().difference(known))
}

/// Whether a line has nothing but cells, and what stands between them.
fn is_row(line: &str) -> bool {
    fields(line).next().is_some() && fields(line).flat_map(str::chars).all(text_grid::is_cell)
}

/// Where rows start again after an empty line. Rows that are all a line apart are one generation, double spaced.
fn second_generation(text: &str) -> Option<Line<'_>> {
    let (mut rows_in_block, mut has_block) = (0, false);
    for line in Excerpt::new(text).lines() {
        if line.text.trim().is_empty() {
            has_block |= std::mem::take(&mut rows_in_block) > 1;
        } else if is_row(line.text) {
            if has_block {
                return Some(line);
            }
            rows_in_block += 1;
        }
    }
    None
}

/// A text whose rows could be Logic Life Search's.
struct StarGrid<'a> {
    text: &'a str,
    has_stars: bool,
    /// The first cell that is a variable or is marked, and its line.
    variable: Option<(Line<'a>, &'a str)>,
}

impl<'a> StarGrid<'a> {
    fn of(text: &'a str, meter: &Meter) -> Result<Option<Self>> {
        let lines = Excerpt::new(text).lines().filter(|line| !line.text.trim_start().starts_with(['#', '!']));
        let width = text.lines().rev().map(|line| fields(line).count()).find(|&count| count > 0).unwrap_or(0);
        let mut grid = StarGrid { text, has_stars: false, variable: None };
        let (mut has_digits, mut is_even, mut has_rows) = (false, true, false);
        let has_any_star = text.contains('*');
        for line in lines {
            meter.tick(line.text.len() + 1)?;
            let count = fields(line.text).count();
            let is_word =
                |field: &str| field.chars().filter(|&c| c.is_alphabetic() && !text_grid::is_cell(c)).count() > 2;
            let is_names = || fields(line.text).all(is_variable) && (width == 1 || !has_any_star);
            if !has_rows && (fields(line.text).any(is_word) || is_names()) {
                continue;
            } else if count != width {
                is_even &= count == 0;
                continue;
            }
            has_rows = true;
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
        }
        // Stars alone are live cells, unless they are set out in columns.
        Ok((has_digits || (grid.has_stars && is_even && width > 1)).then_some(grid))
    }

    fn read(&self, parse: &dyn Fn(&str) -> Result<Pattern>) -> Result<Pattern> {
        let refusal = self.variable.map(|(line, field)| {
            line.error(format!(
                "{} is not 0, 1 or *; Logic Life Search's variables and marks are not supported",
                quoted(field)
            ))
        });
        match (self.has_stars, refusal) {
            (true, Some(refusal)) => Err(refusal),
            (true, None) => {
                let translated = self.text.lines().map(|line| uncommented(line).replace('*', "?") + "\n");
                parse(&in_columns(&translated.collect::<String>()))
            }
            // A letter may just be the symbol for a live cell.
            (false, refusal) => parse(self.text).map_err(|error| refusal.unwrap_or(error)),
        }
    }
}

/// Puts commas between cells that are all set apart by spaces. A grid that is mostly `?` may have no symbol for a dead
/// cell, and its spaces would then be taken for one.
fn in_columns(text: &str) -> String {
    let is_spaced_row = |line: &str| !line.trim().is_empty() && line.chars().all(|symbol| "?.01Oo*X ".contains(symbol));
    let is_spaced = |line: &str| line.split_whitespace().all(|field| field.len() == 1);
    let mut rows = text.lines().filter(|line| is_spaced_row(line));
    let width = rows.clone().next().map_or(0, |row| row.split_whitespace().count());
    if width < 2 || !rows.all(|row| is_spaced(row) && row.split_whitespace().count() == width) {
        return text.to_owned();
    }
    let translated = |line: &str| {
        if is_spaced_row(line) { line.split_whitespace().collect::<Vec<_>>().join(",") } else { line.into() }
    };
    text.lines().map(|line| translated(line) + "\n").collect()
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
            "#C which?\n?ob$2b?!",
            "* 1 0\n0 0 *\n",
            "# a search\n*, 1, 0 # top\n# then\n0, 0, *\n\n",
            "My grid\n*\t1\t0\n0\t0\t*\n",
            "*10\n00*\n",
            "?*.\n..?\n",
            "# Which parent?\n* 1 0\n0 0 * # or not?\n",
            "Is this it?\n* 1 0\n0 0 *\n",
            "x = 3, y = 2\n?o.$2b!",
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
            ("# Which?\n* *\n* *\n", "?? ??"),
            (".*\n**\n", ".O OO"),
            ("***\n* *\n", "OOO O.O"),
            ("0 X\nX 0\n", ".O O."),
            ("a,b\n0,1\n1,1\n", ".O OO"),
        ] {
            assert_eq!(rows(text), expected, "{text}");
        }
    }

    #[test]
    fn cells_that_rle_leaves_out_are_free_only_if_it_has_free_cells() {
        assert_eq!(rows("x = 3, y = 3\n?o$$b?!"), "?O? ??? .??");
        assert_eq!(rows("2?o!"), "??O");
        assert_eq!(rows("#C Which?\nx = 3, y = 2\nbo!\nWhy?"), ".O. ...");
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
            ("?O\n??\n\nOO\n??\n", "line 4: a second generation"),
            ("x = 2, y = 1\n?o!\nx = 2, y = 1\n2o!\n", "line 3: a second generation"),
            ("?o$2?!\n2?$o?!\n", "line 2: a second generation"),
            ("x = 99999, y = 99999\n?!", "limit"),
        ] {
            let message = given(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
