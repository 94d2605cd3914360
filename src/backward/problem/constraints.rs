//! What a user may ask of the earliest generation, and how that is checked and put into a question.

use super::cell_set::{CellSet, Position, bounds};
use super::orbits::Orbits;
use super::question::Question;
use super::symmetry_group::SymmetryGroup;
use crate::pattern::Rect;
use crate::{Error, Pattern, Result};

/// Which ancestors are wanted. The constraints bind the earliest generation, and combine freely.
///
/// The *region* is where an ancestor may lie: a whole bounded grid, or the box grown by the margin or the window.
/// A constraint that cannot apply is an [`Error::Invalid`].
///
/// ```
/// let mut constraints = efil::backward::Constraints::default();
/// constraints.symmetry = Some("C2".parse()?);
/// constraints.max_population = Some(12);
/// assert!(!constraints.is_empty());
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Constraints {
    /// The ancestor agrees with the live and dead cells of this pattern's box, whose `?` cells are free. The box is
    /// centred on the target's, or covers the whole of a bounded grid's side. Its own position is ignored.
    pub given: Option<Pattern>,
    /// The ancestor has this symmetry about the centre of the region, or about the target's own if only that suits it.
    pub symmetry: Option<SymmetryGroup>,
    /// The ancestor has at most this many live cells.
    pub max_population: Option<u64>,
    /// At most this many of the target's live cells are live in the ancestor already.
    pub max_overlap: Option<u64>,
}

impl Constraints {
    /// Whether every ancestor will do.
    pub fn is_empty(&self) -> bool {
        self.given.is_none() && self.group().is_none() && self.max_population.or(self.max_overlap).is_none()
    }

    pub(crate) fn group(&self) -> Option<SymmetryGroup> {
        self.symmetry.filter(|&group| group != SymmetryGroup::C1)
    }

    /// Puts the constraints into a question. `frame` is the target's own box, even on a bounded grid.
    pub(crate) fn apply(&self, mut question: Question, frame: Rect) -> Result<Question> {
        if let Some(group) = self.group() {
            let orbits = orbits_for(&question, group)?;
            question = question.with_orbits(orbits);
        }
        if let Some(given) = &self.given {
            question.given = given_cells(given, &question, frame)?;
        }
        (question.max_population, question.max_overlap) = (self.max_population, self.max_overlap);
        if self.max_overlap == Some(0) {
            let overlapping = question.closure(&question.live.cropped(question.symmetric_region));
            question.given[0] = question.given(false).union(&overlapping.without(question.given(true)));
            question.max_overlap.take_if(|_| question.given[1].within(&question.live).is_empty());
        }
        Ok(question)
    }
}

/// The orbits about the centre of the region, or else about the target's own centre if it has the symmetry only there.
fn orbits_for(question: &Question, group: SymmetryGroup) -> Result<Orbits> {
    let (grid, live) = (question.space.grid, &question.live);
    let region = if question.is_any_size() { question.frame } else { question.region };
    let [usual, own, across_edges] =
        [region, bounds(live.cells()), wrapped_bounds(question)].map(|rect| Orbits::about(rect, group, grid));
    // Under a rule that lacks the symmetry, the target need not have it anywhere.
    let is_inherited = !live.is_empty() && group.keeps(question.space.rule);
    let mut candidates = [usual, own, across_edges].into_iter().flatten();
    candidates.find(|orbits| is_inherited && question.suits(orbits)).or(usual).ok_or_else(|| {
        let Rect { width, height, .. } = region;
        Error::invalid(format!(
            "the symmetry {group} needs a square region, and ancestors lie in one of {width}x{height}"
        ))
    })
}

/// The least rectangle that holds the target's live cells, if it may cross a torus's edges.
fn wrapped_bounds(question: &Question) -> Rect {
    let span = |side: Option<u64>, along: fn(Position) -> i64| {
        let mut places: Vec<i64> = question.live.cells().map(along).collect();
        places.sort_unstable();
        let (&first, &last) = places.first().zip(places.last())?;
        let wrapped =
            side.into_iter().flat_map(|side| places.windows(2).map(move |gap| (gap[1], gap[0] + side as i64)));
        wrapped.chain([(first, last)]).map(|(start, end)| (end + 1 - start, start)).min()
    };
    let sides = [question.space.grid.width(), question.space.grid.height()];
    let [width, height] = sides.map(|side| side.filter(|_| question.space.grid.is_plain_torus()));
    let ((width, x), (height, y)) = span(width, |at| at.0).zip(span(height, |at| at.1)).unwrap_or_default();
    Rect { x, y, width, height }
}

/// The cells that a given grid makes dead and live, with their images.
fn given_cells(given: &Pattern, question: &Question, frame: Rect) -> Result<[CellSet; 2]> {
    let (rect, region) = (given_frame(given, question, frame)?, question.region);
    if region.union(&rect) != region {
        let advice = if question.space.grid.size().is_some() { "" } else { "; a wider margin makes the region larger" };
        return Err(Error::invalid(format!(
            "the given grid, {}x{}, centred on the pattern's box, does not fit the {}x{} region in which ancestors \
             lie{advice}",
            rect.width, rect.height, region.width, region.height
        )));
    }
    let [live, free] =
        [&*given.cells()?, given.unspecified()].map(|cells| CellSet::from(&cells.clone().translated(rect.x, rect.y)));
    let dead = question.space.mask(rect).without(&live).without(&free);
    if let Some(orbits) = question.orbits {
        let clash = |at| Some((at, orbits.of(at).find(|&image| dead.contains(image))?));
        if let Some((one, other)) = live.sorted().into_iter().find_map(clash) {
            let place = |(x, y): Position| format!("row {}, column {}", y - rect.y + 1, x - rect.x + 1);
            return Err(Error::invalid(format!(
                "the given grid contradicts the symmetry {}: the cells in {} and in {} must be alike",
                orbits.group,
                place(one),
                place(other)
            )));
        }
    }
    Ok([dead, live].map(|cells| question.closure(&cells)))
}

/// Where the given grid lies, in the target's coordinates.
fn given_frame(given: &Pattern, question: &Question, frame: Rect) -> Result<Rect> {
    let (width, height) = given.size().map_err(|_| Error::invalid("the given grid is larger than any region"))?;
    let grid = question.space.grid;
    let centred = |length: i64, side: Option<u64>, start: i64, own: i64| match side == Some(length as u64) {
        true => Some(0),
        false => ((own - length) % 2 == 0).then(|| start + (own - length) / 2),
    };
    let corner =
        centred(width, grid.width(), frame.x, frame.width).zip(centred(height, grid.height(), frame.y, frame.height));
    let (x, y) = corner.ok_or_else(|| {
        let or_board = grid.size().map(|(width, height)| format!(", or be the whole {width}x{height} board"));
        Error::invalid(format!(
            "the given grid, {width}x{height}, cannot be centred on the pattern's box, {}x{}: each side must differ from \
             the box's by an even number{}",
            frame.width,
            frame.height,
            or_board.unwrap_or_default()
        ))
    })?;
    Ok(Rect { x, y, width, height })
}
