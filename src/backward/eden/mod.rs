//! Deciding whether a pattern is a Garden of Eden, with evidence either way.

mod proof;
mod shrink;

use std::path::PathBuf;

use serde::ser::{Error as _, SerializeStruct};
use serde::{Serialize, Serializer};

use super::back::{rle_of, tree};
use super::problem::cell_set::{area, bounds};
use super::problem::{CellSet, Constraints, Question, Scope, Space, Target};
use super::search::{Aim, Finding, search};
use super::solve::stepwise::TreeFailure;
use crate::{Budget, Error, Grid, Limit, Pattern, Result};

/// On a bounded grid larger than this, an orphan is shown and proved apart from the grid.
const VAST_AREA: u128 = 1 << 20;

/// What [`eden`] asks, and what it makes of an orphan.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EdenOptions {
    /// Ask about exactly the box: whether any patch gives its cells, whatever happens outside.
    pub window: bool,
    /// A folder for `formula.cnf`, `proof.drat` and `README.txt`, written if there is no parent.
    pub proof: Option<PathBuf>,
    /// Drop cells from the orphan until no single one can go.
    pub shrink: bool,
}

/// Whether a pattern is a Garden of Eden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It has been proved to have no parent.
    GardenOfEden,
    /// A parent has been found.
    HasParent,
    /// The search gave up with neither.
    Unknown,
}

/// The result of [`eden`]. Its patterns are serialized as RLE, or as text if they have `?` cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eden {
    /// The answer.
    pub verdict: Verdict,
    /// A parent, in place, which has been run forward.
    pub parent: Option<Pattern>,
    /// Cells that no pattern gives: the padded box, or the whole of a bounded grid. Of a giant tree, a part.
    pub orphan: Option<Pattern>,
    /// The dead cells added on each side of the box to make the orphan, on an infinite grid.
    pub padding: Option<u32>,
    /// What cut the work short. With an orphan, that was shrinking it or writing its proof.
    pub gave_up: Option<Limit>,
    /// What is known so far, in words, if the work was cut short.
    pub known: Option<String>,
    is_shrunk: bool,
}

impl Eden {
    /// The orphan as RLE, or as text with `?` if it has been shrunk or has unspecified cells.
    pub fn orphan_text(&self) -> Result<Option<String>> {
        let text = |orphan: &Pattern| match self.is_shrunk || !orphan.unspecified().is_empty() {
            true => orphan.to_plaintext(),
            false => orphan.to_rle(),
        };
        self.orphan.as_ref().map(text).transpose()
    }
}

impl Serialize for Eden {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parent = self.parent.as_ref().map(rle_of).transpose().map_err(S::Error::custom)?.flatten();
        let mut object = serializer.serialize_struct("Eden", 5)?;
        object.serialize_field("verdict", &self.verdict)?;
        object.serialize_field("parent", &parent)?;
        object.serialize_field("orphan", &self.orphan_text().map_err(S::Error::custom)?)?;
        object.serialize_field("padding", &self.padding)?;
        object.serialize_field("gave_up", &self.gave_up)?;
        object.end()
    }
}

/// Shows a parent of `pattern`, or proves that it has none of any size.
///
/// Running out of budget is not an error: the result says so in [`Eden::gave_up`].
///
/// ```
/// use efil::backward::{EdenOptions, Verdict, eden};
/// let full = efil::Pattern::from_fn(2, 2, |_, _| Some(true))?;
/// let (options, budget) = (EdenOptions::default(), efil::Budget::default());
/// assert_eq!(eden(&full, &options, &budget)?.verdict, Verdict::HasParent);
/// let on_torus = full.with_grid(efil::Grid::torus(2, 2)?)?;
/// assert_eq!(eden(&on_torus, &options, &budget)?.verdict, Verdict::GardenOfEden);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn eden(pattern: &Pattern, options: &EdenOptions, budget: &Budget) -> Result<Eden> {
    let (parent, orphan, padding, gave_up, known) = Default::default();
    let mut eden = Eden { verdict: Verdict::Unknown, parent, orphan, padding, gave_up, known, is_shrunk: false };
    match investigate(pattern, options, budget, &mut eden) {
        Ok(()) => Ok(eden),
        Err(Error::GaveUp { limit, known }) => Ok(Eden { gave_up: Some(limit), known: Some(known), ..eden }),
        Err(error) => Err(error),
    }
}

