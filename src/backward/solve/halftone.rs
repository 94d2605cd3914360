//! A board that turns into a photograph: after some generations, its density of live cells follows the picture's greys.
//!
//! No one dithering of a picture is likely to have an ancestor, but there are countless that look alike. So the error is
//! that of halftoning by direct binary search: the squared difference between the last generation and the greys, both
//! blurred as the eye blurs them. Simulated annealing flips one cell of the first generation at a time, and follows the
//! change forward. The blurred difference is kept for every cell, so the error's change needs only the changed cells.

use fastrand::Rng;

use crate::pattern::{Cells, Reach, Rect, Tones};
use crate::{Budget, Pattern, Result, Rule};

/// The density that stands for black. Life can hardly reach more after a few generations, and less looks washed out.
const BLACK: f32 = 0.65;
/// The blur, applied twice, is a Gaussian of this standard deviation in cells, cut off at this radius.
const BLUR: f32 = 1.7;
const RADIUS: i64 = 4;
/// The first and last temperatures, where one misplaced cell costs about 1. A colder search sticks early.
const TEMPERATURES: (f32, f32) = (3.0, 0.3);
/// The work, in flips of a cell in any generation: for each cell of the picture, and at most.
const FLIPS_A_CELL: u64 = 1000;
const MOST_FLIPS: u64 = 200_000_000;

/// The first generation, and how far its last is from the greys.
pub(crate) struct Halftone {
    /// In the board's coordinates.
    pub cells: Cells,
    /// The cells that would have to move for the blurred pictures to agree.
    pub mismatches: u64,
}

/// Anneals until the work is done or the budget ends, and gives what it then has.
pub(crate) fn search(
    pattern: &Pattern,
    tones: &Tones,
    generations: usize,
    seed: u64,
    budget: &Budget,
) -> Result<Halftone> {
    let picture = Rect { width: tones.width as i64, height: tones.height() as i64, ..pattern.frame_on_board()? };
    let reach = Reach::of(picture, generations, pattern.grid());
    budget.afford(reach.cells().saturating_mul(160 + 3 * generations as u64), "the board for a photograph")?;
    let mut history = History::new(&reach, pattern.rule(), generations);
    let mut error = BlurredError::new(reach.area);
    // A picture may be larger than its grid, if it is white beyond it.
    let mut free = Vec::new();
    for ((x, y), darkness) in picture.cells().zip(&tones.darkness) {
        if let Some(cell) = reach.number(x, y) {
            free.push(cell as u32);
            error.add(cell as u32, -BLACK * darkness);
        }
    }
    let (all_flips, mut random) = ((FLIPS_A_CELL * free.len() as u64).min(MOST_FLIPS), Rng::with_seed(seed));
    for cells in free.chunks(1 << 8).cycle() {
        if history.flips >= all_flips || budget.is_spent() {
            break;
        }
        budget.progress("matching the greys", history.flips, Some(all_flips));
        let (hot, cold) = TEMPERATURES;
        let temperature = hot * (cold / hot).powf(history.flips as f32 / all_flips as f32);
        for &cell in cells {
            history.flip(cell);
            let (changed, last) = (&history.changed[generations], &history.states[generations]);
            if error.change(changed, last) <= -temperature * random.f32().ln() {
                changed.iter().for_each(|&cell| error.add(cell, sign(last[cell as usize])));
            } else {
                history.undo();
            }
        }
    }
    let cells = reach.area.cells().zip(&history.states[0]).filter(|(_, live)| **live).map(|(at, _)| at).collect();
    Ok(Halftone { cells, mismatches: error.in_cells().max(1) })
}

fn sign(is_live: bool) -> f32 {
    if is_live { 1.0 } else { -1.0 }
}

/// Every generation of a board, kept up to date as cells of the first are flipped.
struct History {
    rule: Rule,
    /// For each cell, the cells that have it as a neighbour, each with the bit that it is there.
    readers: Vec<Box<[(u32, u16)]>>,
    states: Vec<Vec<bool>>,
    /// Of each generation but the last.
    neighbourhoods: Vec<Vec<u16>>,
    /// The cells of each generation that the last flip changed.
    changed: Vec<Vec<u32>>,
    flips: u64,
}

impl History {
    fn new(reach: &Reach, rule: Rule, generations: usize) -> History {
        let cells = reach.cells() as usize;
        let mut readers = Vec::from_iter((0..cells).map(|_| Vec::with_capacity(9)));
        for (reader, (x, y)) in (0..).zip(reach.area.cells()) {
            for (bit, neighbour) in reach.neighbours(x, y).into_iter().enumerate() {
                neighbour.into_iter().for_each(|cell| readers[cell].push((reader, 1 << bit)));
            }
        }
        History {
            rule,
            readers: readers.into_iter().map(Vec::into_boxed_slice).collect(),
            states: vec![vec![false; cells]; generations + 1],
            neighbourhoods: vec![vec![0; cells]; generations],
            changed: vec![Vec::new(); generations + 1],
            flips: 0,
        }
    }

    fn flip(&mut self, cell: u32) {
        self.changed.iter_mut().for_each(Vec::clear);
        self.changed[0].push(cell);
        self.states[0][cell as usize] ^= true;
        for generation in 0..self.neighbourhoods.len() {
            self.tell_readers(generation);
            let [changed, next_changed] = &mut self.changed[generation..=generation + 1] else { unreachable!() };
            let (neighbourhoods, next) = (&self.neighbourhoods[generation][..], &mut self.states[generation + 1][..]);
            for &cell in &*changed {
                for &(reader, _) in &self.readers[cell as usize] {
                    if self.rule.next(neighbourhoods[reader as usize].into()) != next[reader as usize] {
                        next[reader as usize] ^= true;
                        next_changed.push(reader);
                    }
                }
            }
            self.flips += changed.len() as u64;
        }
    }

