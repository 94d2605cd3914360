//! Which states of a new cell each state of the frontier allows.
//!
//! A block and its child are tested whenever one of those cells is chosen, not only after the last: they fail as soon
//! as no choice of the others can save them. That keeps hopeless states off the frontier.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::states::StateKey;
use crate::backward::problem::Fates;

/// A block's cells and then its child, their states, and how many such fit side by side in 128 bits.
const CELLS: usize = 10;
const STATES: usize = 1 << CELLS;
const BLOCKS_AT_ONCE: usize = 128 / CELLS;

/// Allows a cell to be dead (bit 0) and live (bit 1).
pub(super) const EITHER: u8 = 3;

/// Where a cell of a block gets its state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It is given or wanted, or follows from cells that are given or not free.
    Fixed(bool),
    /// It is this bit of the key.
    Key(u32),
    /// It is the new cell.
    New,
    /// It is still to be chosen.
    Later,
}

/// For each state of a block's known cells, the allowed states of the new cell.
type Choices = Rc<[u8; STATES]>;

pub(super) struct Filter<'a> {
    fates: &'a Fates,
    /// By which cells are new, later, always live and always dead; `None` if anything goes.
    table: FxHashMap<[usize; 4], Option<Choices>>,
}

impl<'a> Filter<'a> {
    pub(super) fn new(fates: &'a Fates) -> Self {
        Self { fates, table: FxHashMap::default() }
    }

    /// Sets a choice for each key: the states of the new cell, among `allowed`, that no block rules out.
    pub(super) fn choose(&mut self, blocks: &[[Origin; CELLS]], allowed: u8, keys: &[StateKey], choices: &mut Vec<u8>) {
        choices.clear();
        choices.resize(keys.len(), allowed);
        let tests: Vec<_> = blocks.iter().filter_map(|block| Some((block, self.table(block)?))).collect();
        for tests in tests.chunks(BLOCKS_AT_ONCE) {
            // For each bit of the key, the places where it occurs in the blocks.
            let mut places = [0u128; StateKey::BITS as usize];
            for (place, source) in tests.iter().flat_map(|(block, _)| block.iter()).enumerate() {
                if let Origin::Key(bit) = source {
                    places[*bit as usize] |= 1 << place;
                }
            }
            let used = places.chunks(8).enumerate().filter(|(_, places)| places.iter().any(|&places| places != 0));
            let spreads: Vec<_> = used.map(|(byte, places)| (byte, spread(places))).collect();
            for (key, choice) in keys.iter().zip(choices.iter_mut()) {
                let bytes = key.to_le_bytes();
                let mut cells =
                    spreads.iter().fold(0, |cells, (byte, spread)| cells | spread[usize::from(bytes[*byte])]);
                for (_, table) in tests {
                    *choice &= table[cells as usize % STATES];
                    cells >>= CELLS;
                }
            }
        }
    }

    fn table(&mut self, block: &[Origin; CELLS]) -> Option<Choices> {
        let cells = |kind| block.iter().rfold(0, |bits, &source| 2 * bits + usize::from(source == kind));
        let [new, later, live, dead] =
            [Origin::New, Origin::Later, Origin::Fixed(true), Origin::Fixed(false)].map(cells);
        let keyed = (STATES - 1) & !(new | later | live | dead);
        let tabulate = || {
            let mut possible = [false; STATES];
            (0..512)
                .map(|block| block | usize::from(self.fates[block]) << 9)
                .for_each(|cells| possible[cells & !later] = true);
            let entry = |cells: usize| {
                let known = cells & !(new | later) | live;
                u8::from(possible[known]) | u8::from(possible[known | new]) << 1
            };
            let table: [u8; STATES] = std::array::from_fn(entry);
            (0..STATES).any(|cells| cells & !keyed == 0 && table[cells] != EITHER).then(|| Rc::new(table))
        };
        self.table.entry([new, later, live, dead]).or_insert_with(tabulate).clone()
    }
}

/// For each value of a byte, the union of `places` over its set bits.
fn spread(places: &[u128]) -> [u128; 256] {
    let mut spread = [0; 256];
    for byte in 1..256usize {
        spread[byte] = spread[byte & (byte - 1)] | places[byte.trailing_zeros() as usize];
    }
    spread
}
