//! A puzzle as a sheet to print, or as a web page on which the same sheet is filled in and checks itself.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::html;
use super::palette::{Colors, hex};
use super::picture::{Drawing, PictureOptions};
use super::svg::escaped;
use crate::backward::{BackOptions, Scope};
use crate::grid::Topology;
use crate::pattern::{Cells, Reach, Rect};
use crate::{Error, Pattern, Result, file};

/// The most cells along a side of the grid to fill in, and the most that the page steps to check an answer.
const LONGEST_SIDE: i64 = 128;
const MOST_STEPPED: u64 = 1 << 17;
/// The sheet's own units. It is as wide as the printable part of A4 or Letter paper, at 96 to the inch.
const WIDTH: f64 = 700.0;
const MARGIN: f64 = 10.0;
const GAP: f64 = 40.0;
const LINE: f64 = 22.0;
const LARGEST_CELL: f64 = 48.0;
const LETTERS_A_LINE: usize = 84;

/// A puzzle that [`back`](crate::backward::back) made, ready to be given away.
///
/// ```
/// use efil::backward::{BackOptions, Goal, back};
/// use efil::render::Puzzle;
/// let (target, mut question) = (efil::format::load("glider", &Default::default())?, BackOptions::default());
/// question.goal = Goal::Clues;
/// let found = back(&target, &question, &Default::default())?;
/// let (clues, solution) = (found.clues.as_ref().unwrap(), &found.ancestors[0].pattern);
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("puzzle.html");
/// Puzzle { target: &target, question: &question, clues, solution }.save(&path, &Default::default())?;
/// assert!(std::fs::read(path)?.starts_with(b"<!doctype html>"));
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Puzzle<'a> {
    /// What the grid must turn into.
    pub target: &'a Pattern,
    /// The options that it was made under.
    pub question: &'a BackOptions,
    /// The grid, with `?` where it is to be filled in.
    pub clues: &'a Pattern,
    /// The only way to fill it in.
    pub solution: &'a Pattern,
}

/// A pattern's cells in the coordinates of the puzzle's board.
struct Placed {
    frame: Rect,
    live: Cells,
    unspecified: Cells,
}

impl Placed {
    /// `None` stands for `?`.
    fn state(&self, x: i64, y: i64) -> Option<bool> {
        (!self.unspecified.contains(x, y)).then(|| self.live.contains(x, y))
    }
}

