//! A rule as files spell it: `B3/S23`, perhaps with `History` or `Super`, then perhaps `:` and a grid.

use super::excerpt::strip_suffix_any_case;
use crate::{Grid, Rule};

/// The states that a file's cells may have.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum States {
    #[default]
    Two,
    /// Seven states that record where cells have been. Odd ones are live.
    History,
    /// Likewise, with 26.
    Super,
    /// Any number, which count a live cell's age.
    Ages,
}

impl States {
    pub fn is_live(self, state: u32) -> Result<bool, String> {
        match (self, state) {
            (_, 0 | 1) => Ok(state == 1),
            (States::Ages, _) => Ok(true),
            (States::Two, _) => Err(format!("a cell has state {state}, but the rule has only states 0 and 1")),
            (_, 6) => {
                Err("a cell has state 6, which kills its neighbours, so no two-state pattern behaves the same".into())
            }
            (States::History, 7..) => Err(format!("a cell has state {state}, but a History rule's states end at 6")),
            (States::Super, 26..) => Err(format!("a cell has state {state}, but a Super rule's states end at 25")),
            _ => Ok(state % 2 == 1),
        }
    }
}

#[derive(Clone)]
pub(super) struct RuleText<'a> {
    pub rule: &'a str,
    pub states: States,
    pub grid: Option<&'a str>,
}

impl<'a> RuleText<'a> {
    pub fn split(text: &'a str) -> Self {
        let (full, grid) = text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid.trim())));
        let full = full.trim();
        let reduced =
            [("History", States::History), ("Super", States::Super)].into_iter().find_map(|(suffix, states)| {
                Some((strip_suffix_any_case(full, suffix).filter(|rule| !rule.is_empty())?, states))
            });
        let (rule, states) = reduced.unwrap_or((full, States::Two));
        RuleText { rule, states, grid }
    }

    pub fn is_valid(&self) -> bool {
        self.rule.parse::<Rule>().is_ok() && self.grid.is_none_or(|grid| grid.parse::<Grid>().is_ok())
    }

    /// The text for a rule and grid.
    pub fn join(rule: Rule, grid: Grid) -> String {
        if grid.is_plane() { rule.to_string() } else { format!("{rule}:{grid}") }
    }
}
