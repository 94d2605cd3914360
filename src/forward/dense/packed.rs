//! A rectangle of cells that steps as a whole.
//!
//! A large board with plain edges goes several generations a pass, with a [`Wave`] on each thread. Other boards go
//! one generation a pass.

use std::hash::{Hash, Hasher};

use fearless_simd::Level;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::layout::{AlignedRows, RowLayout};
use super::seams::Seams;
use super::stepper::{RowStepper, lanes};
use super::tuning::Tuning;
use super::wave::{DEPTH, PassInput, Wave};
use crate::budget::Budget;
use crate::error::Result;
use crate::grid::Grid;
use crate::pattern::{Cells, CellsBuilder};
use crate::rule::Rule;

/// With fewer, the rows that a thread shares with its neighbours are much of its work.
const LEAST_ROWS_A_THREAD: usize = 64;
/// The work between looks at the budget: about a tenth of a millisecond.
const WORDS_BETWEEN_CHECKS: usize = 1 << 18;

/// What lies beyond a board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BoardEdges {
    /// Each pair of edges is joined, or else walled.
    Plain { joined_x: bool, joined_y: bool },
    /// Whatever this grid, of the board's size, says.
    Twisted(Grid),
}

#[derive(Clone)]
pub(super) struct PackedBoard {
    stepper: RowStepper,
    tuning: Tuning,
    height: usize,
    joined_y: bool,
    seams: Option<Seams>,
    /// A ghost row, the board's rows, and another ghost row.
    now: AlignedRows,
    /// Room for the next generation, once it is needed.
    next: AlignedRows,
    /// One for each thread, once they are needed.
    waves: Vec<Wave>,
}

impl PackedBoard {
    /// `cells` must lie inside the board.
    pub fn new(
        cells: &Cells,
        (width, height): (usize, usize),
        edges: BoardEdges,
        rule: &Rule,
        level: Level,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<PackedBoard> {
        let layout = RowLayout::new(width, lanes(level), &tuning);
        let (joined_x, joined_y, seam_bytes) = match edges {
            BoardEdges::Plain { joined_x, joined_y } => (joined_x, joined_y, 0),
            BoardEdges::Twisted(_) => (false, false, Seams::bytes(width as u64, height as u64)),
        };
        let threads = most_threads(height, budget);
        let share = height.div_ceil(threads);
        let wave_rows = threads * Wave::rows_held(layout.sweep_rows, share, deepest_pass(share, &tuning));
        let bytes = (16 * layout.stride as u64).saturating_mul((height + 2 + wave_rows) as u64);
        let bytes = bytes.saturating_add(seam_bytes + cells.bytes());
        budget.afford(bytes, format_args!("a {width}x{height} board"))?;

        let mut now = AlignedRows::zeroed((height + 2) * layout.stride);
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
        let seams = if let BoardEdges::Twisted(grid) = edges { Some(Seams::new(&grid, &layout)) } else { None };
        let stepper = RowStepper::new(layout, joined_x, rule, level);
        Ok(PackedBoard {
            stepper,
            tuning,
            height,
            joined_y,
            seams,
            now,
            next: AlignedRows::default(),
            waves: Vec::new(),
        })
    }

    fn stride(&self) -> usize {
        self.stepper.layout.stride
    }

    pub fn rows(&self) -> &[u64] {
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
    pub fn same_cells(&self, other: &PackedBoard) -> bool {
        self.words().eq(other.words())
    }

    pub fn cells(&self) -> Cells {
        let RowStepper { layout, masks, .. } = &self.stepper;
        let (mut cells, mut plain) = (CellsBuilder::default(), vec![0; layout.words + 1]);
        for (y, row) in (0..).zip(self.rows().chunks_exact(layout.stride)) {
            layout.unpack(row, masks, &mut plain);
            (0..).step_by(64).zip(&plain).for_each(|(x, &word)| cells.word(x, y, word));
        }
        cells.finish()
    }

    /// How many threads are worth using.
    pub fn threads(&self, budget: &Budget) -> usize {
        if self.now.len() < self.tuning.large_board_words { 1 } else { most_threads(self.height, budget) }
    }

    /// Frees what only stepping needs.
    pub fn rest(&mut self) {
        (self.next, self.waves) = Default::default();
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
            self.next = AlignedRows::zeroed(self.now.len());
        }
        let threads = self.threads(budget);
        let suits_waves = self.now.len() >= self.tuning.large_board_words && self.seams.is_none();
        let deepest = if suits_waves { deepest_pass(self.height.div_ceil(threads), &self.tuning) } else { 1 };
        let mut work = || {
            let (mut passed, mut unchecked) = (0, 0);
            while passed < generations {
                if unchecked >= WORDS_BETWEEN_CHECKS {
                    unchecked = 0;
                    budget.check()?;
                }
                let depth = (generations - passed).min(deepest as u64);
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
        let board = stride..(self.height + 1) * stride;
        let source = PassInput { stepper: &self.stepper, rows: &self.now[board.clone()], joined_y: self.joined_y };
        self.waves.resize_with(threads, Wave::default);
        let run_share = |(part, (target, wave)): (usize, (&mut [u64], &mut Wave))| {
            let mut counts = [0; DEPTH];
            wave.run(&source, part * share, depth, target, &mut counts[..populations.len()]);
            counts
        };
        let target = &mut self.next[board];
        let counts = if threads == 1 {
            vec![run_share((0, (target, &mut self.waves[0])))]
        } else {
            target.par_chunks_mut(share * stride).zip(&mut self.waves).enumerate().map(run_share).collect()
        };
        for (generation, population) in populations.iter_mut().enumerate() {
            *population = counts.iter().map(|counts| counts[generation]).sum();
        }
        std::mem::swap(&mut self.now, &mut self.next);
    }
}

fn most_threads(height: usize, budget: &Budget) -> usize {
    budget.threads().min(height.div_ceil(LEAST_ROWS_A_THREAD)).max(1)
}

/// The most generations in a pass over a thread's `share` of the rows.
fn deepest_pass(share: usize, tuning: &Tuning) -> usize {
    (share / tuning.rows_a_generation).clamp(1, DEPTH)
}
