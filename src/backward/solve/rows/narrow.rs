//! The candidates for a row of a narrow strip, with sets of rows as bits and a lookahead through all generations.
//!
//! Each row in the sequence has a parent: the same row a generation back. The two rows below the parent are still
//! unknown, but few pairs of them are possible. A pair gives the row below the child, and limits the one below that. So
//! the possible pairs are handed on from generation to generation, and a row that leaves none is never tried.

use std::array::from_fn;

use super::Lookahead;
use super::strip::{MARGIN, Strip};
use crate::pattern::set_bits;
use crate::{Budget, Result};

/// With more bits in a row, the tables would take gigabytes.
pub(super) const MOST_BITS: usize = 10;

/// A set of rows, in `N` words.
#[derive(Clone, Copy)]
struct Set<const N: usize>([u64; N]);

impl<const N: usize> Set<N> {
    const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    fn insert(&mut self, row: u32) {
        self.0[row as usize / 64 % N] |= 1 << (row % 64);
    }

    #[inline(always)]
    fn contains(&self, row: u32) -> bool {
        self.0[row as usize / 64 % N] >> (row % 64) & 1 != 0
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0 = from_fn(|word| self.0[word] | other.0[word]);
    }

    /// Most words are empty, and which is unpredictable, so they are skipped without a branch for each.
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(u32)) {
        for word in set_bits((0..N).map(|word| u64::from(self.0[word] != 0) << word).sum()) {
            for bit in set_bits(self.0[word as usize % N]) {
                visit(64 * word + bit);
            }
        }
    }
}

/// What the left or the right half of a child says of the rows that give it.
struct Half<const N: usize> {
    /// The bits of a row that the half depends on: the first, and how many.
    inputs: (usize, usize),
    /// The half's own bits.
    outputs: (usize, usize),
    /// For two rows and a child, the rows that could be below them.
    below: Vec<Set<N>>,
    /// For two rows, and the two cells of the row below them that both halves see: a bit for each child.
    children: Vec<[u64; 4]>,
}

#[inline(always)]
fn part(row: u32, (first, count): (usize, usize)) -> usize {
    row as usize >> first & ((1 << count) - 1)
}

impl<const N: usize> Half<N> {
    fn new(strip: &Strip, outputs: (usize, usize)) -> Self {
        let (inputs, is_left) = ((outputs.0.saturating_sub(1), outputs.1 + 1), outputs.0 == 0);
        let own = MARGIN + outputs.0..MARGIN + outputs.0 + outputs.1;
        let beyond = if is_left { own.start - 1 } else { own.end };
        let is_outside = strip.checked.contains(&beyond) && strip.columns[beyond].is_none();
        let spread: Vec<u64> = (0..1 << inputs.1).map(|part| strip.spread(part << inputs.0)).collect();
        let mut having = vec![Set::EMPTY; spread.len()];
        (0..1 << strip.bits).for_each(|row| having[part(row, inputs)].insert(row));
        let (mut below, mut children) =
            (vec![Set::EMPTY; 1 << (2 * inputs.1 + outputs.1)], vec![[0; 4]; 1 << (2 * inputs.1)]);
        for (pair, children) in children.iter_mut().enumerate() {
            for (third, rows) in having.iter().enumerate() {
                let three = [spread[pair >> inputs.1], spread[pair % spread.len()], spread[third]];
                let fate = |x: usize| {
                    strip.fates[three.iter().rfold(0, |block, row| 8 * block + (row >> (x - 1) & 7)) as usize]
                };
                if !(is_outside && fate(beyond)) {
                    let child = own.clone().rfold(0, |child, x| 2 * child + usize::from(fate(x)));
                    below[pair << outputs.1 | child].add(rows);
                    children[third << inputs.0 >> (strip.bits / 2 - 1) & 3] |= 1 << child;
                }
            }
        }
        Self { inputs, outputs, below, children }
    }

    #[inline(always)]
    fn pair(&self, top: u32, middle: u32) -> usize {
        part(top, self.inputs) << self.inputs.1 | part(middle, self.inputs)
    }
}

pub(super) struct Tables<const N: usize> {
    halves: [Half<N>; 2],
    /// For two rows, all the children that the second can have; then, if the ship glides, their mirror images.
    children: [Vec<Set<N>>; 2],
    all: Set<N>,
}

impl<const N: usize> Tables<N> {
    pub fn bytes(strip: &Strip) -> u64 {
        let copies = 1 + u64::from(strip.slots.iter().any(|slot| slot.turns));
        ((copies << (2 * strip.bits)) + (8 << (3 * strip.bits.div_ceil(2)))) * size_of::<Set<N>>() as u64
    }

    pub fn new(strip: &Strip, budget: &Budget) -> Result<Self> {
        let (bits, split) = (strip.bits, strip.bits / 2);
        let halves = [(0, split), (split, bits - split)].map(|outputs| Half::new(strip, outputs));
        let (mut children, mut all) = ([Vec::with_capacity(1 << (2 * bits)), Vec::new()], Set::EMPTY);
        for top in 0..1 << bits {
            budget.check()?;
            all.insert(top);
            for middle in 0..1 << bits {
                let ([left, right], mut set) =
                    (halves.each_ref().map(|half| half.children[half.pair(top, middle)]), Set::EMPTY);
                for (left, right) in left.into_iter().zip(right) {
                    set_bits(right)
                        .for_each(|right| set.0[(right as usize) << split >> 6] |= left << ((right << split) % 64));
                }
                children[0].push(set);
                if strip.slots.iter().any(|slot| slot.turns) {
                    let mut mirrored = Set::EMPTY;
                    set.for_each(|row| mirrored.insert(strip.mirrored(row, true)));
                    children[1].push(mirrored);
                }
            }
        }
        Ok(Self { halves, children, all })
    }

