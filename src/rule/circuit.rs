//! Any rule as a circuit of two-way choices: its reduced ordered decision diagram.

use std::collections::HashMap;

use super::Rule;

/// The orders in which to test a neighbourhood's bits: by rows, by columns, round the ring, and edges first.
const ORDERS: [[u8; 9]; 5] = [
    [4, 8, 7, 6, 5, 3, 2, 1, 0],
    [4, 8, 5, 2, 7, 1, 6, 3, 0],
    [4, 7, 6, 3, 0, 1, 2, 5, 8],
    [7, 6, 3, 0, 1, 2, 5, 8, 4],
    [4, 7, 3, 1, 5, 6, 0, 2, 8],
];

/// One gate: wire `live` where the neighbourhood's bit `cell` is set, and wire `dead` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub cell: u8,
    pub dead: u8,
    pub live: u8,
}

/// Wire 0 is false, wire 1 is true, and wire `2 + i` is gate `i`, which reads only earlier wires.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub gates: Vec<Choice>,
    pub output: u8,
}

impl Circuit {
    /// No decision diagram of nine variables has more than 141 gates.
    pub const MOST_WIRES: usize = 2 + 141;

    pub fn new(rule: &Rule) -> Circuit {
        let build = |order: &[u8; 9]| {
            let mut circuit = Circuit { gates: Vec::new(), output: 0 };
            circuit.output = circuit.wire(rule, order, 0, &mut HashMap::new());
            circuit
        };
        ORDERS.iter().map(build).min_by_key(|circuit| circuit.gates.len()).expect("there are orders")
    }

    /// The wire for the rule once every cell but the `open` ones is fixed as in `fixed`.
    fn wire(&mut self, rule: &Rule, open: &[u8], fixed: usize, known: &mut HashMap<Choice, u8>) -> u8 {
        let Some((&cell, rest)) = open.split_first() else { return u8::from(rule.next(fixed)) };
        let dead = self.wire(rule, rest, fixed, known);
        let live = self.wire(rule, rest, fixed | 1 << cell, known);
        if dead == live {
            return dead;
        }
        *known.entry(Choice { cell, dead, live }).or_insert_with_key(|&gate| {
            self.gates.push(gate);
            self.gates.len() as u8 + 1
        })
    }
}
