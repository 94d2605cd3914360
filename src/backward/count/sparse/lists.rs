//! The pairs of rows that are reached: for each lower row, a list of upper rows with their ways.
//!
//! If the board is the same left to right, a pair and its mirror image have equal ways. Then only the lower rows that
//! come no later than their own images have lists.

use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use rayon::prelude::*;

use super::kernel::{ListKernel, Reached};
use super::lookahead::RuleTables;
use crate::backward::count::residues::read_number;
use crate::backward::count::strip::{TargetRows, mirrored};
use crate::{Budget, Error, Limit, Result};

/// A list that is full grows by this share of its length, which wastes less than doubling.
const GROWTH: usize = 4;

pub(super) struct Lists {
    width: usize,
    is_mirrored: bool,
    lists: Vec<Vec<Reached>>,
}

impl Lists {
    /// One way to reach two dead rows.
    pub(super) fn new(width: usize, is_mirrored: bool) -> Self {
        let mut lists = vec![Vec::new(); 1 << width];
        lists[0].push(Reached { row: 0, ways: 1 });
        Self { width, is_mirrored, lists }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.lists.iter().map(|list| size_of_val(list) + size_of::<Reached>() * list.capacity()).sum::<usize>() as u64
    }

    /// The pairs one row on, through row `y`. `held` is the memory in use, these lists included.
    pub(super) fn advance(
        &self,
        rules: (&TargetRows, &RuleTables),
        y: usize,
        held: u64,
        budget: &Budget,
    ) -> Result<Lists> {
        let lists: Vec<Mutex<Vec<Reached>>> = self.lists.iter().map(|_| Mutex::default()).collect();
        let held = AtomicU64::new(held + size_of_val(&lists[..]) as u64);
        let add = |lower: usize, upper: usize, ways: u64| {
            let mut list = lists[lower].lock().expect("nothing panics while holding a list");
            if list.len() == list.capacity() {
                let more = list.len() / GROWTH + 4;
                list.reserve_exact(more);
                held.fetch_add((more * size_of::<Reached>()) as u64, Relaxed);
            }
            list.push(Reached { row: upper as u32, ways });
        };
        self.middles().try_for_each_init(ListKernel::default, |kernel, (middle, aboves)| {
            check(aboves, budget)?;
            let image = mirrored(middle, self.width);
            for Reached { row, ways } in kernel.step(rules, (y, middle), aboves) {
                let (below, below_image) = (row as usize, mirrored(row as usize, self.width));
                match (self.is_mirrored, below <= below_image) {
                    (false, _) | (_, true) => add(below, middle, ways),
                    _ if image != middle => add(below_image, image, ways),
                    _ => {}
                }
                if self.is_mirrored && below == below_image && image != middle {
                    add(below, image, ways);
                }
            }
            budget.afford(held.load(Relaxed), "a sweep of the pairs of rows that are reached")
        })?;
        let lists = lists.into_iter().map(|list| list.into_inner().expect("nothing panics while holding a list"));
        Ok(Lists { lists: lists.collect(), ..*self })
    }

    /// Joins these pairs to those swept up from the other end, with row `y` between them.
    pub(super) fn join(
        &self,
        other: &Lists,
        rules: (&TargetRows, &RuleTables),
        y: usize,
        budget: &Budget,
    ) -> Result<BigUint> {
        let tools = || (ListKernel::default(), vec![0; 1 << self.width]);
        let joined = self.middles().map_init(tools, |(kernel, by_row), (middle, aboves)| {
            check(aboves, budget)?;
            check(&other.lists[middle], budget)?;
            other.lists[middle].iter().for_each(|&Reached { row, ways }| by_row[row as usize] = ways);
            // Both lists add up within a word, so their products do within two.
            let product = |Reached { row, ways }| u128::from(ways) * u128::from(by_row[row as usize]);
            let sum: u128 = kernel.step(rules, (y, middle), aboves).map(product).sum();
            other.lists[middle].iter().for_each(|&Reached { row, .. }| by_row[row as usize] = 0u64);
            Ok(BigUint::from(sum) << u8::from(self.is_mirrored && mirrored(middle, self.width) != middle))
        });
        joined.sum()
    }

    fn middles(&self) -> impl ParallelIterator<Item = (usize, &Vec<Reached>)> {
        self.lists.par_iter().enumerate().filter(|(_, list)| !list.is_empty())
    }

    /// Writes each list's length, and then its rows and ways, lowest byte first.
    pub(super) fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        for list in &self.lists {
            sink.write_all(&(list.len() as u32).to_le_bytes())?;
            for &Reached { row, ways } in list {
                sink.write_all(&(u128::from(row) | u128::from(ways) << 32).to_le_bytes()[..12])?;
            }
        }
        Ok(())
    }

    pub(super) fn read(&mut self, source: &mut impl Read) -> io::Result<()> {
        let mut number = |length| read_number(source, length);
        for list in &mut self.lists {
            *list = Vec::with_capacity(number(4)? as usize);
            while list.len() < list.capacity() {
                list.push(Reached { row: number(4)? as u32, ways: number(8)? });
            }
        }
        Ok(())
    }
}

/// Fails if the budget is spent, or if a sum of these ways could overflow.
fn check(list: &[Reached], budget: &Budget) -> Result<()> {
    budget.check()?;
    let total = list.iter().try_fold(0u64, |total, reached| total.checked_add(reached.ways));
    total.map(drop).ok_or_else(|| Error::gave_up(Limit::Reach, "the ways through half of this board pass a word"))
}
