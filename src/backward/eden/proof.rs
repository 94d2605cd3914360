//! Writes a refutation that other programs can check.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::backward::problem::cell_set::{area, bounds};
use crate::backward::problem::{CellSet, Circuit, CircuitBuilder, Question};
use crate::backward::solve::sat::{Formula, Solver};
use crate::pattern::Rect;
use crate::{Budget, Error, Result, file};

const FILES: [&str; 3] = ["README.txt", "formula.cnf", "proof.drat"];
/// The first and the last words of a proof's README, before its picture.
const TITLE: &str = "A proof that a pattern has no parent under the rule";
const LEGEND: &str = "The picture (O is live, . is dead, ? may be either):";

/// Refuses a folder in which a proof would replace anything but an earlier proof, as efil wrote it.
pub(super) fn check_folder(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::invalid(format!("{} is not a folder, so it cannot hold a proof", folder.display())));
    }
    let paths = FILES.map(|name| folder.join(name));
    let is_own = |readme: String| {
        let picture = readme.strip_prefix(TITLE).and_then(|rest| rest.split_once(LEGEND));
        picture.is_some_and(|(_, rows)| rows.chars().all(|symbol| ".O?\n".contains(symbol)))
    };
    match paths.iter().find(|path| path.exists()) {
        Some(path) if !(paths[0].is_file() && fs::read_to_string(&paths[0]).is_ok_and(is_own)) => {
            Err(Error::invalid(format!("{}: the proof would replace this file; name another folder", path.display())))
        }
        _ => Ok(()),
    }
}

/// Refutes the `orphan` again, with a fresh solver and no assumptions, as a DRAT proof requires.
pub(super) fn write(folder: &Path, question: &Question, orphan: &CellSet, budget: &Budget) -> Result<()> {
    check_folder(folder)?;
    fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    let board = question.space.fitted(bounds(orphan.cells()).grown(1));
    Circuit::afford(area(board), budget)?;
    let mut builder = CircuitBuilder::new(question, &|_| None);
    board.cells().for_each(|at| _ = builder.cell(0, at));
    builder.require_all(orphan.sorted(), budget)?;
    let mut formula = Formula::new(question, builder.finish(), Solver::proving(), budget)?;
    // Nested, so that no file is replaced until all three have been written.
    file::write(&folder.join("proof.drat"), |out| {
        formula.solver.write_refutation(out, budget)?;
        out.flush()?;
        file::write(&folder.join("formula.cnf"), |out| {
            formula.solver.write_formula(out)?;
            out.flush()?;
            file::write(&folder.join("README.txt"), |out| Ok(explain(out, question, orphan, board)?))
        })
    })
}

fn explain(out: &mut dyn Write, question: &Question, orphan: &CellSet, board: Rect) -> io::Result<()> {
    let (rule, grid) = (question.space.rule, question.space.grid);
    let (width, height) = (board.width, board.height);
    let edges = match grid.is_plane() {
        true => {
            "The board is cut from the plane. No marked cell lies on its edge, so nothing outside it matters.".into()
        }
        false => {
            format!("Along its finite sides, the board's edges are those of the grid {grid}, in Golly's notation.")
        }
    };
    writeln!(
        out,
        "\
{TITLE} {rule} (efil proof, version 1)

formula.cnf, in DIMACS form, says that a board of {width} columns and {height} rows steps to the
picture below. proof.drat, in textual DRAT form, shows that the formula cannot be satisfied.

Variable {width} * row + column + 1, with rows and columns counted from 0, is true when that cell of
the parent is live. There are no other variables. The clauses follow the picture's marked cells in
reading order; each forbids some states of a cell's 3x3 block that would give it the wrong state.
{edges}

To check the proof, with https://github.com/marijnheule/drat-trim:

    drat-trim formula.cnf proof.drat      # prints \"s VERIFIED\"

Or give formula.cnf to any SAT solver, which will find it unsatisfiable.

{LEGEND}
"
    )?;
    for y in board.y..board.bottom() {
        let symbol =
            |x| if orphan.contains((x, y)) { ['.', 'O'][usize::from(question.live.contains((x, y)))] } else { '?' };
        writeln!(out, "{}", (board.x..board.right()).map(symbol).collect::<String>())?;
    }
    Ok(())
}
