//! What a user may ask of the earliest generation, and how that is checked and put into a problem.

use super::posed::{Problem, Scope, Site};
use super::symmetry_group::SymmetryGroup;
use super::target::Target;
use crate::pattern::Rect;
use crate::{Budget, Error, Pattern, Result};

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
    /// The ancestor has this symmetry about the centre of the region.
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

    /// [`Target::problem`] under these constraints.
    pub(crate) fn pose(&self, target: &Target, scope: Scope, budget: &Budget) -> Result<Problem> {
        self.bind(target, target.problem(scope, budget)?)
    }

    /// Puts the constraints into a problem whose free cells are centred on the target's box.
    pub(crate) fn bind(&self, target: &Target, mut problem: Problem) -> Result<Problem> {
        problem.demands.symmetry = self.group();
        let Rect { width, height, .. } = problem.free();
        if let Some(group) = self.group().filter(|group| group.members().iter().any(|member| member.transpose))
            && width != height
        {
            return Err(Error::invalid(format!(
                "the symmetry {group} needs a square region, and ancestors lie in one of {width}x{height}"
            )));
        }
        self.pin_given(target, &mut problem)?;
        if self.max_overlap == Some(0) {
            let overlapping: Vec<Site> = problem.sites().filter(|&site| problem.overlaps(site)).collect();
            for site in overlapping {
                problem.pin(site, problem.given(site).unwrap_or(false));
            }
        }
        let possible = || problem.sites().filter(|&site| problem.is_free(site) && problem.given(site) != Some(false));
        let max_population = self.max_population.filter(|&most| most < possible().count() as u64);
        let max_overlap =
            self.max_overlap.filter(|&most| most < possible().filter(|&site| problem.overlaps(site)).count() as u64);
        (problem.demands.max_population, problem.demands.max_overlap) = (max_population, max_overlap);
        Ok(problem)
    }

    /// Where the given grid lies, in the target's coordinates.
    pub(crate) fn given_frame(&self, target: &Target) -> Result<Option<Rect>> {
        let Some(given) = &self.given else { return Ok(None) };
        let (width, height) = given.size().map_err(|_| Error::invalid("the given grid is larger than any region"))?;
        let (frame, grid) = (target.pattern().frame_on_board()?, target.grid());
        let centred = |length: i64, side: Option<u64>, start: i64, own: i64| match side == Some(length as u64) {
            true => Some(0),
            false => ((own - length) % 2 == 0).then(|| start + (own - length) / 2),
        };
        let corner = centred(width, grid.width(), frame.x, frame.width).zip(centred(
            height,
            grid.height(),
            frame.y,
            frame.height,
        ));
        let (x, y) = corner.ok_or_else(|| {
            let or_board = grid.size().map(|(width, height)| format!(", or be the whole {width}x{height} board"));
            Error::invalid(format!(
                "the given grid, {width}x{height}, cannot be centred on the pattern's box, {}x{}: each side must differ \
                 from the box's by an even number{}",
                frame.width,
                frame.height,
                or_board.unwrap_or_default()
            ))
        })?;
        Ok(Some(Rect { x, y, width, height }))
    }

    fn pin_given(&self, target: &Target, problem: &mut Problem) -> Result<()> {
        let Some((given, frame)) = self.given.as_ref().zip(self.given_frame(target)?) else { return Ok(()) };
        let free = problem.free();
        if free.union(&frame) != free {
            let advice = if target.is_bounded() { "" } else { "; a wider margin makes the region larger" };
            return Err(Error::invalid(format!(
                "the given grid, {}x{}, centred on the pattern's box, does not fit the {}x{} region in which \
                 ancestors lie{advice}",
                frame.width, frame.height, free.width, free.height
            )));
        }
        let (live, unspecified) = (given.cells()?, given.unspecified());
        let state = |x: i64, y: i64| {
            let (x, y) = (x - frame.x, y - frame.y);
            (!unspecified.contains(x, y)).then(|| live.contains(x, y))
        };
        for (x, y) in frame.cells() {
            let (Some(live), Some(site)) = (state(x, y), problem.site(x, y)) else { continue };
            if let (Some(group), true) = (self.group(), problem.given(site) == Some(!live)) {
                let mut images = problem.orbit(site).map(|site| problem.position(site));
                let other = images.find(|&(x, y)| frame.contains(x, y) && state(x, y) == Some(!live));
                let place = |(x, y): (i64, i64)| format!("row {}, column {}", y - frame.y + 1, x - frame.x + 1);
                return Err(Error::invalid(format!(
                    "the given grid contradicts the symmetry {group}: the cells in {} and in {} must be alike",
                    place(other.expect("an earlier cell of the orbit was given")),
                    place((x, y))
                )));
            }
            problem.pin(site, live);
        }
        Ok(())
    }
}