/// Fills in `eden` step by step, so that giving up keeps what is known.
fn investigate(pattern: &Pattern, options: &EdenOptions, budget: &Budget, eden: &mut Eden) -> Result<()> {
    options.proof.as_deref().map(proof::check_folder).transpose()?;
    let mut part_of_tree = None;
    if !options.window && tree::is_giant(pattern) {
        match tree::find(pattern, 1, &mut None, budget) {
            Ok(parent) => {
                (eden.verdict, eden.parent) = (Verdict::HasParent, Some(parent.pattern));
                return Ok(());
            }
            Err(TreeFailure::GaveUp(error)) => return Err(error),
            Err(TreeFailure::Orphan(part)) => part_of_tree = Some(part),
        }
    }
    let target = Target::new(part_of_tree.as_deref().unwrap_or(pattern), 1)?;
    let scope = if options.window || part_of_tree.is_some() { Scope::Window } else { Scope::Auto };
    let question = target.question(scope, &Constraints::default(), budget)?;
    let finding = match part_of_tree {
        Some(_) => Finding::Refuted(question.space.mask(question.frame)),
        None => search(&question, Aim::Ancestor, false, 0, budget)?,
    };
    let part: CellSet = match finding {
        Finding::Refuted(part) => part.cells().filter(|&at| question.want(at).is_some()).collect(),
        Finding::GaveUp(error, _) => return Err(error),
        Finding::Answer(parent, _) => {
            (eden.verdict, eden.parent) = (Verdict::HasParent, Some(target.earlier(&parent.cells, 1)));
            return Ok(());
        }
    };
    let padding = question.overhang(&part);
    eden.verdict = Verdict::GardenOfEden;
    eden.padding =
        part_of_tree.as_deref().map_or((!target.is_bounded()).then_some(padding), |part| tree::overhang(pattern, part));
    let padded = question.space.fitted(question.frame.grown(padding.into()));
    eden.orphan = Some(target.boxed(padded, question.live.to_cells(), question.unspecified.to_cells())?);
    refine(&target, &question, part, options, budget, eden)
}

/// Shrinks an orphan and writes its proof, as asked.
fn refine(
    target: &Target,
    question: &Question,
    mut orphan: CellSet,
    options: &EdenOptions,
    budget: &Budget,
    eden: &mut Eden,
) -> Result<()> {
    let space = &question.space;
    let is_apart = |orphan: &CellSet| {
        let parent = bounds(orphan.cells()).grown(1);
        space.holds(parent) && area(space.fitted(parent)) > VAST_AREA
    };
    let grid_of = |orphan: &CellSet| if is_apart(orphan) { Grid::PLANE } else { space.grid };
    if options.shrink {
        let shrunk = shrink::shrink(question, &mut orphan, budget);
        let grid = grid_of(&orphan);
        let frame = Space::new(space.rule, grid).fitted(bounds(orphan.cells()));
        budget
            .afford(area(frame) as u64, "the orphan's box")
            .map_err(|error| error.knowing("it is a Garden of Eden, but its orphan is too large to show"))?;
        let blanks = space.mask(frame).without(&orphan);
        eden.orphan =
            Some(target.boxed_on(grid, frame, orphan.within(&question.live).to_cells(), blanks.to_cells())?);
        eden.is_shrunk = true;
        shrunk.map_err(|error| error.knowing("it is a Garden of Eden, but the orphan may shrink further"))?;
    }
    let Some(folder) = &options.proof else { return Ok(()) };
    let question = Question::new(space.rule, grid_of(&orphan), question.live.clone(), 1);
    proof::write(folder, &question, &orphan, budget)
        .map_err(|error| error.knowing("it is a Garden of Eden, but the proof was not written"))
}

#[cfg(test)]
mod tests;
