//! One row of the transfer matrix, compiled to a list of additions.
//!
//! The ways to reach (middle, below) are the sum of the ways to reach (above, middle) over a set of
//! rows above. The rule is local, so for one middle row these sets have many parts in common. Each
//! set is halved again and again, and a part that recurs is added up once. On an empty row of 8
//! cells that takes 6 additions a pair, where the plain matrix has 38 entries a pair.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::prune::{Pairs, ROWS_PER_TASK, Transfer, for_each_below};
use super::relation::{Relation, members};

/// A place in a block's scratch space. Slot 0 holds zero, the inputs follow, and then the sums.
pub(super) type Slot = u16;

/// The sums for one middle row.
pub(super) struct SumBlock {
    /// Where the previous row left each input.
    pub(super) inputs: Vec<u32>,
    /// The degree of each input's row above.
    pub(super) degrees: Vec<u32>,
    pub(super) sums: Vec<[Slot; 2]>,
    /// The result for each pair that starts with the middle row, in the order of [`Places`].
    pub(super) outputs: Vec<Slot>,
}

impl SumBlock {
    pub(super) fn slots(&self) -> usize {
        1 + self.inputs.len() + self.sums.len()
    }
}

/// Numbers a set of pairs without gaps, by upper row and then by lower row.
pub(super) struct Places {
    width: usize,
    places: Vec<u32>,
    pub(super) len: usize,
}

impl Places {
    pub(super) fn new(pairs: &Pairs, width: usize) -> Self {
        let (mut places, mut firsts, mut len) = (vec![u32::MAX; 1 << (2 * width)], vec![0; 1 << width], 0);
        pairs.iter().for_each(|(upper, _)| firsts[upper] += 1);
        for first in &mut firsts {
            (*first, len) = (len as u32, len + *first as usize);
        }
        for (upper, lower) in pairs.iter() {
            places[lower << width | upper] = firsts[upper];
            firsts[upper] += 1;
        }
        Self { width, places, len }
    }

    #[inline]
    pub(super) fn get(&self, upper: usize, lower: usize) -> Option<usize> {
        let place = self.places[lower << self.width | upper];
        (place != u32::MAX).then_some(place as usize)
    }
}

pub(super) struct RowCircuit {
    pub(super) blocks: Vec<SumBlock>,
    pub(super) outputs: usize,
    /// The most that a row above adds to the degree.
    pub(super) growth: usize,
}

impl RowCircuit {
    /// `None` if a block needs more slots than can be numbered. `degree` is that of a row above.
    pub(super) fn compile(link: &Transfer, upward: &Relation, degree: impl Fn(usize) -> usize + Sync) -> Option<Self> {
        let places = Places::new(&link.before, upward.width);
        let middles = (0..1 << upward.width).into_par_iter().with_min_len(ROWS_PER_TASK);
        let blocks: Option<Vec<_>> =
            middles.map(|middle| compile_block(link, upward, &places, middle, &degree)).collect();
        let mut blocks = blocks?;
        blocks.retain(|block| !block.outputs.is_empty());
        Some(Self { blocks, outputs: link.after.len() as usize, growth: degree((1 << upward.width) - 1) })
    }

    pub(super) fn bytes(&self) -> u64 {
        let block = |b: &SumBlock| size_of::<SumBlock>() + 8 * b.inputs.len() + 4 * b.sums.len() + 2 * b.outputs.len();
        self.blocks.iter().map(block).sum::<usize>() as u64
    }
}

fn compile_block(
    link: &Transfer,
    upward: &Relation,
    places: &Places,
    middle: usize,
    degree: &dyn Fn(usize) -> usize,
) -> Option<SumBlock> {
    let rows = 1 << upward.width;
    let aboves: Vec<_> = members(link.before.uppers(middle)).collect();
    let belows: Vec<_> = (0..rows).filter(|&below| link.after.contains(middle, below)).collect();
    // Word by word, the set of rows above for each row below.
    let mut sets = vec![vec![0; belows.len()]; upward.words];
    for_each_below(link, upward, middle, |below, fitting| {
        let output = belows.partition_point(|&row| row < below);
        sets.iter_mut().zip(fitting).for_each(|(words, &word)| words[output] = word);
    });
    let mut builder = SumBuilder { input_slots: vec![0; rows], inputs: aboves.len(), sums: Vec::new() };
    aboves.iter().zip(1..).for_each(|(&above, slot)| builder.input_slots[above] = slot);
    let outputs = builder.sum_words(&sets, 0);
    Slot::try_from(builder.inputs + builder.sums.len()).ok()?;
    builder.sums.shrink_to_fit();
    Some(SumBlock {
        inputs: aboves.iter().filter_map(|&above| places.get(above, middle)).map(|place| place as u32).collect(),
        degrees: aboves.iter().map(|&above| degree(above) as u32).collect(),
        sums: builder.sums,
        outputs,
    })
}

/// Emits the sums of one half of the rows before those of the other, which keeps operands in cache.
struct SumBuilder {
    input_slots: Vec<Slot>,
    inputs: usize,
    sums: Vec<[Slot; 2]>,
}

impl SumBuilder {
    /// The slot of each set's sum, where `sets` holds the sets' words from row `first` on.
    fn sum_words(&mut self, sets: &[Vec<u64>], first: usize) -> Vec<Slot> {
        if let [words] = sets {
            return self.sum_bits(words, first, 64);
        }
        let (low, high) = sets.split_at(sets.len() / 2);
        let (low, high) = (self.sum_words(low, first), self.sum_words(high, first + 32 * sets.len()));
        let mut made = FxHashMap::default();
        low.into_iter().zip(high).map(|(a, b)| *made.entry((a, b)).or_insert_with(|| self.add(a, b))).collect()
    }

    /// Likewise for sets of the `span` rows from `first` on.
    fn sum_bits(&mut self, sets: &[u64], first: usize, span: usize) -> Vec<Slot> {
        if span == 1 || sets.iter().all(|&set| set == 0) {
            return sets.iter().map(|&set| if set == 0 { 0 } else { self.input_slots[first] }).collect();
        }
        let mut numbers = FxHashMap::with_capacity_and_hasher(sets.len(), Default::default());
        let (half, mut low, mut high) = (span / 2, Vec::new(), Vec::new());
        let number = |&set: &u64| {
            *numbers.entry(set).or_insert_with(|| {
                low.push(set & ((1 << half) - 1));
                high.push(set >> half);
                low.len() - 1
            })
        };
        let numbered: Vec<_> = sets.iter().map(number).collect();
        let (low, high) = (self.sum_bits(&low, first, half), self.sum_bits(&high, first + half, half));
        let slots: Vec<_> = low.into_iter().zip(high).map(|(a, b)| self.add(a, b)).collect();
        numbered.into_iter().map(|number| slots[number]).collect()
    }

    fn add(&mut self, a: Slot, b: Slot) -> Slot {
        if a == 0 || b == 0 {
            return a | b;
        }
        self.sums.push([a, b]);
        (self.inputs + self.sums.len()) as Slot
    }
}
