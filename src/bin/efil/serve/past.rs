//! Questions about the ancestors of the board on show.

use std::fmt::{self, Display};
use std::time::Duration;

use efil::backward::{
    self, Ancestry, BackOptions, Certainty, CountOptions, EdenOptions, EstimateOptions, EstimateStatus, Goal, Scope,
    Status, Verdict,
};
use efil::timeline::{History, Past};
use efil::{BigInt, Bounds, Budget, Error, Limit, Partial, Pattern, Result};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, json};

use super::command_line::{Answer, of_board};
use super::editing;
use super::wire::{cell_map, figure, saved};

/// How long an exact count may take before an estimate stands in for it.
const QUICK_COUNT: Duration = Duration::from_millis(1200);
/// How long the smallest parent or the nearest board is improved, since proving it the best may never end.
const IMPROVING: Duration = Duration::from_secs(10);
/// How long a proved Garden of Eden waits for a smaller orphan.
const SHRINKING: Duration = Duration::from_secs(3);

/// The values in a map of forced cells, besides 0 for a cell that can be either.
const FORCED_DEAD: u8 = 1;
const FORCED_LIVE: u8 = 2;
const UNDECIDED: u8 = 3;

/// How far back the ancestors are, and where they may lie.
#[derive(Clone, Copy, Deserialize)]
pub struct Room {
    #[serde(deserialize_with = "window_or_margin")]
    pub scope: Scope,
    generations: u16,
}

fn window_or_margin<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Scope, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text == "window" { Ok(Scope::Window) } else { text.parse().map(Scope::Margin).map_err(de::Error::custom) }
}

impl Room {
    /// A bounded grid has no room to choose.
    fn on(self, board: &Pattern) -> Room {
        if board.grid().width().and(board.grid().height()).is_some() {
            Room { scope: Scope::Auto, ..self }
        } else {
            self
        }
    }

    fn back_options(self) -> BackOptions {
        let mut options = BackOptions::default();
        (options.scope, options.generations) = (self.scope, self.generations.into());
        options
    }

    fn around(self, board: &Pattern) -> Option<Bounds> {
        let reach = match self.scope {
            Scope::Margin(margin) => margin,
            Scope::Window => self.generations.into(),
            _ => return None,
        };
        let Bounds { x, y, width, height } = board.frame();
        let along = |side: Option<u64>, start: &BigInt, length| match side {
            Some(side) => (-BigInt::from(side / 2), side.into()),
            None => (start - reach, length + 2 * u64::from(reach)),
        };
        let ((x, width), (y, height)) =
            (along(board.grid().width(), x, width), along(board.grid().height(), y, height));
        Some(Bounds { x, y, width, height })
    }
}

/// As the command's flags, with a space after each.
impl Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.generations != 1 {
            write!(f, "--gens {} ", self.generations)?;
        }
        match self.scope {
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

pub fn count(board: &Pattern, room: Room, must_be_exact: bool, budget: &Budget) -> Result<Answer> {
    let (room, mut options) = (room.on(board), CountOptions::default());
    (options.scope, options.generations) = (room.scope, room.generations.into());
    // Only parents can be estimated.
    let must_be_exact = must_be_exact || room.generations != 1;
    let answer = |verb, exact: Option<String>, estimate: Value| {
        let value = json!({ "exact": exact, "estimate": estimate, "region": room.around(board) });
        Ok(Answer::new(value, of_board(verb, board, room)))
    };
    let allowed = if must_be_exact { budget.clone() } else { budget.clone().with_timeout(QUICK_COUNT) };
    match backward::count(board, &options, &allowed) {
        Ok(counted) => return answer("count", Some(counted.count.to_string()), Value::Null),
        Err(error) if must_be_exact || error.limit().is_none_or(|limit| limit == Limit::Interrupted) => {
            return Err(error);
        }
        Err(_) => {}
    }
    let mut options = EstimateOptions::default();
    options.scope = room.scope;
    let estimate = backward::estimate(board, &options, budget)?;
    match estimate.status {
        EstimateStatus::Estimated => answer("estimate", None, json!(estimate)),
        EstimateStatus::None => answer("estimate", Some("0".into()), Value::Null),
        _ => Err(undecided(&estimate)),
    }
}

/// `place` is the history that the board is in, and its generation there.
pub fn parent(
    board: &Pattern,
    place: (&History, &BigInt),
    room: Room,
    which: Which,
    budget: &Budget,
) -> Result<Answer> {
    let (room, mut options, mut budget) = (room.on(board), room.on(board).back_options(), budget.clone());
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
            (options.fewest, budget) = (true, budget.with_timeout(IMPROVING));
            format!("--fewest --timeout {}", IMPROVING.as_secs())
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
            let past = Past { ancestor: parent.pattern, depth: options.generations };
            let (offer, total) = (Offer::of_ancestor(past, board, place, &budget)?, is_short.then_some(listed));
            let Ancestry { optimal, uniform, .. } = ancestry;
            json!({ "offer": offer, "index": index, "total": total, "optimal": optimal, "uniform": uniform })
        }
        None if ancestry.status == Status::None => Value::Null,
        None => return Err(undecided(&ancestry)),
    };
    Ok(Answer::new(value, of_board("back", board, format_args!("{room}{flags}"))))
}