    /// The rows that give `child` when they are below the other two.
    #[inline(always)]
    fn below(&self, [top, middle, child]: [u32; 3]) -> Set<N> {
        let set = |half: &'_ Half<N>| half.below[half.pair(top, middle) << half.outputs.1 | part(child, half.outputs)];
        set(&self.halves[0]).and(&set(&self.halves[1]))
    }
}

/// A candidate for a row, a row that could then be below its parent, and the rows that could be below that.
#[derive(Clone, Copy)]
struct Continuation<const N: usize> {
    row: u32,
    first: u32,
    seconds: Set<N>,
}

pub(super) struct Narrow<'a, const N: usize> {
    strip: &'a Strip,
    tables: &'a Tables<N>,
    /// For each index, in the order of their rows. They are worked out as soon as the parent is chosen.
    continuations: Vec<Vec<Continuation<N>>>,
    /// For each index, the rows that earlier continuations have left possible there.
    possible: Vec<Set<N>>,
    /// Scratch space, with a set for each row. It is empty between calls.
    seconds: Vec<Set<N>>,
}

impl<'a, const N: usize> Narrow<'a, N> {
    pub fn new(strip: &'a Strip, tables: &'a Tables<N>) -> Self {
        Self {
            strip,
            tables,
            continuations: Vec::new(),
            possible: Vec::new(),
            seconds: vec![Set::EMPTY; 1 << strip.bits],
        }
    }

    fn make_room(&mut self, rows: usize) {
        if self.continuations.len() < rows + self.strip.period {
            self.continuations.resize(2 * rows, Vec::new());
            self.possible.resize(2 * rows, Set::EMPTY);
        }
    }
}

impl<const N: usize> Lookahead for Narrow<'_, N> {
    fn start(&mut self, rows: &[u32]) -> bool {
        let (strip, all, start) = (self.strip, self.tables.all, rows.len() - self.strip.period);
        self.make_room(rows.len());
        self.possible[start..rows.len() + strip.period].fill(all);
        (start..rows.len()).all(|index| {
            let (row, parent) = (rows[index], index - strip.slot(index).previous as usize);
            if parent < start {
                let (child, continuations) =
                    (strip.mirrored(row, strip.slot(parent).turns), &mut self.continuations[index]);
                continuations.clear();
                let firsts = self.tables.below([rows[parent - strip.period], rows[parent], child]);
                firsts.for_each(|first| continuations.push(Continuation { row, first, seconds: all }));
            }
            self.note(rows, index)
        })
    }

    fn note(&mut self, rows: &[u32], index: usize) -> bool {
        self.make_room(rows.len());
        let (strip, tables) = (self.strip, self.tables);
        let (slot, row) = (strip.slot(index), rows[index]);
        let (parent, child) = (index - slot.previous as usize, index + slot.next as usize);
        let (earlier, later) = self.continuations.split_at_mut(child);
        let (own, continuations) = (&earlier[index], &mut later[0]);
        let own = &own[own.iter().take_while(|each| each.row < row).count()..];
        let own = &own[..own.iter().take_while(|each| each.row == row).count()];
        let possible = &mut self.possible[parent + strip.period];
        *possible = Set::EMPTY;
        own.iter().for_each(|each| possible.insert(each.first));

        let mut candidates = Set::EMPTY;
        match rows.get(child) {
            Some(&known) => candidates.insert(known),
            // For a quick ship, what constrains the child from above is not all chosen yet.
            None if (slot.next + strip.slot(child).next) as usize > strip.period => candidates = tables.all,
            None => candidates = tables.below(strip.above(rows, child)).and(&self.possible[child]),
        }
        let (turned, parent) = (strip.slot(parent).turns, rows[parent]);
        let children =
            |top: u32, middle: u32| &tables.children[usize::from(turned)][(top << strip.bits | middle) as usize];
        continuations.clear();
        candidates.for_each(|candidate| {
            let wanted = tables.below([rows[index - strip.period], row, strip.mirrored(candidate, slot.turns)]);
            let mut firsts = Set::<N>::EMPTY;
            for each in own {
                wanted.and(children(parent, each.first)).for_each(|first| {
                    let giving = tables.below([parent, each.first, strip.mirrored(first, turned)]);
                    giving.and(&each.seconds).for_each(|second| {
                        firsts.insert(first);
                        self.seconds[first as usize].add(children(each.first, second));
                    });
                });
            }
            firsts.for_each(|first| {
                let seconds = std::mem::replace(&mut self.seconds[first as usize], Set::EMPTY);
                continuations.push(Continuation { row: candidate, first, seconds });
            });
        });
        !continuations.is_empty()
    }

    fn candidates(&self, rows: &[u32], candidates: &mut Vec<u32>) {
        let allowed = self.tables.below(self.strip.above(rows, rows.len()));
        let rows = self.continuations[rows.len()].chunk_by(|a, b| a.row == b.row).map(|alike| alike[0].row);
        candidates.extend(rows.filter(|&row| allowed.contains(row)));
    }
}
