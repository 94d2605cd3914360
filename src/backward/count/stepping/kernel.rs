//! Steps 512 candidates at once, a bit for each, and tests them against every image of the target.
//!
//! A test is a conjunction over the board's cells. It is halved again and again, and a half that several images share
//! is worked out once: the 144 images of a glider on a 6x6 torus then take about five operations each, not 36.

use fearless_simd::{Level, prelude::*};
use rustc_hash::FxHashMap;

use crate::Rule;
use crate::backward::problem::{Problem, Site, Want};
use crate::forward::kernel::{Kernel, Logic, with_logic};
use crate::pattern::Rect;
use crate::simd::dispatch;

pub(super) const LANE_BITS: usize = 9;
const WORDS: usize = (1 << LANE_BITS) / 64;

/// A bit for each candidate of a batch.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Slice(pub(super) [u64; WORDS]);

impl Slice {
    pub(super) fn all(live: bool) -> Slice {
        Slice([u64::from(live).wrapping_neg(); WORDS])
    }

    pub(super) fn of(has: impl Fn(usize) -> bool) -> Slice {
        Slice(std::array::from_fn(|word| (0..64).map(|bit| u64::from(has(64 * word + bit)) << bit).sum()))
    }

    #[inline(always)]
    pub(super) fn and(&self, other: &Slice) -> Slice {
        let mut both = *self;
        both.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
        both
    }
}

/// A generation is a slice for each cell of the board, and then one that is always dead.
pub(super) struct SlicedStep {
    rule: Rule,
    kernel: Kernel,
    level: Level,
    area: usize,
    width: usize,
    /// The cell that is seen at each place of the board with a rim, and with one more row for an odd height.
    seen: Vec<u32>,
    /// For each generation after the first, the part of the board that can be live.
    reaches: Vec<Rect>,
    /// The slots are the last generation, its complement, and then the result of each of these in turn.
    conjunctions: Vec<[u32; 2]>,
    /// The slot of each image.
    matches: Vec<u32>,
}

/// One thread's memory.
pub(super) struct SliceBuffers {
    generations: [Vec<Slice>; 2],
    slots: Vec<Slice>,
}

impl SlicedStep {
    pub(super) fn new(problem: &Problem, images: &[Vec<Want>], level: Level) -> Self {
        let (board, area, rule) = (problem.board(), problem.area(), problem.question().space.rule);
        let rimmed = Rect { height: board.height + 3, ..board.grown(1) };
        let site = |(x, y)| board.grown(1).contains(x, y).then(|| problem.site(x, y)).flatten();
        let reach = |age: usize| {
            let rect = problem.free().grown(age as i64).intersection(&board);
            Rect { x: rect.x - board.x, y: rect.y - board.y, ..rect }
        };
        let (mut conjunctions, mut made) = (Vec::new(), FxHashMap::default());
        let mut and = |pair: [u32; 2]| {
            *made.entry(pair).or_insert_with(|| {
                conjunctions.push(pair);
                (2 * area + 1 + conjunctions.len()) as u32
            })
        };
        let matches = images.iter().map(|wants| conjunction(wants, 0, area as u32 + 1, &mut and));
        Self {
            rule,
            kernel: Kernel::new(&rule),
            level,
            area,
            width: board.width as usize,
            seen: rimmed.cells().map(|at| site(at).unwrap_or(area as Site)).collect(),
            reaches: (1..=problem.generations()).map(reach).collect(),
            matches: matches.map(|slot| slot.unwrap_or(2 * area as u32 + 1)).collect(),
            conjunctions,
        }
    }

    /// About how long a batch takes on a 3 GHz core with AVX2.
    pub(super) fn seconds(&self) -> f64 {
        let each_cell = match self.rule.totalistic() {
            _ if self.rule == Rule::LIFE => 5e-9,
            Some(_) => 9e-9,
            None => 30e-9,
        };
        let cells: i64 = self.reaches.iter().map(|reach| reach.width * reach.height).sum();
        cells as f64 * each_cell + (self.conjunctions.len() + self.matches.len() + 2 * self.area) as f64 * 1e-9
    }

