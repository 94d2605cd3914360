//! The symmetries that an ancestor can be asked to have.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::quoted;
use crate::{Error, Result, Rule, Symmetry};

/// A set of symmetries that a pattern has, all about one centre.
///
/// It is read from, and printed as, the name that search programs such as rlifesrc use, and is also read from a word that
/// needs no quotes in a shell.
///
/// ```
/// use efil::backward::SymmetryGroup;
/// assert_eq!("left-right".parse::<SymmetryGroup>()?.to_string(), "D2|");
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymmetryGroup {
    /// `C1` or `none`: no symmetry is asked for.
    C1,
    /// `C2` or `half-turn`.
    C2,
    /// `C4` or `quarter-turn`.
    C4,
    /// `D2|` or `left-right`: the left half mirrors the right.
    LeftRight,
    /// `D2-` or `top-bottom`: the top half mirrors the bottom.
    TopBottom,
    /// `D2\` or `diagonal`: a mirror from the top left to the bottom right.
    Diagonal,
    /// `D2/` or `antidiagonal`: a mirror from the bottom left to the top right.
    Antidiagonal,
    /// `D4+` or `both-axes`.
    BothAxes,
    /// `D4x` or `both-diagonals`.
    BothDiagonals,
    /// `D8` or `all`.
    D8,
}

const GROUPS: [(SymmetryGroup, [&str; 2], &[Symmetry]); 10] = {
    use Symmetry as S;
    use SymmetryGroup::*;
    [
        (C1, ["C1", "none"], &[S::IDENTITY]),
        (C2, ["C2", "half-turn"], &[S::IDENTITY, S::ROTATE_180]),
        (C4, ["C4", "quarter-turn"], &[S::IDENTITY, S::ROTATE_180, S::ROTATE_CW, S::ROTATE_CCW]),
        (LeftRight, ["D2|", "left-right"], &[S::IDENTITY, S::FLIP_X]),
        (TopBottom, ["D2-", "top-bottom"], &[S::IDENTITY, S::FLIP_Y]),
        (Diagonal, ["D2\\", "diagonal"], &[S::IDENTITY, S::TRANSPOSE]),
        (Antidiagonal, ["D2/", "antidiagonal"], &[S::IDENTITY, S::ANTI_TRANSPOSE]),
        (BothAxes, ["D4+", "both-axes"], &[S::IDENTITY, S::ROTATE_180, S::FLIP_X, S::FLIP_Y]),
        (BothDiagonals, ["D4x", "both-diagonals"], &[S::IDENTITY, S::ROTATE_180, S::TRANSPOSE, S::ANTI_TRANSPOSE]),
        (
            D8,
            ["D8", "all"],
            &[
                S::IDENTITY,
                S::ROTATE_180,
                S::ROTATE_CW,
                S::ROTATE_CCW,
                S::FLIP_X,
                S::FLIP_Y,
                S::TRANSPOSE,
                S::ANTI_TRANSPOSE,
            ],
        ),
    ]
};

impl SymmetryGroup {
    /// The symmetries in the group, the identity first.
    pub fn members(self) -> &'static [Symmetry] {
        GROUPS[self as usize].2
    }

    pub(crate) fn keeps(self, rule: Rule) -> bool {
        self.members().iter().all(|&symmetry| rule.transformed(symmetry) == rule)
    }

    /// Whether it exchanges rows and columns.
    pub(crate) fn needs_square(self) -> bool {
        self.members().iter().any(|member| member.transpose)
    }
}

impl Display for SymmetryGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(GROUPS[*self as usize].1[0])
    }
}

impl FromStr for SymmetryGroup {
    type Err = Error;

    fn from_str(text: &str) -> Result<SymmetryGroup> {
        let wanted = text.trim().replace('_', "-");
        let named = GROUPS.iter().find(|(_, names, _)| names.iter().any(|name| name.eq_ignore_ascii_case(&wanted)));
        named.map(|&(group, ..)| group).ok_or_else(|| {
            let names = GROUPS.map(|(_, [name, word], _)| format!("{name} ({word})")).join(", ");
            Error::invalid(format!("{} is not a symmetry; they are {names}", quoted(text)))
        })
    }
}
