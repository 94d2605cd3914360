//! Counts and lists the ancestors of a problem with few unknown cells, by stepping every candidate forward.
//!
//! Whether a board becomes the target is not symmetric, but whether it becomes some image of the target is. So only
//! one of each of the `classes` is stepped, 512 at a time by the `kernel`, and is tested against all the images. The
//! cost does not depend on how many ancestors there are, and grows only in proportion to the generations.

mod classes;
mod kernel;

use rustc_hash::FxHashMap;

use self::classes::{Classes, moved};
use self::kernel::{LANE_BITS, Slice, SlicedStep};
use super::job::{CountJob, Counts, ticks};
use crate::backward::problem::{Site, Want, in_order};
use crate::backward::solve::sat::Visit;
use crate::pattern::set_bits;
use crate::{Budget, Result, job};

/// The name in a checkpoint of the classes that are done.
pub(super) const STATE: &str = "classes";

/// A 7x7 torus, which takes days.
const MOST_CELLS: usize = 49;
/// What planning takes for each cell of the board: a place in each symmetry, in each image and in their tests.
const BYTES_PER_CELL: u64 = 1024;
/// Batches between two looks at the budget.
const STRIDE: u64 = 16;

pub(super) struct Stepping<'a> {
    job: &'a CountJob<'a>,
    classes: Classes,
    moves: Vec<Vec<u32>>,
    step: SlicedStep,
    /// For each symmetry, the image that a candidate must become for that symmetry to make it an ancestor.
    image_of: Vec<usize>,
    /// For each unknown cell, the cells that equal it, and what they add to a candidate's degree.
    orbits: Vec<(Vec<Site>, usize)>,
    /// The cells that are given live, and their degree.
    given: (Vec<Site>, usize),
    /// The first unknown cells differ between the lanes of a batch. These are their states, and the lanes of each degree.
    lane_cells: Vec<Slice>,
    lane_degrees: Vec<(usize, Slice)>,
}

/// Some candidates of one batch, all of one degree, that become one image.
struct Hit<'a> {
    /// With the lane cells dead.
    candidate: u64,
    lanes: Slice,
    degree: usize,
    /// The symmetries that make ancestors of them.
    symmetries: &'a [usize],
}

impl Hit<'_> {
    fn ancestors(&self) -> u64 {
        self.lanes.0.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() * self.symmetries.len() as u64
    }
}

impl<'a> Stepping<'a> {
    /// `None` if there are more than `most` unknown cells, or too many for any machine.
    pub(super) fn new(job: &'a CountJob<'a>, most: usize) -> Result<Option<Self>> {
        let (problem, most) = (job.problem, most.min(MOST_CELLS));
        let unknown: Vec<Site> = problem.sites().filter(|&site| problem.is_unknown(site)).take(most + 1).collect();
        if unknown.len() > most {
            return Ok(None);
        }
        job.budget.afford(problem.area() as u64 * BYTES_PER_CELL, "stepping every board")?;
        let (classes, mut images, mut numbers) =
            (Classes::new(problem, &unknown, LANE_BITS), Vec::new(), FxHashMap::default());
        let image_of = classes.symmetries.iter().map(|sites| {
            let wants: Vec<Want> = sites.iter().map(|&site| problem.want(site)).collect();
            *numbers.entry(wants.iter().map(|&want| want as u8).collect::<Vec<_>>()).or_insert_with(|| {
                images.push(wants);
                images.len() - 1
            })
        });
        let image_of = image_of.collect();
        let graded = |sites: Vec<Site>| {
            let overlap =
                sites.iter().filter(|&&site| problem.max_overlap().is_some() && problem.overlaps(site)).count();
            let degree = sites.len() * job.grading.per_cell + overlap;
            (sites, degree)
        };
        let orbits: Vec<_> = classes.cells.iter().map(|&site| graded(in_order(problem.orbit(site)))).collect();
        let lane_bits = unknown.len().min(LANE_BITS);
        let degrees: Vec<usize> = (0..1 << lane_bits).map(|lane| degree_of(lane, &orbits)).collect();
        let occurring = in_order(degrees.iter().map(|&degree| degree as u32)).into_iter().map(|degree| degree as usize);
        Ok(Some(Self {
            job,
            moves: classes.moves(),
            step: SlicedStep::new(problem, &images, job.level),
            image_of,
            given: graded(problem.given_live()),
            lane_cells: (0..lane_bits).map(|bit| Slice::of(|lane| lane >> bit & 1 == 1)).collect(),
            lane_degrees: occurring
                .map(|degree| (degree, Slice::of(|lane| degrees.get(lane) == Some(&degree))))
                .collect(),
            classes,
            orbits,
        }))
    }