    pub(super) fn bytes(&self) -> u64 {
        ((5 * (self.area + 1) + self.conjunctions.len()) * size_of::<Slice>()) as u64
    }

    pub(super) fn buffers(&self) -> SliceBuffers {
        let slices = |count| vec![Slice::default(); count];
        let slots = slices(2 * (self.area + 1) + self.conjunctions.len());
        SliceBuffers { generations: [self.area + 1; 2].map(slices), slots }
    }

    /// Fills `hits` with each image that some of the candidates end as, and those candidates.
    pub(super) fn run(&self, start: &[Slice], buffers: &mut SliceBuffers, hits: &mut Vec<(usize, Slice)>) {
        let SliceBuffers { generations: [now, next], slots } = buffers;
        if self.reaches.first() != self.reaches.last() {
            now.iter_mut().chain(next.iter_mut()).for_each(|cell| *cell = Slice::default());
        }
        for (age, &reach) in self.reaches.iter().enumerate() {
            let from = if age == 0 { start } else { &now[..] };
            with_logic!(&self.kernel, self.level, |simd, logic| self.step(simd, logic, reach, from, next));
            std::mem::swap(now, next);
        }
        hits.clear();
        dispatch!(self.level, _ => self.test(now, slots, hits));
    }

    #[inline(always)]
    fn step<S: Simd, L: Logic>(&self, simd: S, logic: &L, reach: Rect, now: &[Slice], next: &mut [Slice]) {
        let (lanes, bottom) = (S::u64s::LEN, reach.bottom() as usize);
        for first in (0..WORDS).step_by(lanes) {
            for x in reach.x as usize..reach.right() as usize {
                macro_rules! cell {
                    ($site:expr) => {
                        S::u64s::from_slice(simd, &now[$site as usize].0[first..][..lanes])
                    };
                }
                macro_rules! row {
                    ($y:expr) => {{
                        let seen = &self.seen[$y * (self.width + 2) + x..][..3];
                        logic.row(cell!(seen[0]), cell!(seen[1]), cell!(seen[2]))
                    }};
                }
                let mut y = reach.y as usize;
                let mut above = [row!(y), row!(y + 1)];
                while y < bottom {
                    let below = [row!(y + 2), row!(y + 3)];
                    let [upper, lower] = logic.next([above[0], above[1], below[0], below[1]]);
                    upper.store_slice(&mut next[y * self.width + x].0[first..][..lanes]);
                    if y + 1 < bottom {
                        lower.store_slice(&mut next[(y + 1) * self.width + x].0[first..][..lanes]);
                    }
                    (above, y) = (below, y + 2);
                }
            }
        }
    }

    #[inline(always)]
    fn test(&self, last: &[Slice], slots: &mut [Slice], hits: &mut Vec<(usize, Slice)>) {
        let (cells, rest) = slots.split_at_mut(last.len());
        for ((cell, complement), last) in cells.iter_mut().zip(rest).zip(last) {
            (*cell, *complement) = (*last, *last);
            complement.0.iter_mut().for_each(|word| *word = !*word);
        }
        for (slot, &[a, b]) in (2 * last.len()..slots.len()).zip(&self.conjunctions) {
            slots[slot] = slots[a as usize].and(&slots[b as usize]);
        }
        for (image, &slot) in self.matches.iter().enumerate() {
            if slots[slot as usize].0.iter().fold(0, |any, word| any | word) != 0 {
                hits.push((image, slots[slot as usize]));
            }
        }
    }
}

/// The slot that says whether the cells from `first` on are as they should be. `None` if they may be anything.
fn conjunction(wants: &[Want], first: u32, complements: u32, and: &mut dyn FnMut([u32; 2]) -> u32) -> Option<u32> {
    match wants {
        [] | [Want::Any] => None,
        [Want::Live] => Some(first),
        [Want::Dead] => Some(complements + first),
        _ => {
            let (low, high) = wants.split_at(wants.len() / 2);
            let halves = [(low, first), (high, first + low.len() as u32)];
            halves
                .map(|(wants, first)| conjunction(wants, first, complements, and))
                .into_iter()
                .flatten()
                .reduce(|a, b| and([a, b]))
        }
    }
}
