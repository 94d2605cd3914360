//! The Game of Efil: the number of parents of boards on a torus.

use std::io::Write;

use num_traits::Zero;

use super::scanner::Scanner;
use crate::backward::{CountOptions, count};
use crate::meter::Meter;
use crate::pattern::{CellsBuilder, Point, Rect};
use crate::{Budget, Error, Grid, Pattern, Result, format};

/// Answers each case of `input` on `output`.
///
/// A case is `rows columns`, the number of live cells, and each one's `row column`, counted from 0. `0 0`
/// or the end of the input ends the cases. Nothing is answered if any case is malformed.
///
/// ```
/// let mut output = Vec::new();
/// efil::judge::ancestors(b"2 3\n2\n0 0\n0 1\n0 0\n", &mut output, &efil::Budget::default())?;
/// assert_eq!(output, b"Case 1: 3 possible ancestors.\n");
/// # Ok::<(), efil::Error>(())
/// ```
pub fn ancestors(input: &[u8], output: &mut dyn Write, budget: &Budget) -> Result<()> {
    let meter = Meter::new(budget, "reading the cases");
    let text = format::text_of(input, &meter)?;
    // The cases are read twice, to check them and then to answer them, so that only one is ever held.
    let mut scanner = Scanner::new(&text);
    while read_case(&mut scanner, |_, _| meter.tick(8))?.is_some() {
        meter.tick(8)?;
    }
    let (mut scanner, counting) = (Scanner::new(&text), meter.remainder(budget));
    loop {
        let mut cells = CellsBuilder::default();
        let keep = |x, y| {
            cells.bits(x, y, 1);
            meter.tick_using(8, || cells.bytes())
        };
        let Some(grid) = read_case(&mut scanner, keep)? else { return Ok(()) };
        let ((width, height), case) = (grid.size().expect("a torus has a size"), scanner.case);
        let board = Pattern::new(cells.finish(), &Point::default(), Rect::sized(width, height)).with_grid(grid)?;
        let counted = counting.check().and_then(|()| count(&board, &CountOptions::default(), &counting));
        let counted = counted.map_err(|error| match error {
            Error::GaveUp { limit, known } => Error::gave_up(limit, format_args!("case {case}: {known}")),
            other => other,
        });
        match counted?.count {
            none if none.is_zero() => writeln!(output, "Case {case}: Garden of Eden.")?,
            parents => writeln!(output, "Case {case}: {parents} possible ancestors.")?,
        }
        output.flush()?;
    }
}

/// The next case's torus, if there is a case. `live` is given the x and y of each of its cells.
fn read_case(scanner: &mut Scanner, mut live: impl FnMut(i64, i64) -> Result<()>) -> Result<Option<Grid>> {
    if scanner.is_finished() {
        return Ok(None);
    }
    scanner.case += 1;
    let (rows, columns) = (scanner.number("the number of rows")?, scanner.number("the number of columns")?);
    match (rows, columns) {
        (0, 0) => return Ok(None),
        (0, _) | (_, 0) => {
            return Err(scanner.error(format!("a board of {rows} rows and {columns} columns has no cells")));
        }
        _ => {}
    }
    let grid = Grid::torus(columns as u64, rows as u64).map_err(|error| scanner.error(error))?;
    for _ in 0..scanner.number("the number of live cells")? {
        let (row, column) = (scanner.number("a cell's row")?, scanner.number("a cell's column")?);
        if row >= rows || column >= columns {
            return Err(scanner.error(format!(
                "the cell in row {row}, column {column} is out of range: there are {rows} rows and {columns} columns, \
                 counted from 0"
            )));
        }
        live(column as i64, row as i64)?;
    }
    Ok(Some(grid))
}
