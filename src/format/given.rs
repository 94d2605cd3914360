//! Grids of given cells as other search programs write them.
//!
//! Logic Life Search's `0`, `1` and `*` are translated, line for line, and handed to the ordinary readers. The reader of
//! RLE takes rlifesrc's `?` itself.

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
    let lines = || Excerpt::new(text).lines().filter(|line| fields(line.text).next().is_some());
    let rows = || lines().filter(|line| is_row(line.text));
    let width = lines().last().map_or(0, |line| fields(line.text).count());
    let is_full = |line: &Line| fields(line.text).count() == width;

    // Logic Life Search's rows are full, and have only constants and variables.
    let is_its_row = |line: &Line| {
        is_full(line) && fields(line.text).all(|field| is_constant(field) || (width > 1 && is_variable(field)))
    };
    let its_fields = || lines().filter(is_its_row).flat_map(|line| fields(line.text).map(move |field| (line, field)));
    let has = |symbols: &[char]| its_fields().any(|(_, field)| is_constant(field) && field.contains(symbols));
    // Stars with no digits are live cells, unless they are set out in columns.
    let is_its_grid = rows().all(|row| is_its_row(&row)) && (has(&['0', '1']) || (width > 1 && has(&['*'])));
    let has_free_cells = rows().any(|row| fields(row.text).any(|field| field.contains('?')));
    meter.tick(8 * text.len())?;
    if !is_its_grid && !has_free_cells {
        return parse(text);
    } else if let Some(line) = second_generation(text) {
        return Err(line.error(SECOND_GENERATION));
    }
    let has_stars = is_its_grid && has(&['*']);
    if let Some((line, field)) = its_fields().find(|(_, field)| is_its_grid && !is_constant(field)) {
        let cause = "is not 0, 1 or *; Logic Life Search's variables and marks are not supported";
        let refusal = line.error(format!("{} {cause}", quoted(field)));
        // With no stars, a letter may just be the symbol for a live cell.
        return if has_stars { Err(refusal) } else { parse(text).map_err(|_| refusal) };
    }
    // Cells in columns get commas between them. Otherwise, in a grid with no dead cell, the spaces would be taken for some.
    let is_in_columns = width > 1 && rows().all(|row| is_full(&row) && fields(row.text).all(|field| field.len() == 1));
    let translated = |line: &str| match line {
        _ if has_stars && is_row(line) => {
            Vec::from_iter(fields(line)).join(if is_in_columns { "," } else { "" }).replace('*', "?")
        }
        _ if is_in_columns && is_row(line) && !line.contains(['#', ',', ';', '\t']) => {
            Vec::from_iter(fields(line)).join(",")
        }
        _ if has_stars && line.trim_start().starts_with('#') => "!".into(),
        _ => line.into(),
    };
    parse(&String::from_iter(text.lines().map(|line| translated(line) + "\n")))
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

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let cells = line.split('#').next().filter(|cells| !cells.trim_start().starts_with('!')).unwrap_or_default();
    cells.split([' ', ',', ';', '\t']).map(|field| field.trim_matches('"')).filter(|field| !field.is_empty())
}

fn is_constant(field: &str) -> bool {
    field.bytes().all(|byte| b"01*".contains(&byte))
}

/// A short name, perhaps negated, or any cell with the mark that lifts the rule there. Longer words are a title's.
fn is_variable(field: &str) -> bool {
    let name = field.trim_start_matches('-').trim_end_matches(['\'', '’']);
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name && name.matches(char::is_alphabetic).count() < 3)
        || (name != field && !name.is_empty() && is_constant(name))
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
