//! One row of the transfer matrix, compiled to a list of additions.
//!
//! The ways to reach (middle, below) are the sum of the ways to reach (above, middle) over a set of
//! rows above. The rule is local, so for one middle row these sets have many parts in common. Each
//! set is halved again and again, and a part that recurs is added up once. On an empty row of 8
//! cells that takes 6 additions a pair, where the plain matrix has 38 entries a pair.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::prune::{Pairs, ROWS_PER_TASK, Transfer};
use super::relation::{CHUNK, Relation, members};

/// A place in a block's scratch space. Slot 0 holds zero, the inputs follow, and then the sums. A sum takes the slot
/// of one that is no longer needed, which keeps more of them in the cache.
pub(super) type Slot = u16;

/// Four slots in a word. The sweep is limited by its loads, and this way they take one.
#[derive(Clone, Copy)]
pub(super) struct Operands(u64);

impl Operands {
    fn new(slots: [Slot; 4]) -> Self {
        Self(slots.iter().rfold(0, |word, &slot| word << Slot::BITS | u64::from(slot)))
    }

    #[inline(always)]
    pub(super) fn slots(self) -> [usize; 4] {
        let slot = |number: u32| usize::from((self.0 >> (number * Slot::BITS)) as Slot);
        [slot(0), slot(1), slot(2), slot(3)]
    }
}

/// A result is added up at once from this many parts of its set. Larger parts recur too seldom to be worth storing.
const PARTS: usize = 4;

/// Zero, an input or a sum, before it has a slot.
type Value = u32;

/// The sums for one middle row.
pub(super) struct SumBlock {
    /// Where the previous row left each input.
    pub(super) inputs: Vec<u32>,
    /// The degree of each input's row above.
    pub(super) degrees: Vec<u32>,
    /// The two terms of each sum, a spare slot, and its own.
    pub(super) sums: Vec<Operands>,
    /// The terms of the result for each pair that starts with the middle row, in the order of [`Places`].
    pub(super) outputs: Vec<Operands>,
    pub(super) slots: usize,
}

/// Numbers a set of pairs without gaps, by upper row and then by lower row.
pub(super) struct Places {
    /// How far apart consecutive upper rows, and lower ones, are in the table.
    strides: [usize; 2],
    places: Vec<u32>,
    pub(super) len: usize,
    /// The pairs with each upper row.
    pub(super) with_upper: Vec<usize>,
}

impl Places {
    /// For look-ups in which the lower row changes most often.
    pub(super) fn by_upper(pairs: &Pairs, width: usize) -> Self {
        Self::new(pairs, width, [1 << width, 1])
    }

    pub(super) fn by_lower(pairs: &Pairs, width: usize) -> Self {
        Self::new(pairs, width, [1, 1 << width])
    }

    fn new(pairs: &Pairs, width: usize, strides: [usize; 2]) -> Self {
        let (mut places, mut len) = (vec![u32::MAX; 1 << (2 * width)], 0);
        let mut with_upper = vec![0; 1 << width];
        pairs.exchanged().iter().for_each(|(lower, upper)| {
            places[upper * strides[0] + lower * strides[1]] = len as u32;
            len += 1;
            with_upper[upper] += 1;
        });
        Self { strides, places, len, with_upper }
    }

    #[inline]
    pub(super) fn get(&self, upper: usize, lower: usize) -> Option<usize> {
        let place = self.places[upper * self.strides[0] + lower * self.strides[1]];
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
        let (places, lowers) = (Places::by_lower(&link.before, upward.width), link.after.exchanged());
        let middles = (0..1 << upward.width).into_par_iter().with_min_len(ROWS_PER_TASK);
        let blocks: Option<Vec<_>> = middles
            .map(|middle| compile_block(link, upward, &places, middle, lowers.uppers(middle), &degree))
            .collect();
        let mut blocks = blocks?;
        blocks.retain(|block| !block.outputs.is_empty());
        Some(Self { blocks, outputs: link.after.len() as usize, growth: degree((1 << upward.width) - 1) })
    }

    pub(super) fn bytes(&self) -> u64 {
        let block = |b: &SumBlock| size_of::<SumBlock>() + 8 * (b.inputs.len() + b.sums.len() + b.outputs.len());
        self.blocks.iter().map(block).sum::<usize>() as u64
    }
}

