//! A request, checked and put in the terms of the model.

use super::options::{FindGoal, FindOptions, FindSymmetry};
use crate::backward::SymmetryGroup;
use crate::backward::problem::{CellSet, Constraints, Position, Question};
use crate::backward::solve::rows::Course;
use crate::grid::Topology;
use crate::pattern::{Cells, Point, Rect};
use crate::{Error, Grid, Pattern, Result, Rule, Symmetry};

/// No period up to this has more divisors than a search of any length has flags.
const LONGEST_PERIOD: u32 = 1000;
/// The length of an unbounded side.
const ENDLESS: i64 = 1 << 40;

pub(super) struct Search {
    pub rule: Rule,
    pub grid: Grid,
    pub frame: Rect,
    pub period: i64,
    pub shift: Position,
    pub goal: FindGoal,
    pub max_population: Option<u64>,
    /// The symmetry and the given cells.
    pub constraints: Constraints,
    /// After so many generations, generation 0 is back, turned and then moved. With a glide that is half the period.
    pub lap: (i64, Symmetry, Position),
    pub question: Question,
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(cause())) }
}

impl Search {
    pub fn new(rule: Rule, grid: Grid, options: &FindOptions) -> Result<Search> {
        let &FindOptions { period, shift, goal, max_population, .. } = options;
        require((1..=LONGEST_PERIOD).contains(&period), || {
            format!("the period must be from 1 to {LONGEST_PERIOD}, and not {period}")
        })?;
        require(goal != FindGoal::Limit(0), || "the limit must be at least 1".into())?;
        let (frame, period, (dx, dy)) = (frame(grid, options)?, i64::from(period), shift);
        let Rect { width, height, .. } = frame;
        require(dx.unsigned_abs() < width as u64 && dy.unsigned_abs() < height as u64, || {
            format!("the box is too small for the shift {dx},{dy}: each side must be longer than the shift along it")
        })?;
        let is_flat = matches!(grid.topology(), Topology::Walled | Topology::Torus { .. });
        require(is_flat || shift == (0, 0), || format!("the grid {grid} is twisted, so a shift means nothing on it"))?;

        let mut constraints = Constraints { given: options.given.clone(), ..Constraints::default() };
        let mut lap = (period, Symmetry::IDENTITY, shift);
        match options.symmetry {
            Some(FindSymmetry::Group(group)) if group != SymmetryGroup::C1 => {
                require(group.members().iter().all(|member| member.apply(dx, dy) == shift), || {
                    format!(
                        "the shift {dx},{dy} breaks the symmetry {group}: a ship's only mirror is its line of travel"
                    )
                })?;
                require(width == height || !group.needs_square(), || {
                    format!("the symmetry {group} needs a square box")
                })?;
                constraints.symmetry = Some(group);
            }
            Some(FindSymmetry::Glide) => lap = glide(rule, grid, frame, period, shift)?,
            _ => {}
        }
        if width.max(height) == ENDLESS {
            let (along, across) = if height == ENDLESS { (dy, dx) } else { (dx, dy) };
            require(along != 0 && across == 0, || {
                "a side of 0 is for spaceships, and the shift must lie along it".into()
            })?;
            require(matches!(goal, FindGoal::Limit(_)) && max_population.is_none() && options.given.is_none(), || {
                "a search of any length only finds ships, up to a limit; give the box a length for anything else".into()
            })?;
            let members = constraints.symmetry.map_or(&[][..], SymmetryGroup::members);
            require(members.iter().all(|&member| rule.transformed(member) == rule), || {
                format!("the rule {rule} does not keep the symmetry, which a search of any length needs")
            })?;
        }
        if let Some((given_width, given_height)) = options.given.as_ref().map(Pattern::size).transpose()? {
            let fits = |given: i64, side: i64| given <= side && (side - given) % 2 == 0;
            require(fits(given_width, width) && fits(given_height, height), || {
                format!(
                    "the given grid, {given_width}x{given_height}, cannot be centred in the box, {width}x{height}: each \
                     side of the box must be as long, or longer by an even number"
                )
            })?;
        }
        let question = pose(rule, grid, frame, lap, &constraints)?;
        Ok(Search { rule, grid, frame, period, shift, goal, max_population, constraints, lap, question })
    }

    /// The same question in another box with the same centre.
    pub fn question_in(&self, frame: Rect) -> Result<Question> {
        pose(self.rule, self.grid, frame, self.lap, &self.constraints)
    }

    pub fn is_endless(&self) -> bool {
        self.frame.width.max(self.frame.height) == ENDLESS
    }

    /// The box's sides, with 0 for one that is unbounded.
    pub fn size(&self) -> (i64, i64) {
        (self.frame.width % ENDLESS, self.frame.height % ENDLESS)
    }

    /// A search of any length as one down a strip, and the turn that takes the strip to the box.
    pub fn course(&self) -> (Course, Symmetry) {
        // At the speed of light a row's child is known no sooner than the row below it, so such a ship is begun at its back.
        let speed = (self.shift.0 + self.shift.1).abs();
        let rise = if speed < self.period { speed } else { -speed };
        let turn = Symmetry::all()
            .find(|turn| !turn.negate_x && turn.apply(0, -rise) == self.shift)
            .expect("it is orthogonal");
        let ((width, _), wraps) = (turn.reorder(self.frame.width, self.frame.height), self.grid.is_plain_torus());
        let course = Course {
            rule: self.rule.transformed(turn.inverse()),
            width: width as usize,
            is_walled: !self.grid.is_plane() && !wraps,
            wraps,
            period: self.period as usize,
            rise,
            is_symmetric: self.constraints.symmetry.is_some(),
            glides: self.glides(),
        };
        (course, turn)
    }