/// The board that has a parent and differs least from this one.
pub fn nearest(board: &Pattern, budget: &Budget) -> Result<Answer> {
    let mut options = BackOptions::default();
    options.goal = Goal::Closest;
    let mut ancestry = backward::back(board, &options, &budget.clone().with_timeout(IMPROVING))?;
    let Some(parent) = ancestry.ancestors.pop() else { return Err(undecided(&ancestry)) };
    let past = Past { ancestor: parent.pattern, depth: 1 };
    let start = editing::renewed(&past.descendant(budget)?)?;
    let offer = Offer::new(&start.clone(), &History { start, past: Some(past) }, 0, Fit::Restarts);
    let value = json!({ "offer": offer, "mismatches": parent.mismatches, "optimal": ancestry.optimal });
    Ok(Answer::new(value, of_board("back", board, format_args!("--closest --timeout {}", IMPROVING.as_secs()))))
}

/// A pattern to lay over the board, and a history in which the user may go to it.
#[derive(Serialize)]
struct Offer {
    figure: Value,
    population: String,
    saved: String,
    generation: String,
    fit: Fit,
}

/// How an offer's history stands to the one on show.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Fit {
    /// It has the same start, and a deeper or another past.
    Continues,
    /// It starts from another board, or from a later generation.
    Restarts,
    /// It starts from the board with more cells around it, which the parent of a window makes too.
    Spills,
}

impl Offer {
    fn new(shown: &Pattern, history: &History, generation: i64, fit: Fit) -> Offer {
        let (population, generation) = (shown.population().to_string(), generation.to_string());
        Offer { figure: figure(shown), population, saved: saved(history), generation, fit }
    }

    fn of_ancestor(mut past: Past, board: &Pattern, place: (&History, &BigInt), budget: &Budget) -> Result<Offer> {
        let (start, fit) = match usize::try_from(-place.1) {
            _ if !past.leads_to(board, budget)? => (editing::renewed(&past.descendant(budget)?)?, Fit::Spills),
            Ok(depth) => {
                past.depth += depth;
                (place.0.start.clone(), Fit::Continues)
            }
            Err(_) => (editing::renewed(board)?, Fit::Restarts),
        };
        let generation = -(past.depth as i64);
        Ok(Offer::new(&past.ancestor.clone(), &History { start, past: Some(past) }, generation, fit))
    }
}

/// Why a result holds no answer.
fn undecided(result: &dyn Partial) -> Error {
    result.finished().err().unwrap_or_else(|| Error::gave_up(Limit::Reach, "no answer yet"))
}

pub fn eden(board: &Pattern, budget: &Budget) -> Result<Answer> {
    let mut options = EdenOptions::default();
    let mut eden = backward::eden(board, &options, budget)?;
    if eden.verdict == Verdict::GardenOfEden {
        options.shrink = true;
        let shrunk = backward::eden(board, &options, &budget.clone().with_timeout(SHRINKING))?;
        (eden.orphan, eden.gave_up) = (shrunk.orphan.or(eden.orphan), shrunk.gave_up);
    }
    if !matches!(eden.verdict, Verdict::GardenOfEden | Verdict::HasParent) {
        return Err(undecided(&eden));
    }
    let orphan = eden.orphan.and_then(|orphan| {
        let (width, height) =
            i64::try_from(&orphan.frame().width).ok().zip(i64::try_from(&orphan.frame().height).ok())?;
        let mut free = orphan.unspecified_cells().into_iter().peekable();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        cell_map(orphan.frame(), &mut cells.map(|cell| free.next_if_eq(&cell).is_none().into())).ok()
    });
    let value =
        json!({ "is_garden": eden.verdict == Verdict::GardenOfEden, "orphan": orphan, "gave_up": eden.gave_up });
    Ok(Answer::new(value, of_board("eden", board, "--shrink")))
}

pub fn forced(board: &Pattern, room: Room, budget: &Budget) -> Result<Answer> {
    let (room, mut options) = (room.on(board), room.on(board).back_options());
    options.goal = Goal::Forced;
    let ancestry = backward::back(board, &options, budget)?;
    let value = match ancestry.forced {
        Some(forced) => {
            let mut values = forced.cells.iter().map(|certainty| match certainty {
                Certainty::Varies => 0,
                Certainty::Dead => FORCED_DEAD,
                Certainty::Live => FORCED_LIVE,
                _ => UNDECIDED,
            });
            json!({ "map": cell_map(forced.pattern.frame(), &mut values)?, "gave_up": ancestry.gave_up })
        }
        None if ancestry.status == Status::None => Value::Null,
        None => return Err(undecided(&ancestry)),
    };
    Ok(Answer::new(value, of_board("back", board, format_args!("{room}--forced"))))
}

pub fn chances(board: &Pattern, room: Room, budget: &Budget) -> Result<Answer> {
    let (room, mut options) = (room.on(board), EstimateOptions::default());
    (options.scope, options.map) = (room.scope, true);
    let estimate = backward::estimate(board, &options, budget)?;
    let value = match estimate.chances {
        Some(chances) if estimate.status == EstimateStatus::Estimated => {
            cell_map(&chances.bounds, &mut chances.values.iter().map(|chance| (chance * 255.0).round() as u8))?
        }
        _ if estimate.status == EstimateStatus::None => Value::Null,
        _ => return Err(undecided(&estimate)),
    };
    Ok(Answer::new(value, of_board("estimate", board, format_args!("{room}--map chances.png"))))
}
