//! A second route to OEIS A136279: the n x n patterns of period 2 in Life, with the two phases of each as one.
//!
//!     rustc -O --edition 2024 flip_flops.rs && ./flip_flops 10
//!
//! It shares no code with efil. It adds whole rows, from the top of the box to the bottom, and keeps a hash table of the
//! ways to reach each two rows in both phases. States that differ by a mirror or by phase are kept as one.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A row has two dead cells at each end.
fn step(above: u32, row: u32, below: u32) -> u32 {
    let (mut ones, mut twos, mut many) = (0, 0, 0);
    for cells in [above << 1, above, above >> 1, row << 1, row >> 1, below << 1, below, below >> 1] {
        many |= twos & ones & cells;
        twos ^= ones & cells;
        ones ^= cells;
    }
    twos & !many & (ones | row)
}

/// Lists the rows that agree with `start` before `column`, end before `end`, and make `row` become `child`.
fn list_below([above, row, child]: [u32; 3], start: u32, column: u32, end: u32, rows: &mut Vec<u32>) {
    if column == end {
        return rows.extend((step(above, row, start) == child).then_some(start));
    }
    for start in [start, start | 1 << column] {
        if (step(above, row, start) ^ child) & ((1 << column) - 1) == 0 {
            list_below([above, row, child], start, column + 1, end, rows);
        }
    }
}

#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        let product = u128::from(u64::from_ne_bytes(bytes.try_into().expect("keys are words"))) * 0x9e37_79b9_7f4a_7c15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The patterns whose period divides 2, or only the still lifes.
fn count(n: u32, is_still: bool, can_become: impl Fn([u32; 3]) -> bool) -> u64 {
    let mirrored = |row: u32| row.reverse_bits() >> (32 - n - 4);
    let packed = |rows: [u32; 4]| rows.iter().fold(0, |key, &row| key << 16 | u64::from(row));
    let mut ways: HashMap<u64, u64, BuildHasherDefault<Mixer>> = [(0, 1)].into_iter().collect();
    let (mut evens, mut odds) = (Vec::new(), Vec::new());
    for y in 0..n + 2 {
        let end = if y < n { n + 2 } else { 2 };
        for (key, count) in std::mem::take(&mut ways) {
            let [a0, a1, b0, b1] = [48, 32, 16, 0].map(|shift| (key >> shift) as u32 & 0xffff);
            for (rows, known) in [(&mut evens, [a0, b0, b1]), (&mut odds, [a1, b1, b0])] {
                rows.clear();
                list_below(known, 0, 2, end, rows);
            }
            for &c0 in &evens {
                for &c1 in if is_still { std::slice::from_ref(&c0) } else { &odds[..] } {
                    if can_become([b0, c0, c1]) && can_become([b1, c1, c0]) {
                        let least = |[b0, b1, c0, c1]: [u32; 4]| packed([b0, b1, c0, c1]).min(packed([b1, b0, c1, c0]));
                        let sum =
                            ways.entry(least([b0, b1, c0, c1]).min(least([b0, b1, c0, c1].map(mirrored)))).or_default();
                        *sum = sum.checked_add(count).expect("the ways fit in a word");
                    }
                }
            }
        }
    }
    ways[&0]
}

fn main() {
    let n: u32 =
        std::env::args().nth(1).and_then(|n| n.parse().ok()).filter(|n| (1..=11).contains(n)).expect("n is 1 to 11");
    let index = |rows: [u32; 3]| rows.iter().fold(0, |index, &row| index << n | row as usize >> 2);
    let (rows, mut possible) = ((0..1u32 << n).map(|row| row << 2), vec![0u8; 1 << (3 * n - 3)]);
    for (above, row) in rows.clone().flat_map(|above| rows.clone().map(move |row| (above, row))) {
        for child in
            rows.clone().map(|below| step(above, row, below)).filter(|child| child & 3 == 0 && child >> (n + 2) == 0)
        {
            possible[index([above, row, child]) / 8] |= 1 << (index([above, row, child]) % 8);
        }
    }
    let can_become = |rows| possible[index(rows) / 8] >> (index(rows) % 8) & 1 == 1;
    println!("{}", (count(n, false, can_become) - count(n, true, can_become)) / 2);
}
