//! Alan Hensel's letters for the shapes that a cell's live neighbours can make.

use super::{Neighbours, Symmetry};

/// Each neighbour's bit in a neighbourhood, clockwise from north.
const CLOCKWISE: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];

/// For 1 to 4 neighbours: each letter, followed by the live neighbours of one such shape, clockwise from north.
const SHAPES: [&str; 4] = [
    "c1 e0",
    "a01 c13 e02 i04 k03 n15",
    "a012 c135 e024 i017 j016 k025 n013 q015 r014 y035",
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145",
];

/// Each letter for `count` neighbours, with one neighbourhood of that shape. Counts 0 and 8 have no letters.
pub(super) fn shapes(count: u32) -> impl Iterator<Item = (char, usize)> {
    let listed = count.min(8 - count).checked_sub(1).map_or("", |index| SHAPES[index as usize]);
    listed.split_whitespace().map(move |shape| {
        let live: usize = shape.bytes().skip(1).map(|digit| 1 << CLOCKWISE[usize::from(digit - b'0')]).sum();
        (char::from(shape.as_bytes()[0]), if count > 4 { live ^ Neighbours::Moore.mask() } else { live })
    })
}

/// Every rotation and reflection of a neighbourhood.
pub(super) fn images(neighbourhood: usize) -> impl Iterator<Item = usize> {
    Symmetry::all().map(move |symmetry| symmetry.apply_to_neighbourhood(neighbourhood))
}
