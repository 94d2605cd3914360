//! What follows from each state of knowledge about a block and its child.
//!
//! Places 0 to 8 are the block's cells, in the order of [`Fates`], and place 9 is the child. A state is a number in
//! base 3 with a digit for each place: 0 if it is unknown, 1 if dead and 2 if live.

use std::sync::Arc;

use crate::Rule;
use crate::backward::problem::{Fates, fates_of};
use crate::backward::solve::per_rule::PerRule;

pub(crate) const PLACES: usize = 10;
pub(crate) const POWERS: [u16; PLACES] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
const STATES: usize = 59049;
/// The entry of a state that no block agrees with.
pub(crate) const IMPOSSIBLE: u32 = u32::MAX;

/// For each state, bit `2 * place + live` says that an unknown place must be so. Any `u16` is an index.
pub(crate) struct Table(pub(crate) Box<[u32; 1 << 16]>);

impl Table {
    pub(crate) fn of(rule: Rule) -> Arc<Table> {
        static TABLES: PerRule<Table> = PerRule::new();
        TABLES.get(rule, || Table::build(&fates_of(rule)))
    }

    fn build(fates: &Fates) -> Table {
        // What all the completions of a state agree on. Filling in a digit makes a greater number.
        let mut agreed = vec![IMPOSSIBLE; 1 << 16];
        let mut entries = agreed.clone();
        for state in (0..STATES).rev() {
            let digits = POWERS.map(|power| state / usize::from(power) % 3);
            let known = digits.iter().rfold(0, |bits, &digit| 4 * bits + digit as u32);
            agreed[state] = match digits.iter().position(|&digit| digit == 0) {
                Some(place) => [1, 2]
                    .iter()
                    .fold(IMPOSSIBLE, |all, digit| all & agreed[state + digit * usize::from(POWERS[place])]),
                None if fates[digits[..9].iter().rfold(0, |block, digit| 2 * block + digit - 1)]
                    == (digits[9] == 2) =>
                {
                    known
                }
                None => IMPOSSIBLE,
            };
            if agreed[state] != IMPOSSIBLE {
                entries[state] = agreed[state] & !known;
            }
        }
        Table(entries.try_into().expect("there is an entry for each index"))
    }
}
