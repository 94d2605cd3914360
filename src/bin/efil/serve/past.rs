//! Questions about the parents of the board on show.

use std::fmt::{self, Display};
use std::time::Duration;

use efil::backward::{
    self, Ancestor, Ancestry, BackOptions, Certainty, CountOptions, EdenOptions, EstimateOptions, EstimateStatus, Goal,
    Scope, Status, Verdict,
};
use efil::forward::Universe;
use efil::{BigInt, Bounds, Budget, Limit, Pattern};
use serde::Deserialize;
use serde_json::{Value, json};

use super::command_line::{Answer, of_board};
use super::document::Saved;
use super::editing;
use super::wire::{CellMap, Fault, Reply, bounds, figure};
use crate::timeline::Past;

/// How long an exact count may take before an estimate stands in for it.
const QUICK_COUNT: Duration = Duration::from_millis(1200);
/// How long the smallest parent or the nearest board is improved, since proving it the best may never end.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a proved Garden of Eden waits for a smaller orphan.
const SHRINKING: Duration = Duration::from_secs(3);

/// The values in a map of forced cells, besides 0 for a cell that can be either.
const FORCED_DEAD: u8 = 1;
const FORCED_LIVE: u8 = 2;
const UNDECIDED: u8 = 3;

/// Where parents may lie, as the page offers it: `"window"`, or a margin.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Room(Scope);

impl TryFrom<String> for Room {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Room, Self::Error> {
        Ok(Room(if text == "window" { Scope::Window } else { Scope::Margin(text.parse()?) }))
    }
}

impl Room {
    /// A bounded grid has no room to choose.
    fn on(self, board: &Pattern) -> Room {
        if board.grid().width().and(board.grid().height()).is_some() { Room(Scope::Auto) } else { self }
    }

    fn around(self, board: &Pattern) -> Option<Bounds> {
        let reach = match self.0 {
            Scope::Margin(margin) => margin,
            Scope::Window => 1,
            _ => return None,
        };
        let Bounds { x, y, width, height, .. } = board.frame();
        let along = |side: Option<u64>, start: &BigInt, length| match side {
            Some(side) => (-BigInt::from(side / 2), side.into()),
            None => (start - reach, length + 2 * u64::from(reach)),
        };
        let ((x, width), (y, height)) =
            (along(board.grid().width(), x, width), along(board.grid().height(), y, height));
        Some(bounds((x, y), width, height))
    }
}

/// As the command's flag, with a space after it.
impl Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Scope::Margin(margin) => write!(f, "--margin {margin} "),
            Scope::Window => f.write_str("--window "),
            _ => Ok(()),
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "choice", rename_all = "lowercase")]
pub enum Which {
    /// The one at this place in the list, from 1. After the last comes the first.
    Listed {
        index: u64,
    },
    Random {
        seed: u64,
    },
    Smallest,
    Symmetric {
        symmetry: String,
    },
}

pub fn count(board: &Pattern, room: Room, insists: bool, budget: &Budget) -> Reply<Answer> {
    let (room, mut options) = (room.on(board), CountOptions::default());
    options.scope = room.0;
    let answer = |verb, exact: Option<String>, estimate: Value| {
        let value = json!({ "exact": exact, "estimate": estimate, "region": room.around(board) });
        Ok(Answer::new(value, of_board(verb, board, room)))
    };
    let allowed = if insists { budget.clone() } else { budget.clone().with_timeout(QUICK_COUNT) };
    match backward::count(board, &options, &allowed) {
        Ok(counted) => return answer("count", Some(counted.count.to_string()), Value::Null),
        Err(error) if insists || error.limit().is_none_or(|limit| limit == Limit::Interrupted) => {
            return Err(error.into());
        }
        Err(_) => {}
    }
    let mut options = EstimateOptions::default();
    options.scope = room.0;
    let estimate = backward::estimate(board, &options, budget)?;
    match estimate.status {
        EstimateStatus::Estimated => answer("estimate", None, json!(estimate)),
        EstimateStatus::None => answer("estimate", Some("0".into()), Value::Null),
        _ => Err(Fault::undecided(estimate.gave_up, estimate.known)),
    }
}

pub fn parent(board: &Pattern, room: Room, which: Which, budget: &Budget) -> Reply<Answer> {
    let (room, mut options, mut budget) = (room.on(board), BackOptions::default(), budget.clone());
    options.scope = room.0;
    let flags = match which {
        Which::Listed { index } => {
            options.goal = Goal::Several(index);
            format!("--limit {index}")
        }
        Which::Random { seed } => {
            (options.goal, options.seed) = (Goal::Random(1), seed);
            format!("--random --seed {seed}")
        }
        Which::Smallest => {
            (options.fewest, budget) = (true, budget.with_timeout(PATIENCE));
            format!("--fewest --timeout {}", PATIENCE.as_secs())
        }
        Which::Symmetric { symmetry } => {
            let group = options.constraints.symmetry.insert(symmetry.parse()?);
            format!("--symmetry '{group}'")
        }
    };
    let (mut first, mut last, mut listed) = (None, None, 0);
    let ancestry = backward::back_each(board, &options, &budget, |ancestor| {
        first.get_or_insert_with(|| ancestor.clone());
        (last, listed) = (Some(ancestor), listed + 1);
        Ok(())
    })?;
    let is_short = matches!(options.goal, Goal::Several(limit) if listed < limit);
    let (chosen, index) = if is_short { (first.filter(|_| ancestry.gave_up.is_none()), 1) } else { (last, listed) };
    let value = match chosen {
        Some(parent) => {
            let mut choice = offer(&parent.pattern, board.clone(), &parent, &ancestry);
            (choice["index"], choice["total"]) = (index.into(), is_short.then_some(listed).into());
            choice
        }
        None if ancestry.status == Status::None => Value::Null,
        None => return Err(Fault::undecided(ancestry.gave_up, ancestry.known)),
    };
    Ok(Answer::new(value, of_board("back", board, format_args!("{room}{flags}"))))
}