    pub fn glides(&self) -> bool {
        self.lap.0 != self.period
    }

    /// Whether one phase and place of a pattern is as good as another.
    pub fn takes_any_image(&self) -> bool {
        self.constraints.given.is_none()
            && !self.question.is_symmetric_only_at_first()
            && !matches!(self.goal, FindGoal::Most | FindGoal::Count)
    }

    /// The period and shift of each smaller period that a solution would also have this one by.
    pub fn fractions(&self) -> impl Iterator<Item = (i64, Position)> {
        let (period, (dx, dy)) = (self.period, self.shift);
        let divisors = (2..=period).filter(move |divisor| [period, dx, dy].iter().all(|number| number % divisor == 0));
        divisors.map(move |divisor| (period / divisor, (dx / divisor, dy / divisor)))
    }

    /// Cells, turned about the centre of the box and then moved. Any that cross a wall are lost.
    pub fn moved(&self, cells: &CellSet, turn: Symmetry, (dx, dy): Position) -> CellSet {
        let turned = cells.cells().map(|(x, y)| turn.apply_in((self.frame.width, self.frame.height), x, y));
        turned.filter_map(|(x, y)| self.question.space.resolve((x + dx, y + dy))).collect()
    }

    /// Cells as RLE: in the box if their place there matters, and otherwise in their own bounds.
    pub fn rle(&self, cells: &CellSet) -> Result<String> {
        let (cells, corner) = (cells.to_cells(), self.grid.corner());
        let own = cells.bounds().unwrap_or_default();
        let frame = if self.constraints.given.is_some() { self.frame } else { self.question.space.fitted(own) };
        let start = |at: i64, side: Option<u64>| if side.is_some() { 0 } else { at };
        let (x, y) = (start(frame.x, self.grid.width()), start(frame.y, self.grid.height()));
        let (cells, origin): (Cells, Point) = (cells.translated(-x, -y), (corner.0.into(), corner.1.into()));
        Pattern::new(cells, &origin, Rect::sized(frame.width, frame.height))
            .with_rule(self.rule)
            .placed_on(self.grid)?
            .to_rle()
    }
}

fn pose(
    rule: Rule,
    grid: Grid,
    frame: Rect,
    (period, turn, shift): (i64, Symmetry, Position),
    constraints: &Constraints,
) -> Result<Question> {
    constraints.apply(Question::periodic(rule, grid, frame, period as usize, shift, turn), frame)
}

/// The box, whose sides are the grid's where it has any.
fn frame(grid: Grid, options: &FindOptions) -> Result<Rect> {
    let given = options.given.as_ref().map(Pattern::size).transpose()?;
    let size = options.size.map(|(width, height)| (width.into(), height.into())).or(grid.size()).or(given);
    let sides = [grid.width(), grid.height()].map(|side| side.unwrap_or(0) as i64);
    let (width, height) = size.unwrap_or(sides.into());
    require([width, height].into_iter().zip(sides).all(|(own, side)| side == 0 || own == side), || {
        format!("the box {width}x{height} is not the grid {grid}: where the grid is bounded, it is the box")
    })?;
    require((width, height) != (0, 0), || "a search needs a box, such as 8x8, or 10x0 for any length".into())?;
    let [width, height] = [width, height].map(|side| if side == 0 { ENDLESS } else { side });
    Ok(Rect::sized(width, height))
}

/// Half a period of a pattern that glides.
fn glide(rule: Rule, grid: Grid, frame: Rect, period: i64, (dx, dy): Position) -> Result<(i64, Symmetry, Position)> {
    let mirrors = [Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::TRANSPOSE, Symmetry::ANTI_TRANSPOSE];
    // A diagonal mirror may lie half a cell off the box's diagonal, so that its shift need not be even.
    let half = (dx - dx / 2, dy / 2);
    let suits = |mirror: &Symmetry| mirror.apply(half.0, half.1) == (dx - half.0, dy - half.1);
    let mirror =
        mirrors.into_iter().find(|mirror| mirror.apply(dx, dy) == (dx, dy)).filter(suits).filter(|_| period % 2 == 0);
    let mirror = mirror.ok_or_else(|| {
        Error::invalid(format!(
            "the period {period} and the shift {dx},{dy} break glide symmetry, which needs an even period, and a shift \
             that is diagonal or else orthogonal and even"
        ))
    })?;
    require(!mirror.transpose || (frame.width == frame.height && grid.width() == grid.height()), || {
        "a diagonal glide needs a square box".into()
    })?;
    require(rule.transformed(mirror) == rule, || {
        format!("the rule {rule} is not its own mirror image, so nothing glides in it")
    })?;
    require(grid.topology() == Topology::Walled || grid.is_plain_torus(), || {
        format!("glide symmetry needs the plane, walls or a plain torus, and not the grid {grid}")
    })?;
    Ok((period / 2, mirror, half))
}
