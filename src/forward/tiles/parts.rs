//! One generation, shared among threads.

use rayon::prelude::*;

use super::sweep::{Previous, Share, Swept, sweep};

/// Sweeps on `threads` threads, each with as many due tiles as the others.
pub(super) fn sweep_in_parts(previous: &Previous, whole: Share, threads: usize) -> Swept {
    let Share { mut first, mut due, mut rows, mut populations, mut reaches, woken, spilled } = whole;
    let quota = due.iter().map(|word| word.count_ones() as usize).sum::<usize>().div_ceil(threads).max(1);
    let mut parts = Vec::with_capacity(threads);
    while !due.is_empty() {
        let mut taken = 0;
        let last = due.iter().position(|word| {
            taken += word.count_ones() as usize;
            taken >= quota
        });
        let words = last.filter(|_| parts.len() + 1 < threads).map_or(due.len(), |last| last + 1);
        let tiles = rows.len().min(64 * words);
        let slices = (
            due.split_off_mut(..words),
            rows.split_off_mut(..tiles),
            populations.split_off_mut(..tiles),
            reaches.split_off_mut(..tiles),
        );
        let (Some(due), Some(rows), Some(populations), Some(reaches)) = slices else {
            unreachable!("each part is in range")
        };
        parts.push((first, due, rows, populations, reaches));
        first += tiles;
    }
    let words = woken.len();
    let results = parts.into_par_iter().map(|(first, due, rows, populations, reaches)| {
        let (mut woken, mut spilled) = (vec![0; words], Vec::new());
        let swept = sweep(
            previous,
            &mut Share { first, due, rows, populations, reaches, woken: &mut woken, spilled: &mut spilled },
        );
        (swept, woken, spilled)
    });
    let mut sum = Swept::default();
    for (swept, part_woken, part_spilled) in results.collect::<Vec<_>>() {
        sum = Swept { tiles: sum.tiles + swept.tiles, growth: sum.growth + swept.growth };
        woken.iter_mut().zip(part_woken).for_each(|(all, part)| *all |= part);
        spilled.extend(part_spilled);
    }
    sum
}
