//! The page's edits, in terms of the library's geometry.

use efil::{BigInt, BigUint, Bounds, Error, Grid, Pattern, Result, Symmetry};
use rustc_hash::FxHashSet;
use serde::Deserialize;

/// The most cells in the box around one stroke of unspecified cells, which is more than a screen shows.
const MOST_STROKE_AREA: u32 = 1 << 24;

/// The dead cells between an added pattern and those that it was moved clear of. Nearer cells would interact.
const GAP: u8 = 2;
/// How many obstacles an added pattern is moved past. Further would be too far from where the user pointed.
const MOST_SHIFTS: usize = 4;

type Point = (BigInt, BigInt);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Live,
    Dead,
    Unspecified,
}

/// A piece that floats over the rest of the board, so that moving it across other cells does not pick them up.
#[derive(Clone)]
pub struct Lifted {
    /// The selection.
    pub area: Bounds,
    under: Pattern,
    /// On the plane, where it can be turned whatever the board's grid.
    piece: Pattern,
}

impl Lifted {
    /// The cells of `area`, taken out of the board.
    pub fn out_of(board: &Pattern, area: Bounds) -> Result<Lifted> {
        let piece = on_the_plane(&cropped(board, &area)?)?;
        let solid = piece.union(&Pattern::from_cells(unspecified(&piece))?)?;
        Ok(Lifted { area, under: board.difference(&solid)?, piece })
    }

    /// Another pattern, as near to a cell of the board as it can lie within the grid and clear of live cells.
    pub fn over(board: &Pattern, pattern: &Pattern, centre: &Point) -> Result<Lifted> {
        let piece = tightened(&on_the_plane(pattern)?)?;
        let lifted = Lifted { area: piece.frame().clone(), under: board.clone(), piece }.centred_on(centre)?;
        let (wanted, others) = (within(board.grid(), lifted.area.clone()), on_the_plane(board)?);
        let distance = |place: &Bounds| (&place.x - &wanted.x).magnitude() + (&place.y - &wanted.y).magnitude();
        let places = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|direction| clear_of(&others, wanted.clone(), direction));
        let fitting = places.into_iter().flatten().filter(|place| within(board.grid(), place.clone()) == *place);
        let Bounds { x, y, .. } = fitting.min_by_key(distance).unwrap_or_else(|| wanted.clone());
        lifted.moved_to((x, y))
    }

    pub fn moved_to(self, corner: Point) -> Result<Lifted> {
        let piece = self.piece.translated(&corner.0 - &self.area.x, &corner.1 - &self.area.y)?;
        Ok(Lifted { area: Bounds { x: corner.0, y: corner.1, ..self.area }, piece, under: self.under })
    }

    /// Turned or mirrored about its centre, which four quarter turns leave where it was.
    pub fn transformed(self, symmetry: Symmetry) -> Result<Lifted> {
        let Bounds { x, y, width, height } = &self.area;
        let (across, down) = (BigInt::from(width.clone()), BigInt::from(height.clone()));
        let corners = Pattern::from_cells([(x.clone(), y.clone()), (x + &across - 1, y + &down - 1)])?;
        let (area, piece) = (corners.transformed(symmetry)?.frame().clone(), self.piece.transformed(symmetry)?);
        Lifted { area, piece, under: self.under }.centred_on(&(x + across / 2, y + down / 2))
    }

    /// The board with the piece where it is now.
    pub fn board(&self) -> Result<Pattern> {
        let joined = self.under.union(&self.piece).map_err(|error| match error {
            Error::Invalid(_) => Error::Invalid("those cells would not fit on the grid there".into()),
            other => other,
        });
        renewed(&joined?)
    }

    pub fn deleted(&self) -> Result<Pattern> {
        renewed(&self.under)
    }

    fn centred_on(self, (x, y): &Point) -> Result<Lifted> {
        let half = |side: &BigUint| BigInt::from(side / 2u8);
        let corner = (x - half(&self.area.width), y - half(&self.area.height));
        self.moved_to(corner)
    }
}

