//! What `efil back --forced` and `--clues` print and save.

use std::io::Write;
use std::path::Path;

use efil::backward::Forced;
use efil::format::{self, Format};
use efil::render::{self, Drawing, PictureOptions};
use efil::{Bounds, Error, Pattern, Result, file};

use crate::session::Session;

/// Refuses a file that cannot hold forced cells, before any work is done.
pub fn check_forced_path(path: &Path) -> Result<()> {
    let is_text =
        path.extension().is_some_and(|end| ["txt", "cells"].iter().any(|text| end.eq_ignore_ascii_case(text)));
    if is_text || Drawing::Still.suits(path) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{}: forced cells are saved as .txt, .cells, .png or .svg", path.display())))
}

pub fn save_forced(forced: &Forced, path: &Path, mut options: PictureOptions, session: &Session) -> Result<()> {
    if !Drawing::Still.suits(path) {
        return file::write(path, |out| Ok(out.write_all(in_symbols(&forced.to_string(), session).as_bytes())?));
    }
    options.greyed = Some(forced.undecided.clone());
    // The search may have used up the session's time, and what it found is still wanted.
    render::save(&forced.pattern, path, &options, &session.fresh_budget()).map(drop)
}

pub fn print_forced(forced: &Forced, session: &Session) -> Result<()> {
    session.print(in_symbols(forced.to_string().trim_end(), session))?;
    if session.is_watched() && session.flags.symbols.is_none() {
        session.note("O is live in every ancestor, . is dead in every one, and ? varies");
    }
    Ok(())
}

/// Prints a grid that `--given` reads, with any `solution` in the same box as a comment.
pub fn print_clues(clues: &Pattern, solution: Option<&Pattern>, session: &Session) -> Result<()> {
    let (grid, budget) =
        (Format::Grid(session.flags.symbols.map_or_else(|| ".O".parse(), Ok)?), session.fresh_budget());
    let (mut output, mut rows) = (session.output(), Vec::new());
    format::write(clues, grid, &mut output, &budget)?;
    if let Some(solution) = solution {
        let Bounds { x, y, width, height } = clues.frame().clone();
        format::write(&solution.cropped(x, y, width, height)?, grid, &mut rows, &budget)?;
        writeln!(output, "! The only solution:")?;
        String::from_utf8_lossy(&rows).lines().try_for_each(|row| writeln!(output, "! {row}"))?;
    }
    Ok(output.flush()?)
}

/// Rows of `.` and `O`, in the symbols that the user chose.
fn in_symbols(rows: &str, session: &Session) -> String {
    let [dead, live] = session.flags.symbols.map_or(['.', 'O'], Into::into);
    let symbol = |cell| match cell {
        '.' => dead,
        'O' => live,
        other => other,
    };
    rows.chars().map(symbol).collect()
}
