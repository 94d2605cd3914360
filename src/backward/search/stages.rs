//! Goes far back a few generations at a time.
//!
//! One formula, or one network, for many generations is hopeless unless the pattern is tiny. Each stage
//! finds an ancestor a little further back than it keeps, so that it never ends on a Garden of Eden.
//! A pattern that repeats needs no search at all.

use super::draft::{Draft, Readers};
use super::finder::Finder;
use super::polish::tidy;
use super::prior::Prior;
use super::race::{Ending, Findings, race};
use crate::backward::problem::{Problem, Scope, Site, Target, in_order};
use crate::forward::{self, RunOptions};
use crate::pattern::{Cells, Rect};
use crate::{Budget, Pattern, Result};

/// Each stage looks this far back, and keeps half.
const STAGE: usize = 4;
/// The largest pattern, and longest period, for which a cycle is looked for.
const SMALL_POPULATION: u64 = 500;
const LONGEST_PERIOD: usize = 60;

/// Settles a deep question if stages can: by reaching an ancestor, or by refuting the first stage.
pub(super) fn search(target: &Target, scope: Scope, prior: &Prior, budget: &Budget) -> Result<Option<Findings>> {
    let (mut reached, mut left) = (target.pattern().clone(), target.generations());
    while left > 0 {
        let is_first = left == target.generations();
        let stage = Target::new(&reached, left.min(STAGE))?;
        let stage_scope = if is_first && scope == Scope::Window { scope } else { Scope::Auto };
        let findings = race(&stage, stage_scope, false, prior, budget)?;
        match findings.ending {
            Ending::Found => {}
            Ending::Refuted(_) if is_first => {
                return Ok(Some(Findings {
                    problem: pose(target, scope, Rect::default(), budget)?,
                    best: Vec::new(),
                    ..findings
                }));
            }
            _ => return Ok(None),
        }
        let kept = if left > STAGE { STAGE / 2 } else { left };
        (reached, left) = (descendant(&stage, &findings, stage.generations() - kept, prior, budget)?, left - kept);
    }
    confirm(target, scope, &target.locate(&reached)?, budget)
}

/// The earlier phase of a small oscillator or spaceship, if the target is one and the scope allows it.
pub(super) fn rewind(target: &Target, scope: Scope, budget: &Budget) -> Result<Option<Findings>> {
    let pattern = target.pattern();
    if !pattern.unspecified().is_empty() || target.population() > SMALL_POPULATION {
        return Ok(None);
    }
    let mut phases = vec![target.locate(pattern)?];
    let Some(start) = phases[0].bounds() else { return Ok(None) };
    let (mut now, step) = (pattern.clone(), RunOptions { generations: 1u8.into(), ..RunOptions::default() });
    for period in 1..=LONGEST_PERIOD {
        // Whatever stops the run, the search proper will meet and report.
        let Ok(next) = forward::run(&now, &step, &budget.quiet()) else { break };
        now = next.pattern;
        let cells = target.locate(&now)?;
        let Some(bounds) = cells.bounds() else { break };
        let (dx, dy) = (bounds.x - start.x, bounds.y - start.y);
        if cells == phases[0].clone().translated(dx, dy) {
            let laps = target.generations().div_ceil(period);
            let phase = phases.swap_remove(laps * period - target.generations());
            return confirm(target, scope, &phase.translated(-dx * laps as i64, -dy * laps as i64), budget);
        }
        phases.push(cells);
    }
    Ok(None)
}

/// The question, with room for the given rectangle if any size will do.
fn pose(target: &Target, scope: Scope, room: Rect, budget: &Budget) -> Result<Problem> {
    if target.is_open(scope) {
        target.within(target.live_bounds().union(&room), budget)
    } else {
        target.problem(scope, budget)
    }
}

/// The cells as findings, if they are an ancestor within the scope.
fn confirm(target: &Target, scope: Scope, cells: &Cells, budget: &Budget) -> Result<Option<Findings>> {
    let problem = pose(target, scope, cells.bounds().unwrap_or_default(), budget)?;
    let best = in_order(cells.iter().filter_map(|(x, y)| problem.site(x, y)).filter(|&site| problem.is_free(site)));
    Ok((problem.mismatches(&best) == 0).then_some(Findings { ending: Ending::Found, problem, best }))
}

/// A stage's ancestor, thinned, so many generations on.
fn descendant(
    stage: &Target,
    findings: &Findings,
    generation: usize,
    prior: &Prior,
    budget: &Budget,
) -> Result<Pattern> {
    let problem = &findings.problem;
    let readers = Readers::new(problem, budget)?;
    let mut finder = Finder::new(Draft::of(problem, &readers, &findings.best), prior);
    tidy(&mut finder, stage.population(), budget);
    let live: Vec<Site> = problem.sites().filter(|&site| finder.draft.is_live(generation, site)).collect();
    Ok(stage.ancestor(problem, &live))
}
