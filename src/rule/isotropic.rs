//! Letters for the shapes that a cell's live neighbours can make: Alan Hensel's for eight, and a chemist's for six.

use super::Neighbours;

/// Each neighbour's bit in a neighbourhood, clockwise from north.
const SQUARE: [usize; 8] = [7, 6, 3, 0, 1, 2, 5, 8];
const HEXAGON: [usize; 6] = [7, 3, 0, 1, 5, 8];

/// For 1 to 4 neighbours: each letter, followed by the live neighbours of one such shape, clockwise from north.
const SQUARE_SHAPES: [&str; 4] = [
    "c1 e0",
    "a01 c13 e02 i04 k03 n15",
    "a012 c135 e024 i017 j016 k025 n013 q015 r014 y035",
    "a0123 c1357 e0246 i0134 j0146 k0136 n0137 q0125 r0124 t0147 w0156 y0135 z0145",
];

/// The same for 1 to 3 of six: ortho, meta and para.
const HEXAGON_SHAPES: [&str; 3] = ["", "o01 m02 p03", "o012 m013 p024"];

/// Each letter for `count` neighbours, with every neighbourhood of that shape. Some counts have no letters.
pub(super) fn shapes(neighbours: Neighbours, count: u32) -> impl Iterator<Item = (char, Vec<usize>)> {
    // The ring of neighbours, how many of them the least turn passes, and the shapes.
    let (ring, turn, shapes): (&[usize], usize, &[&str]) = match neighbours {
        Neighbours::Moore => (&SQUARE, 2, &SQUARE_SHAPES),
        Neighbours::Hexagonal => (&HEXAGON, 1, &HEXAGON_SHAPES),
        Neighbours::VonNeumann => (&[], 1, &[]),
    };
    // With more than half live, a letter names the shape of the dead.
    let (live, dead) = (count as usize, ring.len().saturating_sub(count as usize));
    let listed = live.min(dead).checked_sub(1).map_or("", |index| shapes[index]);
    listed.split_whitespace().map(move |shape| {
        let image = |start: usize, stride: usize| {
            let places = shape.bytes().skip(1).map(|digit| (start + stride * usize::from(digit - b'0')) % ring.len());
            places.map(|place| 1 << ring[place]).sum::<usize>() ^ if live > dead { neighbours.mask() } else { 0 }
        };
        let images = (0..ring.len()).step_by(turn).flat_map(|start| [image(start, 1), image(start, ring.len() - 1)]);
        (char::from(shape.as_bytes()[0]), images.collect())
    })
}
