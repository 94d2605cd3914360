//! What `efil back --forced` and `--clues` print and save.

use std::io::Write;
use std::path::Path;

use efil::backward::Forced;
use efil::render::{self, PictureOptions, is_animation, is_picture};
use efil::{Error, Pattern, Result, file};

use crate::session::Session;

/// Refuses a file that cannot hold forced cells, before any work is done.
pub fn check_forced_path(path: &Path) -> Result<()> {
    let is_text =
        path.extension().is_some_and(|end| ["txt", "cells"].iter().any(|text| end.eq_ignore_ascii_case(text)));
    if is_text || (is_picture(path) && !is_animation(path)) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{}: forced cells are saved as .txt, .cells, .png or .svg", path.display())))
}

pub fn save_forced(forced: &Forced, path: &Path, mut options: PictureOptions, session: &Session) -> Result<()> {
    if !is_picture(path) {
        return file::write(path, |out| Ok(out.write_all(in_symbols(&forced.to_string(), session).as_bytes())?));
    }
    options.greyed = Some(forced.undecided().clone());
    // The search may have used up the session's time, and what it found is still wanted.
    render::save(forced.pattern(), path, &options, &session.fresh_budget()).map(drop)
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
    let mut output = session.output();
    write_rows(clues, "", &mut output, session)?;
    if let Some(solution) = solution {
        let frame = clues.frame().clone();
        writeln!(output, "! The only solution:")?;
        write_rows(&solution.cropped(frame.x, frame.y, frame.width, frame.height)?, "! ", &mut output, session)?;
    }
    Ok(output.flush()?)
}

fn write_rows(grid: &Pattern, prefix: &str, out: &mut impl Write, session: &Session) -> Result<()> {
    let text = grid.to_plaintext()?;
    Ok(text
        .lines()
        .filter(|line| !line.starts_with('!'))
        .try_for_each(|row| writeln!(out, "{prefix}{}", in_symbols(row, session)))?)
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
