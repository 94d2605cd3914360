//! A board that turns into a photograph: after some generations, its density of live cells follows the picture's greys.
//!
//! No one dithering of a picture is likely to have an ancestor, but there are countless that look alike. So the error is
//! that of halftoning by direct binary search: the squared difference between the last generation and the greys, both
//! blurred as the eye blurs them. Simulated annealing flips one cell of the first generation at a time, and follows the
//! change forward. The blurred difference is kept for every cell, so the error's change needs only the changed cells.

use fastrand::Rng;

use super::draft::{Draft, Readers};
use crate::backward::problem::{Problem, Question, Site};
use crate::pattern::{Cells, Rect, Tones};
use crate::{Budget, Grid, Pattern, Result};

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
    let on = |grid| Question::new(pattern.rule(), grid, Default::default(), generations);
    // A vast grid's cells are not laid out unless the picture can reach an edge.
    let is_apart = on(pattern.grid()).space.holds(picture.grown(generations as i64));
    let problem = Problem::new(on(if is_apart { Grid::PLANE } else { pattern.grid() }).within(picture), budget)?;
    let readers = Readers::new(&problem, &budget.overtime(u64::MAX).with_threads(1))?;
    let (mut draft, mut error) = (Draft::of(&problem, &readers, &[]), BlurredError::new(problem.board()));
    // A picture may be larger than its grid, if it is white beyond it.
    let mut free = Vec::new();
    for ((x, y), darkness) in picture.cells().zip(&tones.darkness) {
        if let Some(cell) = problem.site(x, y).filter(|_| problem.board().contains(x, y)) {
            free.push(cell);
            error.add(cell, -BLACK * darkness);
        }
    }
    let (all_flips, mut random) = ((FLIPS_A_CELL * free.len() as u64).min(MOST_FLIPS), Rng::with_seed(seed));
    let mut flips = 0;
    for cells in free.chunks(1 << 8).cycle() {
        if flips >= all_flips || budget.is_spent() {
            break;
        }
        budget.progress("matching the greys", flips, Some(all_flips));
        let (hot, cold) = TEMPERATURES;
        let temperature = hot * (cold / hot).powf(flips as f32 / all_flips as f32);
        for &cell in cells {
            draft.flip(&[cell]);
            flips += draft.changed()[..generations].iter().map(Vec::len).sum::<usize>() as u64;
            let sign = |cell| if draft.is_live(generations, cell) { 1.0 } else { -1.0 };
            let changed = &draft.changed()[generations];
            if error.change(changed, sign) <= -temperature * random.f32().ln() {
                changed.iter().for_each(|&cell| error.add(cell, sign(cell)));
            } else {
                draft.undo();
            }
        }
    }
    Ok(Halftone { cells: problem.cells_of(&draft.live_sites()).to_cells(), mismatches: error.in_cells().max(1) })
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

    fn add(&mut self, cell: Site, amount: f32) {
        let (x, y) = (cell % self.width, cell / self.width);
        for (row, down) in (y..).zip(self.weights) {
            let start = self.index(x, row);
            self.values[start..]
                .iter_mut()
                .zip(self.weights)
                .for_each(|(value, across)| *value += amount * down * across);
        }
    }

    /// By how much the squared error would grow if the `changed` cells came alive or died, as their `sign` says.
    fn change(&mut self, changed: &[Site], sign: impl Fn(Site) -> f32) -> f32 {
        let (mut total, radius) = (0.0, RADIUS as u32);
        let weights = self.weights;
        let weight = |a: u32, b: u32| weights.get((radius + a.abs_diff(b)) as usize).copied().unwrap_or(0.0);
        self.places.clear();
        for &cell in changed {
            let (x, y, sign) = (cell % self.width, cell / self.width, sign(cell));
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
        let vast = back(
            &photo.clone().with_grid(Grid::torus(1 << 20, 1 << 20).unwrap()).unwrap(),
            &options,
            &Budget::default(),
        );
        assert_eq!(vast.unwrap().ancestors[0].population, found.ancestors[0].population);
        let spent = Budget::default().with_timeout(std::time::Duration::ZERO);
        assert_eq!(back(&photo, &options, &spent).unwrap().ancestors.len(), 1);
    }
}
