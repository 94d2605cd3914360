//! A trace on a bounded grid, which has settled once the whole board repeats.
//!
//! A board's period is a multiple of its population's. So once the population seems periodic, a cycle finder is shown
//! the board at each such multiple.

use super::answer::Trace;
use super::fate::Forecast;
use super::history::{RECENT, RecentPopulations};
use super::series::Series;
use super::traced::{Remaining, Remains, Traced};
use super::whole::{Recurrence, cells_from};
use crate::forward::dense::Dense;
use crate::forward::recurrence::CycleFinder;
use crate::pattern::{Cells, Point};
use crate::{Budget, Pattern, Result};

pub(crate) struct TracedBoard {
    dense: Dense,
    /// Where the board's (0, 0) lay at the start.
    origin: Point,
    is_endless: bool,
    search_at: u64,
    watch: Option<CycleSearch>,
    /// The generation at which the board was seen to repeat, after how many more, and how far it had moved.
    repeat: (u64, u64, (i64, i64)),
}

struct CycleSearch {
    /// It keeps a board and its generation.
    finder: CycleFinder<(Dense, u64)>,
    /// The generations between looks.
    stride: u64,
    look_at: u64,
}

impl TracedBoard {
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<TracedBoard> {
        let (dense, origin) = (Dense::new(pattern, budget)?, pattern.board_origin());
        Ok(TracedBoard {
            dense,
            origin,
            is_endless: pattern.grid().size().is_none(),
            search_at: 32,
            watch: None,
            repeat: Default::default(),
        })
    }

    /// The cells of a board that has been seen to repeat, after how long they come back, and how far they have moved.
    pub fn into_cycle(mut self) -> Result<(Cells, u64, (i64, i64))> {
        self.watch = None;
        Ok((cells_from(&self.origin, &self.dense.into_pattern())?, self.repeat.1, self.repeat.2))
    }

    fn search(&mut self, history: &RecentPopulations, remaining: Remaining) {
        let now = history.now();
        self.search_at = now.saturating_add((now / 4).max(32));
        // Comparing at every generation would cost as much as stepping.
        let stride = history.apparent_period().map(|period| if period <= 2 { 4 } else { period });
        self.watch.take_if(|watch| Some(watch.stride) != stride || (!remaining.needs_proof && now >= RECENT as u64));
        if let (None, Some(stride)) = (&self.watch, stride) {
            self.watch = Some(CycleSearch { finder: CycleFinder::new(now), stride, look_at: now });
        }
    }

    /// The generations since the board was last as it is `now`, and how far it has moved, if the finder has that one.
    fn look(&mut self, now: u64, remaining: Remaining, budget: &Budget) -> Result<Option<(u64, (i64, i64))>> {
        let Some(CycleSearch { finder, stride, look_at }) = self.watch.as_mut().filter(|watch| watch.look_at == now)
        else {
            return Ok(None);
        };
        if let Err(error) = self.dense.afford_copy(budget) {
            // A cycle that is only a short cut is done without.
            self.watch = None;
            return if remaining.needs_proof { Err(error) } else { Ok(None) };
        }
        *look_at = now.saturating_add(*stride);
        let compare = |(copy, then): &(Dense, u64)| match now - then {
            // The history no longer reaches back to the copy.
            age if !remaining.needs_proof && age >= RECENT as u64 => None,
            // A ship on a torus may take millions of generations to come home, so once a copy, any shift will do.
            age if age == *stride => self.dense.shift_from(copy),
            _ => copy.same_shape(&self.dense).then(|| self.dense.shift_from(copy)).flatten(),
        };
        Ok(finder.look(now, compare, || (self.dense.clone(), now)))
    }
}

impl Traced for TracedBoard {
    fn population(&self) -> u64 {
        self.dense.population()
    }

    fn run(
        &mut self,
        history: &mut RecentPopulations,
        remaining: Remaining,
        budget: &Budget,
    ) -> Result<Option<Forecast>> {
        let now = history.now();
        if now >= self.search_at {
            self.search(history, remaining);
            // Only a new watch looks now, and keeps its first copy.
            self.look(now, remaining, budget)?;
        }
        let until = self.watch.as_ref().map_or(self.search_at, |watch| watch.look_at) - now;
        history.extend(until.min(remaining.most).clamp(1, 256), |populations| {
            self.dense.advance_counting(populations, budget)
        })?;
        let Some((age, shift)) = self.look(history.now(), remaining, budget)? else { return Ok(None) };
        self.repeat = (history.now(), age, shift);
        let start = history.now() - age + 1;
        Ok(Some(Forecast::Periodic(Series::new(start, vec![history.since(start).to_vec()]))))
    }

    fn has_room_to_grow(&self) -> bool {
        self.is_endless
    }

    fn finish(self: Box<Self>, pattern: &Pattern, trace: &mut Trace, budget: &Budget) -> Result<Remains> {
        if trace.lifespan.is_none() {
            return Ok(Remains::Unknown);
        }
        let (generation, (cells, period, shift)) = (self.repeat.0, self.into_cycle()?);
        Recurrence::new(generation, cells.clone(), period, shift).complete(pattern, trace, &|_| Ok(false), budget)?;
        Ok(Remains::Whole { cells, period, shift })
    }
}
