//! Grids as text: efil's names, and Golly's suffixes.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Grid, Topology};
use crate::error::{Error, Result, quoted};

/// One side in Golly's notation, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    mirrored: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Side> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Some(Side {
            length: length.strip_suffix('*').unwrap_or(length).parse().ok()?,
            mirrored: length.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

impl Grid {
    /// Like `parse`, but a bare `torus` or `walled` takes the size `natural`.
    pub(crate) fn parse_or_size(text: &str, natural: Option<(u64, u64)>) -> Result<Grid> {
        let lower: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect();
        let lower = lower.strip_prefix(':').unwrap_or(&lower);
        let sized = |size: &str| -> Result<(u64, u64)> {
            if size.is_empty() {
                let natural = natural.filter(|&(width, height)| width > 0 && height > 0);
                return natural.ok_or_else(|| Error::invalid(format!("give it a size, as in {lower}:30x20")));
            }
            let (width, height) = size.split_once(['x', ',', '×']).unwrap_or((size, size));
            (width.parse().ok().zip(height.parse().ok()))
                .ok_or_else(|| Error::invalid("the size must be width x height, as in torus:30x20"))
        };
        match lower.split_once(':').unwrap_or((lower, "")) {
            ("plane", "") => Ok(Grid::PLANE),
            ("plane", _) => Err(Error::invalid("the plane has no size; a board with dead edges is walled:WxH")),
            ("torus", size) => sized(size).and_then(|(width, height)| Grid::torus(width, height)),
            ("walled", size) => sized(size).and_then(|(width, height)| Grid::walled(width, height)),
            _ => parse_golly(lower),
        }
        .map_err(|cause| Error::invalid(format!("grid {}: {cause}", quoted(text.trim()))))
    }
}

fn parse_golly(lower: &str) -> Result<Grid> {
    let unknown = || Error::invalid("expected plane, torus:WxH, walled:WxH, or Golly's notation such as K30*,20");
    let (letter, sides) = lower.split_at_checked(1).ok_or_else(unknown)?;
    let (across, down) = match sides.split_once(',') {
        Some((across, down)) => Side::parse(across).zip(Side::parse(down)),
        None => Side::parse(sides).map(|side| (side, Side { mirrored: false, shift: 0, ..side })),
    }
    .ok_or_else(unknown)?;
    let topology = match letter {
        "k" if across.mirrored && down.mirrored => return Err(Error::invalid("a Klein bottle has only one star")),
        "k" => {
            let (mirrored, plain) = if across.mirrored { (across, down) } else { (down, across) };
            if plain.shift != 0 {
                return Err(Error::invalid("a Klein bottle's shift must be on the starred side"));
            }
            Topology::Klein { mirrors_x: across.mirrored, shifted: mirrored.shift != 0 }
        }
        _ if across.mirrored || down.mirrored => return Err(Error::invalid("only a Klein bottle has a star")),
        "t" => Topology::Torus { shift_x: across.shift, shift_y: down.shift },
        _ if across.shift != 0 || down.shift != 0 => {
            return Err(Error::invalid("only a torus or a Klein bottle can have a shift"));
        }
        "p" => Topology::Walled,
        "c" => Topology::CrossSurface,
        "s" => Topology::Sphere,
        _ => return Err(unknown()),
    };
    Grid::new(topology, across.length, down.length)
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Grid> {
        Grid::parse_or_size(text, None)
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Grid { topology, width, height } = *self;
        let shift = |by: i64| if by == 0 { String::new() } else { format!("{by:+}") };
        match topology {
            Topology::Walled if self.is_plane() => f.write_str("plane"),
            Topology::Walled => write!(f, "P{width},{height}"),
            Topology::Torus { shift_x, shift_y } => write!(f, "T{width}{},{height}{}", shift(shift_x), shift(shift_y)),
            Topology::Klein { mirrors_x: true, shifted } => write!(f, "K{width}*{},{height}", shift(shifted.into())),
            Topology::Klein { mirrors_x: false, shifted } => write!(f, "K{width},{height}*{}", shift(shifted.into())),
            Topology::CrossSurface => write!(f, "C{width},{height}"),
            Topology::Sphere => write!(f, "S{width}"),
        }
    }
}