/// The board that has a parent and differs least from this one.
pub fn nearest(board: &Pattern, budget: &Budget) -> Reply<Answer> {
    let mut options = BackOptions::default();
    options.goal = Goal::Closest;
    let mut ancestry = backward::back(board, &options, &budget.clone().with_timeout(PATIENCE))?;
    let Some(parent) = ancestry.ancestors.pop() else { return Err(Fault::undecided(ancestry.gave_up, ancestry.known)) };
    let mut universe = Universe::new(&parent.pattern)?;
    // The search may have been stopped, and its answer is still wanted.
    universe.advance(1, &Budget::default().with_memory(budget.memory()))?;
    let child = editing::renewed(&universe.into_pattern())?;
    let command = of_board("back", board, format_args!("--closest --timeout {}", PATIENCE.as_secs()));
    Ok(Answer::new(offer(&child, child.clone(), &parent, &ancestry), command))
}

/// A pattern to lay over the board, and the history that the user may take up in its stead.
fn offer(shown: &Pattern, start: Pattern, parent: &Ancestor, ancestry: &Ancestry) -> Value {
    json!({
        "figure": figure(shown),
        "saved": Saved::new(start, Some(Past { ancestor: parent.pattern.clone(), depth: 1 })).text(),
        "population": parent.population,
        "mismatches": parent.mismatches,
        "optimal": ancestry.optimal,
        "uniform": ancestry.uniform,
    })
}

pub fn eden(board: &Pattern, budget: &Budget) -> Reply<Answer> {
    let mut options = EdenOptions::default();
    let mut eden = backward::eden(board, &options, budget)?;
    if eden.verdict == Verdict::GardenOfEden {
        options.shrink = true;
        let shrunk = backward::eden(board, &options, &budget.clone().with_timeout(SHRINKING))?;
        (eden.orphan, eden.gave_up) = (shrunk.orphan.or(eden.orphan), shrunk.gave_up);
    }
    if !matches!(eden.verdict, Verdict::GardenOfEden | Verdict::HasParent) {
        return Err(Fault::undecided(eden.gave_up, eden.known));
    }
    let orphan = eden.orphan.and_then(|orphan| {
        let mut map = CellMap::filled(orphan.frame(), 1).ok()?;
        map.mark(orphan.unspecified_cells(), 0);
        Some(map.into_json())
    });
    let value =
        json!({ "is_garden": eden.verdict == Verdict::GardenOfEden, "orphan": orphan, "gave_up": eden.gave_up });
    Ok(Answer::new(value, of_board("eden", board, "--shrink")))
}

pub fn forced(board: &Pattern, room: Room, budget: &Budget) -> Reply<Answer> {
    let (room, mut options) = (room.on(board), BackOptions::default());
    (options.scope, options.goal) = (room.0, Goal::Forced);
    let ancestry = backward::back(board, &options, budget)?;
    let value = match ancestry.forced {
        Some(forced) => {
            let mut map = CellMap::filled(forced.bounds(), 0)?;
            for (value, certainty) in map.values.iter_mut().zip(forced.cells()) {
                *value = match certainty {
                    Certainty::Varies => 0,
                    Certainty::Dead => FORCED_DEAD,
                    Certainty::Live => FORCED_LIVE,
                    _ => UNDECIDED,
                };
            }
            let mut value = map.into_json();
            value["gave_up"] = json!(ancestry.gave_up);
            value
        }
        None if ancestry.status == Status::None => Value::Null,
        None => return Err(Fault::undecided(ancestry.gave_up, ancestry.known)),
    };
    Ok(Answer::new(value, of_board("back", board, format_args!("{room}--forced"))))
}

pub fn chances(board: &Pattern, room: Room, budget: &Budget) -> Reply<Answer> {
    let (room, mut options) = (room.on(board), EstimateOptions::default());
    (options.scope, options.map) = (room.0, true);
    let estimate = backward::estimate(board, &options, budget)?;
    let value = match estimate.chances {
        Some(chances) if estimate.status == EstimateStatus::Estimated => {
            let mut map = CellMap::filled(chances.bounds(), 0)?;
            map.values = chances.values().iter().map(|chance| (chance * f32::from(u8::MAX)).round() as u8).collect();
            map.into_json()
        }
        _ if estimate.status == EstimateStatus::None => Value::Null,
        _ => return Err(Fault::undecided(estimate.gave_up, estimate.known)),
    };
    Ok(Answer::new(value, of_board("estimate", board, format_args!("{room}--map chances.png"))))
}
