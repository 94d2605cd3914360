//! Plots, as SVG or PNG: population against generation, and the parents in an atlas.

mod curve;
mod figure;
mod parents;
mod population;
mod surface;

pub use curve::Curve;
pub use parents::{atlas_svg, save_atlas};