    /// About how long one core takes over this shard.
    pub(super) fn seconds(&self) -> f64 {
        self.job.shard.share(self.classes.count) as f64 * self.batches() as f64 * self.step.seconds()
    }

    fn batches(&self) -> u64 {
        1 << (self.classes.inner - self.lane_cells.len())
    }

    pub(super) fn count(&self) -> Result<Counts> {
        let (job, leaders) = (self.job, self.leaders()?);
        let fresh = || (0, vec![0u64; job.grading.degrees()]);
        let (mut state, total) = (job.checkpoint.load(STATE)?.unwrap_or_else(fresh), leaders.len() as u64);
        let outcome = self.count_each(&leaders[state.0 as usize..], &mut |counts| {
            state.1.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            state.0 += 1;
            job.budget.progress("stepping boards", state.0, Some(total));
            job.checkpoint.note(STATE, &state, job.budget.check())
        });
        let stopped = |error| job.checkpoint.stopped(error, state.0 as f64 / total as f64);
        job.checkpoint.note(STATE, &state, outcome).map_err(stopped)?;
        Ok(job.grading.add_up(state.1.into_iter().map(Into::into), job.no_parents()))
    }

    /// Visits every ancestor, until `visit` has had enough.
    pub(super) fn list(&self, visit: Visit) -> Result<()> {
        let mut each = |hit: Hit| {
            self.ancestors_in(&hit)
                .map(|one| visit(&self.cells_of(one)))
                .find(|on| !matches!(on, Ok(true)))
                .unwrap_or(Ok(true))
        };
        for leader in self.leaders()? {
            if !self.scan(leader, self.job.budget, &mut each)? {
                break;
            }
        }
        Ok(())
    }

    /// The ancestors at these places, which are in order, in the list of them all.
    pub(super) fn select(&self, mut ranks: &[u64]) -> Result<Vec<Vec<Site>>> {
        let (leaders, mut ends, mut chosen) = (self.leaders()?, vec![0], Vec::new());
        self.count_each(&leaders, &mut |counts| {
            ends.push(ends[ends.len() - 1] + counts.iter().sum::<u64>());
            Ok(())
        })?;
        while let Some(&rank) = ranks.first() {
            let class = ends.partition_point(|&end| end <= rank) - 1;
            let mut passed = ends[class];
            self.scan(leaders[class], self.job.budget, &mut |hit| {
                while let Some(&rank) = ranks.first().filter(|&&rank| rank < passed + hit.ancestors()) {
                    chosen.extend(self.ancestors_in(&hit).nth((rank - passed) as usize).map(|one| self.cells_of(one)));
                    ranks = &ranks[1..];
                }
                passed += hit.ancestors();
                Ok(true)
            })?;
        }
        Ok(chosen)
    }

    /// The state of the outer cells that stands for each class of this shard.
    fn leaders(&self) -> Result<Vec<u32>> {
        let listing = 4 * self.classes.count + (1 << (self.classes.cells.len() - self.classes.inner));
        let CountJob { budget, shard, .. } = self.job;
        budget.afford(listing + budget.threads() as u64 * self.step.bytes(), "stepping every board")?;
        Ok((0..)
            .zip(self.classes.leaders())
            .filter_map(|(class, leader)| shard.owns(class).then_some(leader))
            .collect())
    }

