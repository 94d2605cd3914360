//! Running one object alone, to see whether it comes back.

use crate::forward::tiles::Tiles;
use crate::pattern::Cells;
use crate::{Budget, Result, Rule};

/// How an oscillator or a ship repeats.
pub(crate) struct Orbit {
    /// How far it moves in a period.
    pub shift: (i64, i64),
    /// The population at each generation of one period.
    pub populations: Vec<u64>,
}

impl Orbit {
    pub fn period(&self) -> i64 {
        self.populations.len() as i64
    }
}

/// A plane that is used for one object after another.
pub(crate) struct Alone(Tiles);

impl Alone {
    pub fn new(rule: &Rule) -> Alone {
        Alone(Tiles::empty(rule))
    }

    /// The orbit of `cells`, which are in reading order and not none, if its period is at most `longest`.
    pub fn orbit(&mut self, cells: &[(i64, i64)], longest: u64, budget: &Budget) -> Result<Option<Orbit>> {
        self.orbit_while(cells, longest, budget, |_| true)
    }

    /// Like [`Alone::orbit`], and shows each generation to `watch`, which says whether to go on.
    pub fn orbit_while(
        &mut self,
        cells: &[(i64, i64)],
        longest: u64,
        budget: &Budget,
        mut watch: impl FnMut(&Tiles) -> bool,
    ) -> Result<Option<Orbit>> {
        self.load(cells);
        let mut populations = vec![cells.len() as u64];
        for _ in 0..longest {
            let mut population = [0];
            self.0.advance_counting(&mut population, budget)?;
            if !watch(&self.0) {
                break;
            }
            if population[0] == populations[0] {
                let now = self.0.cells();
                let mut moves = now.iter().zip(cells).map(|(now, then)| (now.0 - then.0, now.1 - then.1));
                let shift = moves.next().expect("there is a live cell");
                if moves.all(|other| other == shift) {
                    return Ok(Some(Orbit { shift, populations }));
                }
            }
            populations.extend(population);
        }
        Ok(None)
    }

    pub fn run(&mut self, cells: &[(i64, i64)], generations: u64, budget: &Budget) -> Result<Cells> {
        self.load(cells);
        self.0.advance(generations, budget)?;
        Ok(self.0.cells())
    }

    /// Goes on by a generation from where [`Alone::run`] ended.
    pub fn next(&mut self, budget: &Budget) -> Result<Cells> {
        self.0.advance(1, budget)?;
        Ok(self.0.cells())
    }

    fn load(&mut self, cells: &[(i64, i64)]) {
        self.0.clear();
        cells.iter().for_each(|&(x, y)| self.0.flip(x, y, 1));
    }
}
