//! An order in which to choose cells, compiled to table look-ups.
//!
//! The frontier is the chosen cells whose blocks have cells still to choose. A key has a bit for each, the newest
//! lowest. A step looks up a gain for each block around its cell, by the bits of the key that the block sees.

use rustc_hash::FxHashMap;

use super::factors::{BlockChoice, GainTables};
use crate::backward::count::frontier_width;
use crate::backward::problem::{Problem, Site, in_order};
use crate::{Budget, Result};

pub(super) type BeamKey = u128;

/// About what a step takes, apart from its tables.
pub(super) const BYTES_PER_STEP: usize = 1024;

/// Neighbouring bits of one 32-bit word of a key, which are rotated into a table's index.
#[derive(Clone, Copy)]
pub(super) struct KeyField {
    pub(super) word: u8,
    pub(super) rotation: u8,
    /// In the index.
    pub(super) mask: u16,
}

pub(super) struct Lookup {
    /// The entry when the frontier's cells are all dead.
    pub(super) start: u32,
    /// How many of the step's fields are this look-up's.
    pub(super) fields: u8,
}

pub(super) struct Placement {
    pub(super) site: Site,
    pub(super) lookups: Vec<Lookup>,
    pub(super) fields: Vec<KeyField>,
    /// The bits that leave the key once the cell has joined it, highest first.
    pub(super) leaving: Vec<u8>,
}

/// Cells to choose, and how long each stays on the frontier.
pub(super) struct CellOrder {
    pub(super) sites: Vec<Site>,
    /// For each step, the last that needs its cell.
    needed_until: Vec<u32>,
    /// Those that hold any of the cells.
    pub(super) blocks: Vec<OrderedBlock>,
}

pub(super) struct OrderedBlock {
    centre: Site,
    cells: [Option<Site>; 9],
    /// The step that chooses each cell.
    steps: [Option<usize>; 9],
}

/// What a step reads of one block: the start of its table, and each earlier step with its bit of the index.
type Sight = (usize, Vec<(usize, u32)>);

impl CellOrder {
    pub(super) fn new(problem: &Problem, sites: Vec<Site>) -> CellOrder {
        let step_of: FxHashMap<Site, usize> = sites.iter().copied().zip(0..).collect();
        // On every grid, the blocks that hold a cell are centred on the cells of its own block.
        let centres = in_order(sites.iter().flat_map(|&site| problem.block(site)).flatten());
        let mut needed_until: Vec<u32> = (0..sites.len() as u32).collect();
        let blocks = centres.into_iter().map(|centre| {
            let cells = problem.block(centre);
            let steps = cells.map(|cell| step_of.get(&cell?).copied());
            let last = steps.into_iter().flatten().max().unwrap_or(0);
            steps.into_iter().flatten().for_each(|step| needed_until[step] = needed_until[step].max(last as u32));
            OrderedBlock { centre, cells, steps }
        });
        CellOrder { blocks: blocks.collect(), sites, needed_until }
    }

    /// How many cells this order starts with that the other does too.
    pub(super) fn common_prefix(&self, other: &CellOrder) -> usize {
        self.sites.iter().zip(&other.sites).take_while(|(mine, theirs)| mine == theirs).count()
    }

    /// The most cells on the frontier at once.
    pub(super) fn width(&self) -> u32 {
        frontier_width(&self.needed_until)
    }

    pub(super) fn fits_key(&self) -> bool {
        self.width() <= BeamKey::BITS
    }

    /// The order must fit a key. Cells outside it may be `pinned`; of the rest, the guides' beliefs stand in.
    pub(super) fn plan(
        &self,
        tables: &mut GainTables,
        pinned: impl Fn(Site) -> Option<bool>,
        budget: &Budget,
    ) -> Result<Vec<Placement>> {
        let graph = tables.guides[0].graph();
        let mut readings: Vec<Vec<Sight>> = vec![Vec::new(); self.sites.len()];
        for OrderedBlock { centre, cells, steps } in &self.blocks {
            budget.check()?;
            let (mut old, mut live, mut open) = (0u16, 0u16, 0u16);
            for (bit, cell) in cells.iter().enumerate() {
                let Some(cell) = cell.filter(|&cell| graph.known(cell).is_none()) else { continue };
                match pinned(cell).filter(|_| steps[bit].is_none()) {
                    Some(state) => (old, live) = (old | 1 << bit, live | u16::from(state) << bit),
                    None => open |= 1 << bit,
                }
            }
            let mut turns: Vec<usize> = steps.iter().flatten().copied().collect();
            turns.sort_unstable();
            turns.dedup();
            let choices = turns.iter().map(|&turn| {
                let new: u16 = (0..9).filter(|&bit| steps[bit] == Some(turn)).map(|bit| 1 << bit).sum();
                (old, open) = (old | new, open & !new);
                BlockChoice { old: old & !new, new, is_last: open == 0 }
            });
            let choices: Vec<BlockChoice> = choices.collect();
            let mut start = tables.of(*centre, choices.clone());
            for (turn, choice) in turns.into_iter().zip(choices) {
                let packed = (0..9).filter(|bit| choice.old >> bit & 1 == 1).zip(0..);
                let constant: usize = packed.clone().map(|(bit, place)| usize::from(live >> bit & 1) << place).sum();
                readings[turn]
                    .push((start + constant, packed.filter_map(|(bit, place)| Some((steps[bit]?, place))).collect()));
                start += 1 << choice.old.count_ones();
            }
        }

        let (mut frontier, mut bit_of) = (Vec::new(), vec![0; self.sites.len()]);
        let steps = readings.into_iter().enumerate().map(|(now, readings)| {
            let mut step =
                Placement { site: self.sites[now], lookups: Vec::new(), fields: Vec::new(), leaving: Vec::new() };
            for (start, cells) in readings {
                let first = step.fields.len();
                for (earlier, place) in cells {
                    let (word, rotation) = (bit_of[earlier] / 32, (bit_of[earlier] + 32 - place as u8) % 32);
                    match step.fields[first..].iter_mut().find(|field| (field.word, field.rotation) == (word, rotation))
                    {
                        Some(field) => field.mask |= 1 << place,
                        None => step.fields.push(KeyField { word, rotation, mask: 1 << place }),
                    }
                }
                step.lookups.push(Lookup { start: start as u32, fields: (step.fields.len() - first) as u8 });
            }
            frontier.push(now);
            let mut bit = frontier.len();
            frontier.retain(|&held| {
                bit -= 1;
                step.leaving.extend((self.needed_until[held] as usize == now).then_some(bit as u8));
                self.needed_until[held] as usize > now
            });
            frontier.iter().rev().zip(0..).for_each(|(&held, bit)| bit_of[held] = bit);
            step
        });
        Ok(steps.collect())
    }
}
