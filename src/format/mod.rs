//! Reading and writing patterns.
//!
//! A file is read by its content and never by its name: RLE, text grids, macrocell and the older Life formats, an
//! apgcode, JSON, coordinates, a NumPy array or a picture, each perhaps in gzip. What cannot be read with certainty
//! is refused, with the line and the cause. [`open`] reads and [`write()`] writes, each within a budget.
//!
//! ```
//! use efil::format::{self, Input, ReadOptions};
//! let options = ReadOptions::default();
//! let glider = format::open(Input::Bytes(b"0,1,0\n0,0,1\n1,1,1\n"), &options, &Default::default())?;
//! assert_eq!(glider.live_cells()?, format::load("glider", &options)?.live_cells()?);
//! assert!(glider.to_rle()?.ends_with("bo$2bo$3o!\n"));
//! # Ok::<(), efil::Error>(())
//! ```

mod apgcode;
mod canvas;
mod coordinates;
mod dblife;
mod decode;
mod destination;
mod detect;
mod draft;
mod excerpt;
mod fetch;
mod given;
mod input;
mod json;
mod layout;
mod lettering;
mod life;
mod limits;
mod macrocell;
mod mcell;
mod names;
mod notes;
mod npy;
mod objects;
mod options;
mod picture;
mod rle;
mod rows;
mod rule_text;
mod soups;
mod table;
mod text_grid;
mod wrappers;
mod write;

pub(crate) use apgcode::strips as apgcode_strips;
pub use destination::{Destination, save_within};
#[cfg(test)]
pub(crate) use input::parse;
pub(crate) use input::text_of;
pub use input::{Input, load, open, text};
pub(crate) use names::name_of;
pub use names::names;
pub use options::ReadOptions;
pub(crate) use picture::drawing;
pub use rows::Symbols;
pub use write::{Format, write};

#[cfg(test)]
mod tests;
