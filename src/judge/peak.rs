//! The Game of Life, ICPC Nanning 2017.
//!
//! The input is the number of cases, then for each its rows and columns, and its rows of `#` and `.`.

use std::io::Write;
use std::ops::Range;

use super::scanner::Scanner;
use crate::error::quoted;
use crate::forward::survey::batch::Batch;
use crate::forward::trace::Goal;
use crate::job::in_order;
use crate::pattern::Bitmap;
use crate::{Budget, Error, Result, Rule, format};

/// The cases, each as its range of the rows of all.
#[derive(Default)]
struct Cases<'a> {
    rows: Vec<&'a str>,
    cases: Vec<Range<usize>>,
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
    let text = format::decode(input)?;
    let Cases { rows, cases } = read(&text)?;
    let pieces: Vec<_> = cases.chunks((cases.len() / 64).clamp(1, 256)).collect();
    let batch = Batch::new(Rule::LIFE, Goal::Generation(generations), budget);
    let start = |budget| {
        let (mut runner, pieces, rows) = (batch.runner(budget), &pieces, &rows);
        move |piece: u64| {
            let mut lines = Vec::new();
            for rows in pieces[piece as usize].iter().map(|case| &rows[case.clone()]) {
                let width = rows.first().map_or(0, |row| row.len());
                let trace = runner.trace(&Bitmap::from_fn(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'#'))?;
                if let Some(limit) = trace.gave_up {
                    return Err(Error::gave_up(limit, "no answer yet"));
                }
                writeln!(lines, "{} {} {}", trace.peak_generation, trace.peak_population, trace.final_population)?;
            }
            Ok(lines)
        }
    };
    let mut answered = 0;
    let ended = in_order(pieces.len() as u64, budget, start, |piece, lines: Vec<u8>| {
        answered += pieces[piece as usize].len();
        budget.progress("answering cases", answered as u64, Some(cases.len() as u64));
        Ok(output.write_all(&lines)?)
    });
    ended.map_err(|error| error.knowing(format_args!("{answered} of {} cases are answered", cases.len())))
}

fn read(text: &str) -> Result<Cases<'_>> {
    let (mut scanner, mut read) = (Scanner::new(text), Cases::default());
    let count = scanner.number("the number of cases")?;
    for case in 1..=count {
        scanner.case = case;
        let (height, width) = (scanner.number("the number of rows")?, scanner.number("the number of columns")?);
        let first = read.rows.len();
        // Rows of no columns are blank lines.
        for _ in 0..if width == 0 { 0 } else { height } {
            let row = scanner.word("the last row")?;
            if let Some(other) = row.chars().find(|&cell| cell != '#' && cell != '.') {
                let (other, row) = (quoted(&other.to_string()), quoted(row));
                return Err(scanner.error(format!("the row {row} has {other}, and a cell is `#` or `.`")));
            }
            if row.len() != width {
                let fault = if row.len() < width { "short" } else { "long" };
                return Err(scanner.error(format!("the row {} is too {fault} for {width} columns", quoted(row))));
            }
            read.rows.push(row);
        }
        read.cases.push(first..read.rows.len());
    }
    if !scanner.is_finished() {
        scanner.case = 0;
        let word = scanner.word("its end")?;
        return Err(scanner.error(format!("{} follows case {count}, which should be the last", quoted(word))));
    }
    Ok(read)
}