impl Puzzle<'_> {
    /// Writes a [`Drawing::Sheet`], whole or not at all. Of `options`, only the colours apply.
    pub fn save(&self, path: &Path, options: &PictureOptions) -> Result<()> {
        let format = Drawing::Sheet.extension(path)?;
        super::protect_source(self.target, path)?;
        file::write(path, |out| self.write(format, options, out))
    }

    fn write(&self, format: &str, options: &PictureOptions, out: &mut dyn Write) -> Result<()> {
        let (clues, target) = (self.place(self.clues)?, self.place(self.target)?);
        let reach = Reach::of(clues.frame, self.question.generations, self.target.grid());
        if clues.frame.is_empty()
            || clues.frame.width.max(clues.frame.height) > LONGEST_SIDE
            || reach.cells() > MOST_STEPPED
        {
            return Err(Error::invalid(format!(
                "a puzzle's sheet has from 1 to {LONGEST_SIDE} cells a side, which may spread over {MOST_STEPPED} cells"
            )));
        }
        let is_window = self.question.scope == Scope::Window;
        let wanted = |x, y| target.state(x, y).filter(|_| !is_window || target.frame.contains(x, y));
        let sheet = self.sheet(&clues, &wanted, &reach, options.colors);
        if format == "svg" {
            return Ok(out.write_all(sheet.as_bytes())?);
        }
        html::begin(out, "A Game of Life puzzle", options.colors)?;
        writeln!(
            out,
            "{sheet}<nav>\n<button id=\"check\">Check</button>\n<button id=\"clear\">Start again</button>\n\
             <button id=\"solve\">Show the solution</button>\n<output id=\"verdict\" aria-live=\"polite\"></output>\n</nav>"
        )?;
        let (rule, solution) = (self.target.rule(), self.place(self.solution)?);
        let digit = |state: Option<bool>| state.map_or('?', |live| char::from(b'0' + u8::from(live)));
        let data = json!({
            "generations": self.question.generations,
            "rule": String::from_iter((0..512).map(|neighbourhood| digit(Some(rule.next(neighbourhood))))),
            "neighbours": Vec::from_iter(reach.area.cells().map(|(x, y)| reach.neighbours(x, y))),
            "wanted": String::from_iter(reach.area.cells().map(|(x, y)| digit(wanted(x, y)))),
            "solution": String::from_iter(reach.area.cells().map(|(x, y)| digit(solution.state(x, y)))),
        });
        Ok(html::end(out, &data, include_str!("../../web/gift/puzzle.js"))?)
    }

    fn place(&self, pattern: &Pattern) -> Result<Placed> {
        let frame = pattern.frame().seen_from(&self.target.board_origin());
        let frame = frame.ok_or_else(|| Error::invalid("the parts of the puzzle do not belong together"))?;
        let [live, unspecified] = [pattern.cells()?.into_owned(), pattern.unspecified().clone()]
            .map(|cells| cells.translated(frame.x, frame.y));
        Ok(Placed { frame, live, unspecified })
    }

    /// The instructions, and under them the clues and the target: side by side, or one over the other if they are wide.
    fn sheet(
        &self,
        clues: &Placed,
        wanted: &dyn Fn(i64, i64) -> Option<bool>,
        reach: &Reach,
        colors: Colors,
    ) -> String {
        let (live, dead, grey) = (hex(colors.live), hex(colors.dead), hex(colors.blend(0.45)));
        let mut body = String::new();
        let mut top = MARGIN;
        for line in self.instructions().iter().flat_map(|sentence| wrapped(sentence)) {
            top += LINE;
            let _ = writeln!(body, r#"<text x="{MARGIN}" y="{top}">{}</text>"#, escaped(&line));
        }
        let frame = clues.frame;
        let (across, down) = (frame.width as f64, frame.height as f64);
        let is_stacked = across > 1.5 * down && across > 12.0;
        let room = if is_stacked { WIDTH - 2.0 * MARGIN } else { (WIDTH - 2.0 * MARGIN - GAP) / 2.0 };
        let cell = (room / across).min(WIDTH / down).min(LARGEST_CELL);
        let (mut left, line) = (MARGIN, 1.0 / cell);
        top += 2.5 * LINE;
        for (id, heading) in [("grid", "Your grid"), ("target", "The target")] {
            if id == "target" && is_stacked {
                top += cell * down + 2.5 * LINE;
            } else if id == "target" {
                left += room + GAP;
            }
            let _ = writeln!(body, r#"<text x="{left}" y="{}" font-weight="bold">{heading}</text>"#, top - 10.0);
            let _ = writeln!(
                body,
                r#"<g id="{id}" transform="translate({left} {top:.2}) scale({cell:.3})" stroke="{grey}" stroke-width="{line:.4}">"#
            );
            for (x, y) in frame.cells() {
                let state = if id == "grid" { clues.state(x, y) } else { wanted(x, y) };
                let (class, fill) =
                    state.map_or(("blank", &dead), |is_live| if is_live { ("live", &live) } else { ("dead", &dead) });
                let (number, x, y) = (reach.number(x, y).unwrap_or(0), x - frame.x, y - frame.y);
                let _ = writeln!(
                    body,
                    r#"<rect data-cell="{number}" class="{class}" x="{x}" y="{y}" width="1" height="1" fill="{fill}"/>"#
                );
                let mark = match (id, state) {
                    ("grid", Some(false)) => "×",
                    ("target", None) => "?",
                    _ => continue,
                };
                let _ = writeln!(
                    body,
                    r#"<text x="{x}.5" y="{y}.75" font-size="0.75" text-anchor="middle" stroke="none" pointer-events="none">{mark}</text>"#
                );
            }
            let _ = writeln!(
                body,
                r#"<rect width="{across}" height="{down}" fill="none" stroke="{live}" stroke-width="{:.4}"/></g>"#,
                3.0 * line
            );
        }
        let height = (top + cell * down + MARGIN).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
             font-family=\"sans-serif\" font-size=\"15\" fill=\"{live}\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{dead}\"/>\n{body}</svg>\n"
        )
    }

    fn instructions(&self) -> Vec<String> {
        let BackOptions { generations, scope, ref constraints, .. } = *self.question;
        let (rule, grid) = (self.target.rule(), self.target.grid());
        let time = if generations == 1 { "one generation".into() } else { format!("{generations} generations") };
        let mut sentences = vec![format!(
            "Fill in blank cells so that your grid turns into the target in {time}. Filled cells are live, and those \
             marked × are dead. There is only one solution."
        )];
        sentences.push(match rule.totalistic() {
            Some(counts) => format!(
                "Each cell has eight neighbours. A dead cell comes to life if {} of them are live, and a live cell stays \
                 live if {} are.",
                either(counts.birth),
                either(counts.survival)
            ),
            None => format!("The rule is {rule}."),
        });
        if grid.is_plain_torus() {
            sentences.push(format!("The board is a torus, {grid}: its opposite edges are joined."));
        } else if grid.topology() == Topology::Walled && !grid.is_plane() {
            sentences.push(format!("The board, {grid}, has walls, beyond which nothing lives."));
        } else if !grid.is_plane() {
            sentences.push(format!("The board is {grid}, in Golly's notation."));
        }
        if grid.size() != self.clues.size().ok() && scope != Scope::Window {
            sentences.push("Cells outside the grid start dead, and must end dead.".into());
        }
        sentences.extend(constraints.symmetry.map(|group| format!("Your grid must have the symmetry {group}.")));
        sentences.extend(constraints.max_population.map(|most| format!("It may have at most {most} live cells.")));
        sentences.extend(
            constraints.max_overlap.map(|most| format!("At most {most} of the target's cells may start live.")),
        );
        sentences
    }
}

/// A set of counts in words, as in "2 or 3".
fn either(counts: u16) -> String {
    match &Vec::from_iter((0..=8).filter(|count| counts >> count & 1 == 1).map(|count| count.to_string()))[..] {
        [] => "more than 8".into(),
        [only] => format!("exactly {only}"),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LETTERS_A_LINE) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