    fn undo(&mut self) {
        (0..self.neighbourhoods.len()).for_each(|generation| self.tell_readers(generation));
        for (changed, states) in self.changed.iter().zip(&mut self.states) {
            changed.iter().for_each(|&cell| states[cell as usize] ^= true);
        }
    }

    /// Flips the bits of the changed cells in the neighbourhoods that they belong to.
    fn tell_readers(&mut self, generation: usize) {
        let neighbourhoods = &mut self.neighbourhoods[generation][..];
        for &cell in &self.changed[generation] {
            for &(reader, bit) in &self.readers[cell as usize] {
                neighbourhoods[reader as usize] ^= bit;
            }
        }
    }
}

/// The last generation less the wanted densities, blurred twice. That is half the gradient of the squared error.
struct BlurredError {
    width: u32,
    /// With a border of [`RADIUS`] all round.
    values: Vec<f32>,
    /// The Gaussian along one side, which is 1 in the middle.
    weights: [f32; 2 * RADIUS as usize + 1],
    /// The places of the cells whose change is being weighed, each with its sign.
    places: Vec<(u32, u32, f32)>,
}

impl BlurredError {
    fn new(area: Rect) -> BlurredError {
        let (padded, weight) =
            (area.grown(RADIUS), |at: usize| (-0.5 * ((at as f32 - RADIUS as f32) / BLUR).powi(2)).exp());
        let values = vec![0.0; (padded.width * padded.height) as usize];
        BlurredError { width: area.width as u32, values, weights: std::array::from_fn(weight), places: Vec::new() }
    }

    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * (self.width as usize + 2 * RADIUS as usize) + x as usize
    }

    fn add(&mut self, cell: u32, amount: f32) {
        let (x, y) = (cell % self.width, cell / self.width);
        for (row, down) in (y..).zip(self.weights) {
            let start = self.index(x, row);
            self.values[start..]
                .iter_mut()
                .zip(self.weights)
                .for_each(|(value, across)| *value += amount * down * across);
        }
    }

    /// By how much the squared error would grow if the `changed` cells took their `states`.
    fn change(&mut self, changed: &[u32], states: &[bool]) -> f32 {
        let (mut total, radius) = (0.0, RADIUS as u32);
        let weights = self.weights;
        let weight = |a: u32, b: u32| weights.get((radius + a.abs_diff(b)) as usize).copied().unwrap_or(0.0);
        self.places.clear();
        for &cell in changed {
            let (x, y, sign) = (cell % self.width, cell / self.width, sign(states[cell as usize]));
            let mut there = self.values[self.index(x + radius, y + radius)];
            for &(other_x, other_y, other_sign) in &self.places {
                there += other_sign * weight(x, other_x) * weight(y, other_y);
            }
            total += 2.0 * sign * there + 1.0;
            self.places.push((x, y, sign));
        }
        total
    }

    fn in_cells(&self) -> u64 {
        let one_cell = self.weights.iter().sum::<f32>().powi(2);
        (self.values.iter().map(|value| f64::from(value.abs())).sum::<f64>() / f64::from(one_cell)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backward::{BackOptions, Status, back};
    use crate::format::{self, ReadOptions};
    use crate::reference;

    #[test]
    fn every_generation_stays_true_through_flips_and_undoing() {
        let mut random = Rng::with_seed(1);
        for grid in ["plane", "P5,4", "T5,4", "T5+2,4", "K5*,4", "C5,4", "S5", "T0,4", "T40,40"] {
            for rule in ["B3/S23", "B2/S34H"] {
                let start =
                    Pattern::from_fn(4, 3, |_, _| Some(false)).unwrap().with_overrides(Some(rule), Some(grid)).unwrap();
                let frame = start.frame_on_board().unwrap();
                let reach = Reach::of(frame, 3, start.grid());
                let mut history = History::new(&reach, start.rule(), 3);
                for (x, y) in frame.cells().cycle().take(40) {
                    history.flip(reach.number(x, y).unwrap() as u32);
                    if random.bool() {
                        history.undo();
                    }
                }
                let pattern = |states: &[bool]| {
                    let live = reach.area.cells().zip(states).filter(|(_, live)| **live).map(|(at, _)| at);
                    start.with_cells(live.collect(), &start.board_origin())
                };
                let last = reference::run(&pattern(&history.states[0]), 3);
                assert!(last.same_cells(&pattern(&history.states[3])), "{rule} on {grid}");
            }
        }
    }

    #[test]
    fn the_last_generation_is_dense_where_the_photograph_is_dark() {
        let ramp = Vec::from_iter((0..32).flat_map(|_| (0..48u8).map(|x| 5 * x)));
        let photo = format::parse(&[b"P5 48 32 255\n", &ramp[..]].concat(), &ReadOptions::default()).unwrap();
        let options = BackOptions { generations: 2, ..BackOptions::default() };
        let found = back(&photo, &options, &Budget::default()).unwrap();
        assert_eq!((found.status, found.gave_up), (Status::Closest, None));
        let last = reference::run(&found.ancestors[0].pattern, 2);
        for (third, wanted) in [(0, 5.0 / 6.0), (1, 0.5), (2, 1.0 / 6.0)] {
            let live = last.cropped(16 * third, 0, 16, 32).unwrap().live_cells().unwrap().len();
            assert!((live as f32 / 512.0 - BLACK * wanted).abs() < 0.07, "third {third} has {live} cells");
        }
        let spent = Budget::default().with_timeout(std::time::Duration::ZERO);
        assert_eq!(back(&photo, &options, &spent).unwrap().ancestors.len(), 1);
    }
}
