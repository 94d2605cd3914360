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

/// Sets `wire` to wire `live` where its layer's cell is live, and to wire `dead` elsewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub wire: u8,
    pub dead: u8,
    pub live: u8,
}

/// Wire 0 starts false and wire 1 true. A wire is used again once nothing more will read it.
#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    /// A bit of the neighbourhood, and the gates that test it. These do not wait for each other.
    pub layers: Vec<(u8, Vec<Gate>)>,
    pub output: u8,
    pub wires: usize,
}

impl Circuit {
    /// The widest layers of a diagram of nine variables have 64 and 32 gates, over 16 narrower ones.
    pub const MOST_WIRES: usize = 128;

    pub fn new(rule: &Rule) -> Circuit {
        let circuits = ORDERS.iter().map(|order| Circuit::in_order(rule, order));
        let gates = |circuit: &Circuit| circuit.layers.iter().map(|(_, gates)| gates.len()).sum::<usize>();
        circuits.min_by_key(gates).expect("there are orders")
    }

    fn in_order(rule: &Rule, order: &[u8; 9]) -> Circuit {
        // The wire that holds the rule's value for each state of the cells that are still to be tested.
        let neighbourhood = |index: usize| (0..9).map(|bit| (index >> bit & 1) << order[8 - bit]).sum();
        let mut values: Vec<u8> = (0..512).map(|index| rule.next(neighbourhood(index)).into()).collect();
        let (mut layers, mut wires) = (Vec::new(), 2);
        for &cell in order.iter().rev() {
            let mut free = (0..=u8::MAX).filter(|wire| !values.contains(wire));
            let (mut gates, mut known) = (Vec::new(), HashMap::new());
            let mut choose = |dead: u8, live: u8| {
                *known.entry((dead, live)).or_insert_with(|| {
                    let wire = free.next().expect("there are enough wires");
                    wires = wires.max(usize::from(wire) + 1);
                    gates.push(Gate { wire, dead, live });
                    wire
                })
            };
            let pairs = values.chunks_exact(2);
            values = pairs.map(|pair| if pair[0] == pair[1] { pair[0] } else { choose(pair[0], pair[1]) }).collect();
            layers.push((cell, gates));
        }
        assert!(wires <= Circuit::MOST_WIRES);
        Circuit { layers, output: values[0], wires }
    }
}
