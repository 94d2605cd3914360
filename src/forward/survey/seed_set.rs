//! The seeds that a survey's question stands for, checked.

use sha2::{Digest, Sha256};

use super::boxes::{Boxed, MOST_CELLS};
use super::options::Seeds;
use super::question::{SurveyQuestion, VERSION};
use crate::forward::trace::{Goal, Trace, TraceOptions, trace};
use crate::pattern::soup::{self, LONGEST_SIDE, SIDE, SoupSymmetry};
use crate::pattern::{Bitmap, Point, Rect};
use crate::{Budget, Error, Grid, Limit, Pattern, Result, Rule, Symmetry};

/// A survey's seeds, by index.
pub(super) struct SeedSet {
    pub rule: Rule,
    pub grid: Grid,
    kind: SeedKind,
    pub size: (u32, u32),
    /// The one seed that is run, if only one is.
    replay: Option<u64>,
    /// Seeds are alike up to these and translation. `None` if even their place on the grid matters.
    symmetries: Option<Vec<Symmetry>>,
}

enum SeedKind {
    Boxed(Boxed),
    Soups { count: u64, text: String, density: f64, symmetry: Option<SoupSymmetry> },
}

impl SeedSet {
    pub fn new(question: &SurveyQuestion) -> Result<SeedSet> {
        if !(1..=VERSION).contains(&question.version) {
            return Err(Error::invalid(format!(
                "the survey has format {}, and this efil reads up to {VERSION}",
                question.version
            )));
        }
        let (rule, grid): (Rule, Grid) = (question.rule.parse()?, question.grid.parse()?);
        let symmetry: Option<SoupSymmetry> = question.symmetry.as_deref().map(str::parse).transpose()?;
        if symmetry.is_some() && !matches!(question.seeds, Seeds::Soups { width: SIDE, height: SIDE, .. }) {
            return Err(Error::invalid(
                "a symmetry makes its soups from those of 16x16, so it excludes a box and any other size",
            ));
        }
        let (width, height) = symmetry.unwrap_or_default().size(question.seeds.size());
        if width == 0 || height == 0 {
            return Err(Error::invalid("a seed is at least 1x1"));
        }
        let exceeds = |side: u32, room: Option<u64>| room.is_some_and(|room| u64::from(side) > room);
        if exceeds(width, grid.width()) || exceeds(height, grid.height()) {
            return Err(Error::invalid(format!("seeds of {width}x{height} do not fit on the grid {grid}")));
        }
        let keeps_grid = |symmetry: &Symmetry| !symmetry.transpose || grid.width() == grid.height();
        let symmetries: Option<Vec<_>> = (grid.is_plane() || grid.is_plain_torus())
            .then(|| rule.symmetries().into_iter().filter(keeps_grid).collect());
        let kind = match &question.seeds {
            Seeds::Box { .. } if u64::from(width) * u64::from(height) > MOST_CELLS => {
                let cause = format!("a box has at most {MOST_CELLS} cells; sample {width}x{height} with soups instead");
                return Err(Error::invalid(cause));
            }
            Seeds::Box { .. } => SeedKind::Boxed(Boxed::new(width, height, symmetries.as_deref())),
            Seeds::Soups { .. } if width.max(height) > LONGEST_SIDE => {
                return Err(Error::invalid(format!("a soup's sides are at most {LONGEST_SIDE}")));
            }
            Seeds::Soups { density, .. } if !(0.0..=1.0).contains(density) => {
                return Err(Error::invalid(format!("a density is from 0 to 1, and not {density}")));
            }
            Seeds::Soups { count, seed, density, .. } => {
                SeedKind::Soups { count: *count, text: seed.clone(), density: *density, symmetry }
            }
        };
        let all = SeedSet { rule, grid, kind, size: (width, height), symmetries, replay: None };
        match question.replay {
            Some(index) if index >= all.count() => {
                Err(Error::invalid(format!("there is no seed {index}: there are {}, counted from 0", all.count())))
            }
            replay => Ok(SeedSet { replay, ..all }),
        }
    }

    pub fn are_soups(&self) -> bool {
        matches!(self.kind, SeedKind::Soups { .. })
    }

    pub fn count(&self) -> u64 {
        match &self.kind {
            _ if self.replay.is_some() => 1,
            SeedKind::Boxed(boxed) => boxed.count(),
            SeedKind::Soups { count, .. } => *count,
        }
    }

    /// The index of the seed that is visited at `position`.
    pub fn index(&self, position: u64) -> u64 {
        self.replay
            .unwrap_or_else(|| if let SeedKind::Boxed(boxed) = &self.kind { boxed.index(position) } else { position })
    }

    /// Calls `visit` with the index of each seed that seed `index` is run for: none, if another is run for it.
    #[inline]
    pub fn class(&self, index: u64, mut visit: impl FnMut(u64)) {
        if let (SeedKind::Boxed(boxed), None) = (&self.kind, self.replay) {
            boxed.class(index, visit)
        } else {
            visit(index)
        }
    }

    /// Room for [`SeedSet::draw`].
    pub fn blank(&self) -> Bitmap {
        Bitmap::new(self.size.0 as usize, self.size.1 as usize)
    }

    pub fn draw(&self, index: u64, seed: &mut Bitmap) {
        match &self.kind {
            SeedKind::Boxed(boxed) => boxed.draw(index, seed),
            SeedKind::Soups { text, density, symmetry: None, .. } => {
                soup::draw(text, &index.to_string(), *density, seed)
            }
            SeedKind::Soups { text, density, symmetry: Some(symmetry), .. } => {
                let mut square = Bitmap::new(SIDE as usize, SIDE as usize);
                soup::draw(text, &index.to_string(), *density, &mut square);
                symmetry.arrange(text, &square, seed);
            }
        }
    }

    /// The seed under the survey's rule, in the middle of its grid.
    pub fn pattern(&self, seed: &Bitmap) -> Result<Pattern> {
        let frame = Rect::sized(self.size.0.into(), self.size.1.into());
        Pattern::new(seed.to_cells(), &Point::default(), frame).with_rule(self.rule).with_grid(self.grid)
    }

    /// The whole trace of seed `index` to `goal`, with what a survey works out only for the seeds that it lists.
    pub fn trace(&self, index: u64, goal: Goal, budget: &Budget) -> Result<Trace> {
        let mut seed = self.blank();
        self.draw(index, &mut seed);
        let found = trace(&self.pattern(&seed)?, &TraceOptions::from(goal), budget)?;
        match found.gave_up {
            None | Some(Limit::Reach) => Ok(Trace { summary: None, keeps_growing: false, ..found }),
            Some(limit) => Err(Error::gave_up(limit, "no answer yet")),
        }
    }

    /// A digest that seeds share only if they are alike. `None` in a box, where no two seeds that are run are.
    pub fn likeness(&self, seed: &Bitmap) -> Option<[u8; 32]> {
        let SeedKind::Soups { .. } = self.kind else { return None };
        let cells = match &self.symmetries {
            Some(symmetries) => seed.to_cells().canonical(symmetries),
            None => seed.to_cells(),
        };
        let mut digest = Sha256::new();
        cells
            .words()
            .for_each(|(x, y, word)| digest.update([x as u64, y as u64, word].map(u64::to_le_bytes).as_flattened()));
        Some(digest.finalize().into())
    }
}