    /// Counts the ancestors of each class by degree, on all threads, and hands the counts over in order.
    fn count_each(&self, leaders: &[u32], take: &mut dyn FnMut(Vec<u64>) -> Result<()>) -> Result<()> {
        let start = |budget: Budget| {
            move |class: u64| {
                let mut counts = vec![0; self.job.grading.degrees()];
                let mut add = |hit: Hit| {
                    counts[hit.degree] += hit.ancestors();
                    Ok(true)
                };
                self.scan(leaders[class as usize], &budget, &mut add).map(|_| counts)
            }
        };
        job::in_order(leaders.len() as u64, self.job.budget, start, |_, counts| take(counts))
    }

    /// Steps every candidate whose outer cells are as in `leader`, unless `visit` has had enough first.
    fn scan(&self, leader: u32, budget: &Budget, visit: &mut dyn FnMut(Hit) -> Result<bool>) -> Result<bool> {
        // One symmetry for each other state in the class, by the image that goes with it.
        let mut reached: Vec<_> = self.moves.iter().map(|moves| moved(leader, moves)).zip(0..).collect();
        reached.sort_unstable();
        reached.dedup_by_key(|&mut (state, _)| state);
        let mut by_image = vec![Vec::new(); self.image_of.len()];
        reached.into_iter().for_each(|(_, symmetry): (_, usize)| by_image[self.image_of[symmetry]].push(symmetry));

        let (mut start, grading) = (vec![Slice::default(); self.job.problem.area() + 1], self.job.grading);
        let fill =
            |start: &mut [Slice], sites: &[Site], slice| sites.iter().for_each(|&site| start[site as usize] = slice);
        fill(&mut start, &self.given.0, Slice::all(true));
        self.orbits.iter().zip(&self.lane_cells).for_each(|(orbit, &slice)| fill(&mut start, &orbit.0, slice));
        let (mut buffers, mut hits, mut previous) = (self.step.buffers(), Vec::new(), 0);
        let work = ticks(self.step.seconds() * self.batches().min(STRIDE) as f64);
        for batch in 0..self.batches() {
            if batch % STRIDE == 0 {
                budget.check()?;
                budget.spend(work);
            }
            let candidate = u64::from(leader) << self.classes.inner | batch << self.lane_cells.len();
            let least = if grading.is_idle() { 0 } else { self.given.1 + degree_of(candidate, &self.orbits) };
            if !grading.admits(least) {
                continue;
            }
            for cell in set_bits(candidate ^ std::mem::replace(&mut previous, candidate)) {
                fill(&mut start, &self.orbits[cell as usize].0, Slice::all(candidate >> cell & 1 == 1));
            }
            self.step.run(&start, &mut buffers, &mut hits);
            for (image, lanes) in hits.iter().filter(|(image, _)| !by_image[*image].is_empty()) {
                for (degree, of_degree) in self.lane_degrees.iter().filter(|(degree, _)| grading.admits(least + degree))
                {
                    let hit = Hit {
                        candidate,
                        lanes: lanes.and(of_degree),
                        degree: least + degree,
                        symmetries: &by_image[*image],
                    };
                    if !visit(hit)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Each ancestor of a hit, as a candidate and a symmetry.
    fn ancestors_in(&self, hit: &Hit) -> impl Iterator<Item = (u64, usize)> {
        let lanes =
            (0..).step_by(64).zip(hit.lanes.0).flat_map(|(first, word)| set_bits(word).map(move |bit| first + bit));
        lanes.flat_map(move |lane| {
            hit.symmetries.iter().map(move |&symmetry| (hit.candidate | u64::from(lane), symmetry))
        })
    }

    fn cells_of(&self, (candidate, symmetry): (u64, usize)) -> Vec<Site> {
        let live = set_bits(candidate).flat_map(|cell| &self.orbits[cell as usize].0).chain(&self.given.0);
        in_order(live.map(|&site| self.classes.symmetries[symmetry][site as usize]))
    }
}

fn degree_of(candidate: u64, orbits: &[(Vec<Site>, usize)]) -> usize {
    set_bits(candidate).map(|cell| orbits[cell as usize].1).sum()
}
