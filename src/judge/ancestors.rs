//! The Game of Efil: the number of parents of boards on a torus.

use std::io::Write;

use num_traits::Zero;

use super::scanner::Scanner;
use crate::backward::{CountOptions, count};
use crate::pattern::{Point, Rect};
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
    let text = format::decode(input)?;
    let (mut scanner, mut boards) = (Scanner::new(&text), Vec::new());
    while let Some(board) = read_case(&mut scanner)? {
        boards.push(board);
    }
    for (board, case) in boards.iter().zip(1..) {
        let counted = count(board, &CountOptions::default(), budget).map_err(|error| match error {
            Error::GaveUp { limit, known } => Error::gave_up(limit, format_args!("case {case}: {known}")),
            other => other,
        });
        match counted?.count {
            none if none.is_zero() => writeln!(output, "Case {case}: Garden of Eden.")?,
            parents => writeln!(output, "Case {case}: {parents} possible ancestors.")?,
        }
        output.flush()?;
    }
    Ok(())
}

fn read_case(scanner: &mut Scanner) -> Result<Option<Pattern>> {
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
    let mut cells = Vec::new();
    for _ in 0..scanner.number("the number of live cells")? {
        let (row, column) = (scanner.number("a cell's row")?, scanner.number("a cell's column")?);
        if row >= rows || column >= columns {
            return Err(scanner.error(format!(
                "the cell in row {row}, column {column} is out of range: there are {rows} rows and {columns} columns, \
                 counted from 0"
            )));
        }
        cells.push((column as i64, row as i64));
    }
    let board = Rect::sized(columns as i64, rows as i64);
    Pattern::new(cells.into_iter().collect(), &Point::default(), board).with_grid(grid).map(Some)
}
