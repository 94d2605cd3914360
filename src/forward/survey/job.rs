//! What a survey asks, checked, and the seeds that it asks it of.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::boxes::{Boxed, MOST_CELLS};
use super::{Rank, Seeds, SurveyOptions, soups};
use crate::forward::trace::Goal;
use crate::job::Question;
use crate::pattern::{Bitmap, Point, Rect};
use crate::rule::Symmetry;
use crate::{Error, Grid, Pattern, Result, Rule};

/// Changes whenever stored results would mean something else, or shards would be dealt otherwise.
const VERSION: u32 = 1;

const LONGEST_SOUP_SIDE: u32 = 4096;

/// Everything that a result depends on. Shards and checkpoints store it, and must agree on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    version: u32,
    pub seeds: Seeds,
    rule: String,
    grid: String,
    pub(super) until: Goal,
    pub rank: Rank,
    pub top: usize,
}

impl Job {
    pub fn new(seeds: &Seeds, options: &SurveyOptions) -> Result<Job> {
        let (width, height) = seeds.size();
        let max_population = 100_000 + u64::from(width) * u64::from(height);
        let until = Goal::new(options.generations, options.max_generations, options.max_population, max_population)?;
        if options.rank == Rank::Lifespan && options.generations.is_some() {
            return Err(Error::invalid("ranking by lifespan needs each seed to run until it settles: drop --gens"));
        }
        let (rule, grid) = (options.rule.to_string(), options.grid.to_string());
        Ok(Job { version: VERSION, seeds: seeds.clone(), rule, grid, until, rank: options.rank, top: options.top })
    }
}

impl Question for Job {
    const COMMAND: &'static str = "survey";
    const CHECKPOINT_VERSION: u32 = 2;

    fn difference(&self, other: &Job) -> Option<&'static str> {
        let differences = [
            (self.version != other.version, "the format's version"),
            (self.seeds != other.seeds, "the seeds"),
            (self.rule != other.rule, "the rule"),
            (self.grid != other.grid, "the grid"),
            (self.until != other.until, "the generations or their limits"),
            (self.rank != other.rank, "the ranking"),
            (self.top != other.top, "the length of the table"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// A job's seeds, by index.
pub(super) struct Source {
    pub rule: Rule,
    pub grid: Grid,
    kind: Kind,
    size: (u32, u32),
    /// Seeds are alike up to these and translation. `None` if even their place on the grid matters.
    symmetries: Option<Vec<Symmetry>>,
}

enum Kind {
    Boxed(Boxed),
    Soups { count: u64, text: String, density: f64 },
}

impl Source {
    pub fn new(job: &Job) -> Result<Source> {
        if job.version != VERSION {
            return Err(Error::invalid(format!(
                "the survey has format {}, and this efil reads {VERSION}",
                job.version
            )));
        }
        let (rule, grid): (Rule, Grid) = (job.rule.parse()?, job.grid.parse()?);
        let (width, height) = job.seeds.size();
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
        let kind = match &job.seeds {
            Seeds::Box { .. } if u64::from(width) * u64::from(height) > MOST_CELLS => {
                let cause = format!("a box has at most {MOST_CELLS} cells; sample {width}x{height} with soups instead");
                return Err(Error::invalid(cause));
            }
            Seeds::Box { .. } => Kind::Boxed(Boxed::new(width, height, symmetries.as_deref())),
            Seeds::Soups { .. } if width.max(height) > LONGEST_SOUP_SIDE => {
                return Err(Error::invalid(format!("a soup's sides are at most {LONGEST_SOUP_SIDE}")));
            }
            Seeds::Soups { density, .. } if !(0.0..=1.0).contains(density) => {
                return Err(Error::invalid(format!("a density is from 0 to 1, and not {density}")));
            }
            Seeds::Soups { count, seed, density, .. } => {
                Kind::Soups { count: *count, text: seed.clone(), density: *density }
            }
        };
        Ok(Source { rule, grid, kind, size: (width, height), symmetries })
    }

    pub fn count(&self) -> u64 {
        match &self.kind {
            Kind::Boxed(boxed) => boxed.count(),
            Kind::Soups { count, .. } => *count,
        }
    }

    /// The positions that make a few milliseconds' work under Life.
    pub fn piece_length(&self) -> u64 {
        match self.kind {
            Kind::Boxed(_) => 2048,
            Kind::Soups { .. } => (8192 / u64::from(self.size.0 * self.size.1)).clamp(1, 256),
        }
    }

    /// The index of the seed that is visited at `position`.
    pub fn index(&self, position: u64) -> u64 {
        if let Kind::Boxed(boxed) = &self.kind { boxed.index(position) } else { position }
    }

    /// Calls `visit` with the index of each seed that seed `index` is run for: none, if another is run for it.
    pub fn class(&self, index: u64, mut visit: impl FnMut(u64)) {
        if let Kind::Boxed(boxed) = &self.kind { boxed.class(index, visit) } else { visit(index) }
    }

    /// Room for [`Source::draw`].
    pub fn blank(&self) -> Bitmap {
        Bitmap::new(self.size.0 as usize, self.size.1 as usize)
    }

    pub fn draw(&self, index: u64, seed: &mut Bitmap) {
        match &self.kind {
            Kind::Boxed(boxed) => boxed.draw(index, seed),
            Kind::Soups { text, density, .. } => soups::draw(text, index, *density, seed),
        }
    }

    /// The seed under the job's rule, in the middle of its grid.
    pub fn pattern(&self, seed: &Bitmap) -> Result<Pattern> {
        let frame = Rect::sized(self.size.0.into(), self.size.1.into());
        Pattern::new(seed.to_cells(), &Point::default(), frame).with_rule(self.rule).with_grid(self.grid)
    }

    /// A digest that seeds share only if they are alike. `None` in a box, where no two seeds that are run are.
    pub fn likeness(&self, seed: &Bitmap) -> Option<[u8; 32]> {
        let Kind::Soups { .. } = self.kind else { return None };
        let cells = seed.to_cells();
        let bounds = cells.bounds().filter(|_| self.symmetries.is_some());
        let bounds = bounds.unwrap_or(Rect::sized(self.size.0.into(), self.size.1.into()));
        let digest = |symmetry: &Symmetry| {
            let (a, b) = (symmetry.apply(bounds.x, bounds.y), symmetry.apply(bounds.right() - 1, bounds.bottom() - 1));
            let mut image = Bitmap::new(a.0.abs_diff(b.0) as usize + 1, a.1.abs_diff(b.1) as usize + 1);
            for (x, y) in cells.iter().map(|(x, y)| symmetry.apply(x, y)) {
                image.set((x - a.0.min(b.0)) as usize, (y - a.1.min(b.1)) as usize, true);
            }
            let mut digest = Sha256::new().chain_update(image.width().to_le_bytes());
            (0..image.height()).flat_map(|y| image.row(y)).for_each(|word| digest.update(word.to_le_bytes()));
            digest.finalize().into()
        };
        self.symmetries.as_deref().unwrap_or(&[Symmetry::default()]).iter().map(digest).min()
    }
}
