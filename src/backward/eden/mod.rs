//! Deciding whether a pattern is a Garden of Eden, with evidence either way.

mod proof;
mod shrink;

use std::path::PathBuf;

use serde::ser::{Error as _, SerializeStruct};
use serde::{Serialize, Serializer};

use super::problem::{Problem, Scope, Site, Target};
use super::search::giant::{self, Outcome};
use super::search::{BackOptions, Finding, Refutation, find, rle_of};
use crate::pattern::{Cells, Rect};
use crate::{Budget, Error, Limit, Pattern, Result};

/// On a bounded grid larger than this, an orphan is shown and proved apart from the grid.
const VAST_AREA: i64 = 1 << 20;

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
    if !options.window && giant::is_giant(pattern) {
        match giant::find(pattern, 1, budget) {
            Outcome::Found(parent) => (eden.verdict, eden.parent) = (Verdict::HasParent, Some(parent.pattern)),
            Outcome::GaveUp(error, _) => return Err(error),
            Outcome::Orphan(part) => {
                (eden.verdict, eden.padding) = (Verdict::GardenOfEden, giant::overhang(pattern, &part));
                eden.orphan = Some(Pattern::clone(&part));
                let target = Target::new(&part, 1)?;
                refine(&target, target.problem(Scope::Window, budget)?, options, budget, eden)?;
            }
        }
        return Ok(());
    }
    let target = Target::new(pattern, 1)?;
    let scope = if options.window { Scope::Window } else { Scope::Auto };
    let refutation = match find(&target, scope, &BackOptions::default(), budget)? {
        Finding::Refuted(refutation) => refutation,
        Finding::GaveUp(error, _) => return Err(error),
        Finding::Answer(parent, ..) => {
            (eden.verdict, eden.parent) = (Verdict::HasParent, Some(parent.pattern));
            return Ok(());
        }
    };
    eden.verdict = Verdict::GardenOfEden;
    let padding = match &refutation {
        Refutation::Problem(problem) => target.overhang(problem, problem.constrained()),
        Refutation::Part(part) => target.overhang_of(*part),
    };
    eden.padding = (!target.is_bounded()).then_some(padding);
    eden.orphan = Some(target.excerpt(target.fitted(target.frame().grown(padding.into())), None)?);
    let unproved = |error: Error| error.knowing("it is a Garden of Eden, but its orphan could not be worked on");
    match refutation {
        _ if !options.shrink && options.proof.is_none() => Ok(()),
        Refutation::Problem(problem) => refine(&target, *problem, options, budget, eden),
        Refutation::Part(part) => match apart(&target, part) {
            Some(cut) => {
                let target = Target::new(&cut, 1)?;
                refine(&target, target.problem(Scope::Window, budget).map_err(unproved)?, options, budget, eden)
            }
            None => {
                let window = target.window(part, budget).map_err(unproved)?;
                // Beyond a twisted edge, a rectangle does not name the same cells to everyone.
                let is_inside = window.board().union(&part) == window.board();
                let refuted = if is_inside { window.restricted(&window.sites_in(part)) } else { window };
                refine(&target, refuted, options, budget, eden)
            }
        },
    }
}

/// Part of a vast bounded grid as a pattern on the plane, if the grid's edges do not touch it.
fn apart(target: &Target, part: Rect) -> Option<Pattern> {
    let (board, cone) = (target.fitted(part.grown(1)), part.grown(1));
    let is_vast = board.width.saturating_mul(board.height) > VAST_AREA && board != cone;
    (is_vast && board.union(&cone) == board).then(|| {
        let unspecified = target.unspecified().cropped(part).translated(-part.x, -part.y);
        let cut = Pattern::new(target.live().cropped(part), &target.pattern().board_origin(), part);
        cut.with_unspecified(unspecified).with_rule(target.pattern().rule())
    })
}

/// Shrinks an orphan and writes its proof, as asked.
fn refine(
    target: &Target,
    mut refuted: Problem,
    options: &EdenOptions,
    budget: &Budget,
    eden: &mut Eden,
) -> Result<()> {
    if options.shrink {
        let mut needed: Vec<Site> = refuted.constrained().collect();
        let shrunk = shrink::shrink(&refuted, &mut needed, budget);
        refuted = refuted.restricted(&needed);
        let kept = needed.iter().map(|&site| refuted.position(site)).collect::<Cells>();
        eden.orphan = Some(target.excerpt(target.fitted(kept.bounds().unwrap_or_default()), Some(&kept))?);
        eden.is_shrunk = true;
        shrunk.map_err(|error| error.knowing("it is a Garden of Eden, but the orphan may shrink further"))?;
    }
    let Some(folder) = &options.proof else { return Ok(()) };
    proof::write(folder, target, &refuted, budget)
        .map_err(|error| error.knowing("it is a Garden of Eden, but the proof was not written"))
}

#[cfg(test)]
mod tests;
