//! Kaggle's "Conway's Reverse Game of Life 2020": boards on a 25x25 torus, as rows of a CSV file.

use std::io::Write;
use std::time::Duration;

use crate::backward::nearest;
use crate::error::quoted;
use crate::{Budget, Error, Grid, Pattern, Result, format};

const SIDE: usize = 25;
const CELLS: usize = SIDE * SIDE;
/// The contest goes back at most 5 generations; this allows more.
const MOST_DELTA: usize = 100;

struct Board {
    id: String,
    delta: usize,
    stop: Vec<bool>,
}

/// Answers each board of `input` on `output`, spending at most `per_board` on each.
///
/// The input has the header `id,delta,stop_0,...,stop_624`, and the output `id,start_0,...,start_624`: a board
/// that comes as near the stop board as could be found, `delta` generations on. Bad input is refused before
/// any work is done, and each row is flushed as it is answered.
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
    let boards = read(&format::decode(input)?)?;
    let names: String = (0..CELLS).map(|cell| format!(",start_{cell}")).collect();
    writeln!(output, "id{names}")?;
    let (torus, quiet) = (Grid::torus(SIDE as u64, SIDE as u64)?, budget.quiet());
    for (done, board) in boards.iter().enumerate() {
        budget.progress("boards", done as u64, Some(boards.len() as u64));
        let so_far = |error: Error| error.knowing(format_args!("{done} of {} boards are answered", boards.len()));
        budget.check().map_err(so_far)?;
        let stop = Pattern::from_fn(SIDE as u32, SIDE as u32, |x, y| Some(board.stop[y as usize * SIDE + x as usize]))?;
        let start = nearest(&stop.with_grid(torus)?, board.delta, per_board, &quiet)?.pattern;
        let mut cells = [",0"; CELLS];
        start.cells_on_board()?.iter().for_each(|(x, y)| cells[y as usize * SIDE + x as usize] = ",1");
        writeln!(output, "{}{}", escaped(&board.id), cells.concat())?;
        output.flush()?;
    }
    Ok(())
}

fn escaped(field: &str) -> String {
    if field.contains([',', '"', '\n', '\r']) { format!("\"{}\"", field.replace('"', "\"\"")) } else { field.into() }
}

fn read(text: &str) -> Result<Vec<Board>> {
    let text = text.trim_start_matches('\u{feff}');
    // Spreadsheets in some languages save with semicolons, and a paste from one has tabs.
    let delimiter = text.bytes().take(200).find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    let mut boards = None;
    // The reader's own count of lines is behind after a blank line or a carriage return.
    let (mut counted, mut line) = (0, 1);
    for row in reader.from_reader(text.as_bytes()).into_records() {
        let row = row.map_err(|error| Error::at_line(line, error))?;
        let start = row.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[counted..start];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        counted = start;
        let mut fields: Vec<&str> = row.iter().collect();
        while fields.pop_if(|field| matches!(*field, "" | "\u{1a}")).is_some() {}
        match &mut boards {
            _ if fields.is_empty() => {}
            None => {
                boards = Some(check_header(&fields).map(|()| Vec::new()).map_err(|cause| Error::at_line(line, cause))?)
            }
            Some(boards) => boards.push(board(&fields).map_err(|cause| Error::at_line(line, cause))?),
        }
    }
    boards.ok_or_else(|| Error::at_line(1, "the input is empty; expected the header id,delta,stop_0,...,stop_624"))
}

fn check_header(fields: &[&str]) -> Result<(), String> {
    let names = ["id".into(), "delta".into()].into_iter().chain((0..CELLS).map(|cell| format!("stop_{cell}")));
    let expected = "expected the header id,delta,stop_0,...,stop_624";
    match fields.iter().zip(names).find(|(field, name)| !field.eq_ignore_ascii_case(name)) {
        Some((field, name)) => Err(format!("{expected}, but {} stands in place of {name}", quoted(field))),
        None if fields.len() != CELLS + 2 => Err(format!("{expected}, but there are {} columns", fields.len())),
        None => Ok(()),
    }
}

fn board(fields: &[&str]) -> Result<Board, String> {
    let ([id, delta, cells @ ..], true) = (fields, fields.len() == CELLS + 2) else {
        return Err(format!("expected an id, a delta and {CELLS} cells, but there are {} fields", fields.len()));
    };
    let Some(delta) = delta.parse().ok().filter(|delta| (1..=MOST_DELTA).contains(delta)) else {
        return Err(format!("delta is {}, and should be a whole number from 1 to {MOST_DELTA}", quoted(delta)));
    };
    let cell = |(index, &field): (usize, &&str)| match field {
        "0" | "1" => Ok(field == "1"),
        _ => Err(format!("stop_{index} is {}, and should be 0 or 1", quoted(field))),
    };
    Ok(Board { id: id.to_string(), delta, stop: cells.iter().enumerate().map(cell).collect::<Result<_, _>>()? })
}
