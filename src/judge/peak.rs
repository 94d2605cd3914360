//! The Game of Life, ICPC Nanning 2017.
//!
//! The input is the number of cases, then for each its rows and columns, and its rows of `#` and `.`.

use std::io::Write;

use super::scanner::Scanner;
use crate::error::quoted;
use crate::forward::survey::batch::Batch;
use crate::forward::trace::Goal;
use crate::job::in_order;
use crate::meter::Meter;
use crate::pattern::Bitmap;
use crate::{Budget, Error, Result, Rule, format};

/// Cases that follow one another, and are answered on one thread. They are read again then.
#[derive(Clone, Copy)]
struct Piece<'a> {
    start: Scanner<'a>,
    cases: usize,
}

/// Answers each case of `input` on `output`, with a line of three numbers: the first generation of greatest
/// population among 0 to `generations` inclusive, that population, and the population at `generations`.
///
/// The contest has 321 generations. Nothing is written if any of the input is bad.
///
/// ```
/// let mut output = Vec::new();
/// efil::judge::peak(b"1  3 3  .#. ... ###", 321, &mut output, &efil::Budget::default())?;
/// assert_eq!(output, b"10 20 12\n");
/// # Ok::<(), efil::Error>(())
/// ```
pub fn peak(input: &[u8], generations: u64, output: &mut dyn Write, budget: &Budget) -> Result<()> {
    let meter = Meter::new(budget, "reading the cases");
    let text = format::text_of(input, &meter)?;
    let pieces = check(&text, &meter)?;
    let (budget, cases) = (&meter.remainder(budget), pieces.iter().map(|piece| piece.cases).sum::<usize>());
    let batch = Batch::new(Rule::LIFE, Goal::Generation(generations), false, budget);
    let start = |budget: Budget| {
        let (mut runner, pieces) = (batch.runner(budget.clone()), &pieces);
        move |piece: u64| {
            let (Piece { mut start, cases }, mut lines) = (pieces[piece as usize], Vec::new());
            let draw = &mut |_, board: &mut Bitmap| read_board(&mut start, board, &budget);
            for outcome in runner.outcomes(cases, draw, &mut Bitmap::default())? {
                let fate = outcome.fate;
                if let Some(limit) = fate.gave_up {
                    return Err(Error::gave_up(limit, "no answer yet"));
                }
                let generation = fate.peak_generation.expect("the peak is among the generations run");
                for (number, end) in [(generation, b' '), (fate.peak_population, b' '), (fate.final_population, b'\n')]
                {
                    lines.extend(itoa::Buffer::new().format(number).as_bytes());
                    lines.push(end);
                }
            }
            Ok(lines)
        }
    };
    let mut answered = 0;
    let ended = in_order(pieces.len() as u64, budget, start, |piece, lines: Vec<u8>| {
        answered += pieces[piece as usize].cases;
        budget.progress("answering cases", answered as u64, Some(cases as u64));
        Ok(output.write_all(&lines)?)
    });
    ended.map_err(|error| error.knowing(format_args!("{answered} of {cases} cases are answered")))
}

/// The width and height of the case that starts here. Rows of no columns are blank lines, and so are not counted.
fn read_size(scanner: &mut Scanner) -> Result<(usize, usize)> {
    let (height, width) = (scanner.number("the number of rows")?, scanner.number("the number of columns")?);
    Ok(if width == 0 || height == 0 { (0, 0) } else { (width, height) })
}

/// Reads a case that has been checked.
fn read_board(scanner: &mut Scanner, board: &mut Bitmap, budget: &Budget) -> Result<()> {
    let (width, height) = read_size(scanner)?;
    if (width, height) != (board.width(), board.height()) {
        Meter::new(budget, "reading a case").afford((width.div_ceil(64) * height * size_of::<u64>()) as u64)?;
        *board = Bitmap::new(width, height);
    }
    for y in 0..height {
        for (word, cells) in board.row_mut(y).iter_mut().zip(scanner.word("the last row")?.as_bytes().chunks(64)) {
            *word = cells.iter().rfold(0, |word, &cell| word << 1 | u64::from(cell == b'#'));
        }
    }
    Ok(())
}

/// Checks every case, and cuts them into pieces.
fn check<'a>(text: &'a str, meter: &Meter) -> Result<Vec<Piece<'a>>> {
    let (mut scanner, mut pieces) = (Scanner::new(text), Vec::new());
    let count = scanner.number("the number of cases")?;
    let length = (count / 64).clamp(1, 512);
    for done in 0..count {
        scanner.case = done + 1;
        if done % length == 0 {
            pieces.push(Piece { start: scanner, cases: length.min(count - done) });
        }
        meter.tick(8)?;
        let (width, height) = read_size(&mut scanner)?;
        for _ in 0..height {
            let row = scanner.word("the last row")?;
            meter.tick(row.len())?;
            if let Some(at) = row.bytes().position(|cell| (cell != b'#') & (cell != b'.')) {
                let (other, row) = (quoted(&row[at..row.ceil_char_boundary(at + 1)]), quoted(row));
                return Err(scanner.error(format!("the row {row} has {other}, and a cell is `#` or `.`")));
            }
            if row.len() != width {
                let fault = if row.len() < width { "short" } else { "long" };
                return Err(scanner.error(format!("the row {} is too {fault} for {width} columns", quoted(row))));
            }
        }
    }
    if !scanner.is_finished() {
        scanner.case = 0;
        let word = scanner.word("its end")?;
        return Err(scanner.error(format!("{} follows case {count}, which should be the last", quoted(word))));
    }
    Ok(pieces)
}