fn compile_block(
    link: &Transfer,
    upward: &Relation,
    places: &Places,
    middle: usize,
    belows: &[u64],
    degree: &dyn Fn(usize) -> usize,
) -> Option<SumBlock> {
    let rows = 1 << upward.width;
    let aboves: Vec<_> = members(link.before.uppers(middle)).collect();
    // Word by word, the set of rows above for each row below. Each part has a word or more.
    let (span, belows, fitting) =
        ((rows / PARTS).clamp(1, 64), Vec::from_iter(members(belows)), upward.giving(link.wanted));
    let word = |first: usize| {
        let fits = fitting.chunk(first / 64 / CHUNK, middle, link.before.uppers(middle));
        belows.iter().map(|&below| fits(below)[first / 64 % CHUNK] >> (first % 64) & u64::MAX >> (64 - span)).collect()
    };
    let sets: Vec<Vec<u64>> = (0..rows).step_by(span).map(word).collect();
    let mut builder = SumBuilder { span, input_values: vec![0; rows], inputs: aboves.len(), sums: Vec::new() };
    aboves.iter().zip(1..).for_each(|(&above, value)| builder.input_values[above] = value);
    let (mut outputs, words) = (vec![[0; PARTS]; belows.len()], sets.len().div_ceil(PARTS));
    for (part, sets) in sets.chunks(words).enumerate() {
        outputs.iter_mut().zip(builder.sum_words(sets, part * words * span)).for_each(|(terms, sum)| terms[part] = sum);
    }

    // Going backwards, a sum needs a slot from its last use until it is made.
    let mut slots: Vec<usize> = (0..=builder.inputs).chain(builder.sums.iter().map(|_| usize::MAX)).collect();
    let (mut free, mut used) = (Vec::new(), 1 + builder.inputs);
    let mut slot = |value: Value, free: &mut Vec<usize>| {
        let slot = &mut slots[value as usize];
        if *slot == usize::MAX {
            *slot = free.pop().unwrap_or(used);
            used = used.max(*slot + 1);
        }
        *slot as Slot
    };
    let outputs = outputs.into_iter().map(|terms| Operands::new(terms.map(|term| slot(term, &mut free)))).collect();
    let mut sums = vec![Operands(0); builder.sums.len()];
    for (number, &[a, b]) in builder.sums.iter().enumerate().rev() {
        let own = slot((1 + builder.inputs + number) as Value, &mut free);
        free.push(own.into());
        sums[number] = Operands::new([slot(a, &mut free), slot(b, &mut free), 0, own]);
    }
    Slot::try_from(used).ok()?;
    Some(SumBlock {
        inputs: aboves.iter().filter_map(|&above| places.get(above, middle)).map(|place| place as u32).collect(),
        degrees: aboves.iter().map(|&above| degree(above) as u32).collect(),
        sums,
        outputs,
        slots: used,
    })
}

/// Emits the sums of one half of the rows before those of the other, which keeps operands in cache.
struct SumBuilder {
    /// The rows in each word of a set.
    span: usize,
    input_values: Vec<Value>,
    inputs: usize,
    sums: Vec<[Value; 2]>,
}

impl SumBuilder {
    /// The sum of each set, where `sets` holds the sets' words from row `first` on.
    fn sum_words(&mut self, sets: &[Vec<u64>], first: usize) -> Vec<Value> {
        if let [words] = sets {
            return self.sum_bits(words, first, self.span);
        }
        let (low, high) = sets.split_at(sets.len() / 2);
        let (low, high) = (self.sum_words(low, first), self.sum_words(high, first + self.span * low.len()));
        let mut made = FxHashMap::with_capacity_and_hasher(low.len(), Default::default());
        low.into_iter().zip(high).map(|(a, b)| *made.entry((a, b)).or_insert_with(|| self.add(a, b))).collect()
    }

    /// Likewise for sets of the `span` rows from `first` on.
    fn sum_bits(&mut self, sets: &[u64], first: usize, span: usize) -> Vec<Value> {
        if span == 1 || sets.iter().all(|&set| set == 0) {
            return sets.iter().map(|&set| if set == 0 { 0 } else { self.input_values[first] }).collect();
        }
        let mut numbers = FxHashMap::with_capacity_and_hasher(sets.len(), Default::default());
        let (half, mut low, mut high) = (span / 2, Vec::with_capacity(sets.len()), Vec::with_capacity(sets.len()));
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

    fn add(&mut self, a: Value, b: Value) -> Value {
        if a == 0 || b == 0 {
            return a | b;
        }
        self.sums.push([a, b]);
        (self.inputs + self.sums.len()) as Value
    }
}
