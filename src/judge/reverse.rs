//! Kaggle's "Conway's Reverse Game of Life 2020": boards on a 25x25 torus, as rows of a CSV file.

use std::io::Write;
use std::time::Duration;

use super::kaggle::{self, CELLS, Question, SIDE};
use crate::backward::nearest;
use crate::meter::Meter;
use crate::{Budget, Error, Grid, Pattern, Result, format};

/// Answers each board of `input` on `output`, spending at most `per_board` on each.
///
/// The input has the header `id,delta,stop_0,...,stop_624`, and the output `id,start_0,...,start_624`: a board
/// that comes as near the stop board as could be found, `delta` generations on. The training file's `start_`
/// columns and pandas' index column are passed over. Bad input is refused before any work is done, and each row
/// is flushed as it is answered.
///
/// ```
/// let header: String = (0..625).map(|cell| format!(",stop_{cell}")).collect();
/// let input = format!("id,delta{header}\n7,1{}\n", ",0".repeat(625));
/// let mut output = Vec::new();
/// let second = std::time::Duration::from_secs(1);
/// efil::judge::reverse(input.as_bytes(), second, &mut output, &efil::Budget::default())?;
/// assert!(output.ends_with(format!("\n7{}\n", ",0".repeat(625)).as_bytes()));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn reverse(input: &[u8], per_board: Duration, output: &mut dyn Write, budget: &Budget) -> Result<()> {
    let meter = Meter::new(budget, "reading the boards");
    let (text, mut total, mut done) = (format::text_of(input, &meter)?, 0, 0);
    kaggle::for_each(&text, |_| {
        total += 1;
        meter.tick(8 * CELLS)
    })?;
    let names: String = (0..CELLS).map(|cell| format!(",start_{cell}")).collect();
    writeln!(output, "id{names}")?;
    let (torus, quiet) = (Grid::torus(SIDE as u64, SIDE as u64)?, meter.remainder(budget).quiet());
    kaggle::for_each(&text, |Question { id, delta, stop }| {
        budget.progress("boards", done, Some(total));
        budget.check().map_err(|error: Error| error.knowing(format_args!("{done} of {total} boards are answered")))?;
        let stop = Pattern::from_fn(SIDE as u32, SIDE as u32, |x, y| Some(stop[y as usize * SIDE + x as usize]))?;
        let start = nearest(&stop.with_grid(torus)?, delta, per_board, &quiet)?.pattern;
        let mut cells = [",0"; CELLS];
        start.cells_on_board()?.iter().for_each(|(x, y)| cells[y as usize * SIDE + x as usize] = ",1");
        writeln!(output, "{}{}", escaped(&id), cells.concat())?;
        done += 1;
        Ok(output.flush()?)
    })
}

fn escaped(field: &str) -> String {
    if field.contains([',', '"', '\n', '\r']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field.into() }
}
