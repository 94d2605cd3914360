//! A rectangle of cells that steps as a whole.
//!
//! A large board with plain edges goes several generations a pass, band by band. A band is copied out with as many
//! extra rows on each side as there are generations, and loses one a side each step, so it stays in the cache and
//! needs nothing from other threads. Other boards go one generation a pass.

use std::hash::{Hash, Hasher};

use fearless_simd::Level;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::layout::{Layout, Rows};
use super::seams::Seams;
use super::stepper::{Stepper, lanes};
use crate::budget::Budget;
use crate::error::Result;
use crate::grid::Grid;
use crate::pattern::{Cells, CellsBuilder};
use crate::rule::Rule;

/// Generations a pass. More saves copying, and costs more work on the extra rows.
const DEPTH: usize = 16;
/// Two copies of a band fit in the second-level cache.
const BAND_BYTES: usize = if cfg!(test) { 0 } else { 160 << 10 };
const LEAST_BAND_ROWS: usize = if cfg!(test) { 7 } else { 8 * DEPTH };
/// Below this, a pass is too short to pay for waking threads, and the whole board fits in the cache.
const LARGE_BOARD_WORDS: usize = if cfg!(test) { 256 } else { 12 << 10 };
/// The work between looks at the budget: about a tenth of a millisecond.
const WORDS_BETWEEN_CHECKS: usize = 1 << 18;

/// What lies beyond a board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edges {
    /// Each pair of edges is joined, or else walled.
    Plain { joined_x: bool, joined_y: bool },
    /// Whatever this grid, of the board's size, says.
    Twisted(Grid),
}

#[derive(Clone)]
pub(super) struct Board {
    stepper: Stepper,
    height: usize,
    joined_y: bool,
    seams: Option<Seams>,
    /// A ghost row, the board's rows, and another ghost row.
    now: Rows,
    /// Room for the next generation, once it is needed.
    next: Rows,
    /// Two copies of a band for each thread, once they are needed.
    bands: Vec<[Rows; 2]>,
}

impl Board {
    /// `cells` must lie inside the board.
    pub fn new(
        cells: &Cells,
        (width, height): (usize, usize),
        edges: Edges,
        rule: &Rule,
        level: Level,
        budget: &Budget,
    ) -> Result<Board> {
        let layout = Layout::new(width, lanes(level));
        let (joined_x, joined_y, seam_bytes) = match edges {
            Edges::Plain { joined_x, joined_y } => (joined_x, joined_y, 0),
            Edges::Twisted(_) => (false, false, Seams::bytes(width as u64, height as u64)),
        };
        let band_rows =
            (budget.threads() * (band_height(&layout) + 2 * DEPTH)).min(height + 2 * DEPTH * budget.threads());
        let bytes = (16 * layout.stride as u64).saturating_mul((height + 2 + band_rows) as u64);
        let bytes = bytes.saturating_add(seam_bytes + cells.bytes());
        budget.afford(bytes, format_args!("a {width}x{height} board"))?;

        let mut now = Rows::zeroed((height + 2) * layout.stride);
        let mut plain = vec![0; layout.words + 1];
        let mut spans = cells.spans().peekable();
        while let Some(&(_, y, _)) = spans.peek() {
            plain.fill(0);
            while let Some((x, _, words)) = spans.next_if(|span| span.1 == y) {
                plain[x as usize / 64..][..words.len()].copy_from_slice(words);
            }
            let row = &mut now[(y as usize + 1) * layout.stride..][..layout.stride];
            layout.pack(&plain, row);
            layout.seal_plainly(row, joined_x);
        }
        let seams = if let Edges::Twisted(grid) = edges { Some(Seams::new(&grid, &layout)) } else { None };
        let stepper = Stepper::new(layout, joined_x, rule, level);
        Ok(Board { stepper, height, joined_y, seams, now, next: Rows::default(), bands: Vec::new() })
    }

    fn stride(&self) -> usize {
        self.stepper.layout.stride
    }

    fn rows(&self) -> &[u64] {
        &self.now[self.stride()..][..self.height * self.stride()]
    }

    /// Each word of each row, with only its real cells.
    fn words(&self) -> impl Iterator<Item = u64> {
        let masks = &self.stepper.masks;
        self.rows().chunks_exact(self.stride()).flat_map(move |row| row[1..].iter().zip(masks).map(|(a, b)| a & b))
    }

    pub fn population(&self) -> u64 {
        self.stepper.population(self.rows())
    }