/// `area`, moved as little as puts it on the grid, if it fits.
fn within(grid: Grid, mut area: Bounds) -> Bounds {
    for (side, start, length) in [(grid.width(), &mut area.x, &area.width), (grid.height(), &mut area.y, &area.height)]
    {
        let Some(side) = side else { continue };
        let first = -BigInt::from(side / 2);
        *start = start.clone().min(&first + side - BigInt::from(length.clone())).max(first);
    }
    area
}

/// `area`, moved in one direction until none of `others` lies in it.
fn clear_of(others: &Pattern, mut area: Bounds, direction: (i8, i8)) -> Option<Bounds> {
    let signed = |length: &BigUint| BigInt::from(length.clone());
    for _ in 0..=MOST_SHIFTS {
        let Some(obstacle) = cropped(others, &area).ok()?.bounds() else { return Some(area) };
        match direction {
            (1, _) => area.x = obstacle.x + signed(&obstacle.width) + GAP,
            (-1, _) => area.x = obstacle.x - signed(&area.width) - GAP,
            (_, 1) => area.y = obstacle.y + signed(&obstacle.height) + GAP,
            _ => area.y = obstacle.y - signed(&area.height) - GAP,
        }
    }
    None
}

pub fn painted(board: &Pattern, cells: Vec<Point>, state: State) -> Result<Pattern> {
    let stroke = Pattern::from_cells(cells)?;
    renewed(&match state {
        State::Live => board.union(&stroke)?,
        State::Dead => board.difference(&stroke)?,
        State::Unspecified => board.difference(&stroke)?.union(&made_unspecified(&stroke)?)?,
    })
}

/// An empty board with the same rule and grid.
pub fn blank(board: &Pattern) -> Result<Pattern> {
    Pattern::from_cells::<i8>([])?.with_rule(board.rule()).with_grid(board.grid())
}

/// The board under another rule or on another grid. It is centred on a new grid, as `--grid` does.
pub fn resettled(board: &Pattern, rule: Option<&str>, grid: Option<&str>) -> Result<Pattern> {
    renewed(&tightened(board)?.with_overrides(rule, grid)?)
}

pub fn cropped(board: &Pattern, area: &Bounds) -> Result<Pattern> {
    let Bounds { x, y, width, height } = area.clone();
    board.cropped(x, y, width, height)
}

pub fn on_the_plane(pattern: &Pattern) -> Result<Pattern> {
    match pattern.grid() {
        Grid::PLANE => Ok(pattern.clone()),
        _ => Pattern::from_cells::<i8>([])?.with_rule(pattern.rule()).union(pattern),
    }
}

/// The same cells as the start of a new history: at generation 0, unnamed, and in the least box that holds them.
pub fn renewed(board: &Pattern) -> Result<Pattern> {
    tightened(&blank(board)?.union(board)?)
}

fn tightened(pattern: &Pattern) -> Result<Pattern> {
    let last = |start: &BigInt, length: BigUint| start + BigInt::from(length) - 1;
    let live = pattern.bounds().map(|Bounds { x, y, width, height }| [(last(&x, width), last(&y, height)), (x, y)]);
    let extremes = Pattern::from_cells(live.into_iter().flatten().chain(unspecified(pattern)))?;
    if extremes.frame() == pattern.frame() { Ok(pattern.clone()) } else { cropped(pattern, extremes.frame()) }
}

fn unspecified(pattern: &Pattern) -> impl Iterator<Item = Point> {
    let corner = pattern.frame();
    pattern.unspecified_cells().into_iter().map(move |(x, y)| (&corner.x + x, &corner.y + y))
}

fn made_unspecified(stroke: &Pattern) -> Result<Pattern> {
    let Bounds { x, y, width, height } = stroke.frame();
    let size = u32::try_from(width).ok().zip(u32::try_from(height).ok());
    let Some((width, height)) = size.filter(|_| width * height <= MOST_STROKE_AREA.into()) else {
        return Err(Error::Invalid(format!("one stroke spans at most {MOST_STROKE_AREA} cells")));
    };
    let cells: FxHashSet<(i64, i64)> = stroke.live_cells()?.into_iter().collect();
    let state = |x: u32, y: u32| (!cells.contains(&(x.into(), y.into()))).then_some(false);
    Pattern::from_fn(width, height, state)?.translated(x.clone(), y.clone())
}