    /// Equal for boards of one size that hold the same cells.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.words().for_each(|word| (word ^ word >> 32).hash(&mut hasher));
        hasher.finish()
    }

    /// Whether another board of the same size holds the same cells.
    pub fn same_cells(&self, other: &Board) -> bool {
        self.words().eq(other.words())
    }

    pub fn cells(&self) -> Cells {
        let Stepper { layout, masks, .. } = &self.stepper;
        let (mut cells, mut plain) = (CellsBuilder::default(), vec![0; layout.words + 1]);
        for (y, row) in (0..).zip(self.rows().chunks_exact(layout.stride)) {
            layout.unpack(row, masks, &mut plain);
            (0..).step_by(64).zip(&plain).for_each(|(x, &word)| cells.word(x, y, word));
        }
        cells.finish()
    }

    /// How many threads are worth using.
    pub fn threads(&self, budget: &Budget) -> usize {
        if self.now.len() < LARGE_BOARD_WORDS { 1 } else { budget.threads().min(self.height.div_ceil(4 * DEPTH)) }
    }

    /// Frees what only stepping needs.
    pub fn rest(&mut self) {
        (self.next, self.bands) = Default::default();
    }

    /// Goes on by `generations`, counting each in `done`, and records their populations if `populations` has room.
    pub fn advance(
        &mut self,
        generations: u64,
        populations: &mut [u64],
        done: &mut u64,
        budget: &Budget,
    ) -> Result<()> {
        if self.next.is_empty() {
            self.next = Rows::zeroed(self.now.len());
        }
        let large = self.now.len() >= LARGE_BOARD_WORDS;
        let threads = self.threads(budget);
        let mut work = || {
            let (mut passed, mut unchecked) = (0, 0);
            while passed < generations {
                if unchecked >= WORDS_BETWEEN_CHECKS {
                    unchecked = 0;
                    budget.check()?;
                }
                let depth = if large && self.seams.is_none() { (generations - passed).min(DEPTH as u64) } else { 1 };
                let counts = populations.get_mut(passed as usize..(passed + depth) as usize).unwrap_or_default();
                if depth > 1 {
                    self.deep_pass(depth as usize, counts, threads);
                } else {
                    self.single_pass(threads);
                    counts.iter_mut().for_each(|count| *count = self.population());
                }
                passed += depth;
                *done += depth;
                unchecked += self.now.len() * depth as usize;
            }
            Ok(())
        };
        if threads > 1 { budget.install_awake(work) } else { work() }
    }

    fn single_pass(&mut self, threads: usize) {
        let (stride, height) = (self.stride(), self.height);
        if let Some(seams) = &self.seams {
            seams.sew(&mut self.now, &self.stepper.layout);
        } else if self.joined_y {
            self.now.copy_within(height * stride..(height + 1) * stride, 0);
            self.now.copy_within(stride..2 * stride, (height + 1) * stride);
        }
        let target = &mut self.next[stride..][..height * stride];
        if threads == 1 {
            self.stepper.step(&self.now, target);
        } else {
            let share = height.div_ceil(threads) * stride;
            target.par_chunks_mut(share).enumerate().for_each(|(part, target)| {
                self.stepper.step(&self.now[part * share..][..target.len() + 2 * stride], target);
            });
        }
        std::mem::swap(&mut self.now, &mut self.next);
    }

    fn deep_pass(&mut self, depth: usize, populations: &mut [u64], threads: usize) {
        let (stride, share) = (self.stride(), self.height.div_ceil(threads));
        let band = share.div_ceil(share.div_ceil(band_height(&self.stepper.layout)));
        let (mut next, mut bands) = (std::mem::take(&mut self.next), std::mem::take(&mut self.bands));
        if bands.len() != threads {
            bands = vec![[0, 1].map(|_| Rows::zeroed((band + 2 * DEPTH) * stride)); threads];
        }
        let counted = populations.len();
        let run_share = |(part, (target, copies)): (usize, (&mut [u64], &mut [Rows; 2]))| {
            let mut counts = [0; DEPTH];
            for (index, target) in target.chunks_mut(band * stride).enumerate() {
                self.run_band(part * share + index * band, depth, target, copies, &mut counts[..counted]);
            }
            counts
        };
        let target = &mut next[stride..][..self.height * stride];
        let counts = if threads == 1 {
            vec![run_share((0, (target, &mut bands[0])))]
        } else {
            target.par_chunks_mut(share * stride).zip(&mut bands).enumerate().map(run_share).collect()
        };
        for (generation, population) in populations.iter_mut().enumerate() {
            *population = counts.iter().map(|counts| counts[generation]).sum();
        }
        (self.next, self.bands) = (std::mem::replace(&mut self.now, next), bands);
    }

    /// Fills `target` with the rows from `top` as they are `depth` generations on, and adds up their populations.
    fn run_band(&self, top: usize, depth: usize, target: &mut [u64], copies: &mut [Rows; 2], counts: &mut [u64]) {
        let (stride, [from, to]) = (self.stride(), copies.each_mut());
        let (mut from, mut to) = (&mut from[..], &mut to[..]);
        let copied = target.len() / stride + 2 * depth;
        // The copied rows that lie within the walls.
        let inside = if self.joined_y { 0..copied } else { depth.saturating_sub(top)..self.height + depth - top };
        for (index, row) in from.chunks_exact_mut(stride).take(copied).enumerate() {
            if inside.contains(&index) {
                let y = (top as isize + index as isize - depth as isize).rem_euclid(self.height as isize) as usize;
                row.copy_from_slice(&self.rows()[y * stride..][..stride]);
            } else {
                row.fill(0);
                to[index * stride..][..stride].fill(0);
            }
        }
        for generation in 1..=depth {
            let (start, end) = (generation.max(inside.start), (copied - generation).min(inside.end));
            let source = &from[(start - 1) * stride..(end + 1) * stride];
            let own = if generation == depth {
                self.stepper.step(source, target);
                &*target
            } else {
                self.stepper.step(source, &mut to[start * stride..end * stride]);
                &to[depth * stride..][..target.len()]
            };
            if let Some(count) = counts.get_mut(generation - 1) {
                *count += self.stepper.population(own);
            }
            std::mem::swap(&mut from, &mut to);
        }
    }
}

fn band_height(layout: &Layout) -> usize {
    (BAND_BYTES / 8 / layout.stride).max(LEAST_BAND_ROWS)
}
