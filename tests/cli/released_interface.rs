//! The Rust interface that the manual and the examples of a release have shown. If this stops compiling, so would a
//! program that follows them.
#![allow(clippy::type_complexity)]

use std::io::Write;
use std::path::Path;

use efil::atlas::{self, Atlas, AtlasOptions};
use efil::backward::{self, BackOptions, Constraints, Count, CountOptions, Estimate, EstimateOptions};
use efil::format::{self, Format, Input, ReadOptions};
use efil::forward::{self, Run, RunOptions, StepOptions, Survey, SurveyOptions, Trace, TraceOptions, Universe};
use efil::render::{self, Camera, Curve, Dots, Picture, PictureOptions};
use efil::{BigInt, BigUint, Bounds, Budget, Error, Grid, Limit, Pattern, Result, Rule, Symmetry};

macro_rules! fields {
    ($($type:ty { $($field:ident: $kind:ty),+ })+) => {
        $($(const _: fn($type) -> $kind = |value| value.$field;)+)+
    };
}

macro_rules! items {
    ($($item:expr => $type:ty;)+) => { $(const _: $type = $item;)+ };
}

fields! {
    Bounds { x: BigInt, y: BigInt, width: BigUint, height: BigUint }
    BackOptions { constraints: Constraints }
    CountOptions { constraints: Constraints }
    Trace { gave_up: Option<Limit> }
    Survey { gave_up: Option<Limit> }
    Estimate { gave_up: Option<Limit> }
}

items! {
    Budget::default => fn() -> Budget;
    |error| matches!(error, Error::GaveUp { .. }) => fn(Error) -> bool;

    Pattern::from_cells => fn(Vec<(i64, i64)>) -> Result<Pattern>;
    |pattern| pattern.iter().collect() => fn(&Pattern) -> Vec<(BigInt, BigInt)>;
    Pattern::contains => fn(&Pattern, i64, BigInt) -> bool;
    Pattern::translated => fn(&Pattern, i64, BigInt) -> Result<Pattern>;
    Pattern::transformed => fn(&Pattern, Symmetry) -> Result<Pattern>;
    Pattern::cropped => fn(&Pattern, i64, BigInt, u64, BigUint) -> Result<Pattern>;
    [Pattern::union, Pattern::intersection, Pattern::difference, Pattern::symmetric_difference]
        => [fn(&Pattern, &Pattern) -> Result<Pattern>; 4];
    [Pattern::same_up_to_position, Pattern::same_up_to_symmetry] => [fn(&Pattern, &Pattern) -> Result<bool>; 2];
    Pattern::same_cells => fn(&Pattern, &Pattern) -> bool;
    Pattern::canonical => fn(&Pattern) -> Result<Pattern>;
    Pattern::islands => fn(&Pattern, u32) -> Result<Vec<Pattern>>;
    Symmetry::ROTATE_180 => Symmetry;
    || Symmetry::all().collect() => fn() -> Vec<Symmetry>;

    format::load => fn(&str, &ReadOptions) -> Result<Pattern>;
    |path| [Input::Argument(""), Input::File(path), Input::Bytes(b""), Input::Typed("")] => fn(&Path) -> [Input; 4];
    format::open => fn(Input, &ReadOptions, &Budget) -> Result<Pattern>;
    format::write => fn(&Pattern, Format, &mut dyn Write, &Budget) -> Result<()>;
    format::save_within => fn(&Pattern, &Path, &Budget) -> Result<()>;

    forward::run => fn(&Pattern, &RunOptions, &Budget) -> Result<Run>;
    forward::trace => fn(&Pattern, &TraceOptions, &Budget) -> Result<Trace>;
    forward::survey => fn(&forward::Seeds, &SurveyOptions, &Budget) -> Result<Survey>;
    forward::step_boards => fn(&[u8], &mut [u8], Grid, &StepOptions, &Budget) -> Result<()>;
    Universe::new => fn(&Pattern) -> Result<Universe>;
    Universe::advance => fn(&mut Universe, u64, &Budget) -> Result<()>;
    Universe::advance_to => fn(&mut Universe, &BigUint, &Budget) -> Result<()>;
    [Universe::generation, Universe::population] => [fn(&Universe) -> BigUint; 2];
    Universe::bounds => fn(&Universe) -> Option<Bounds>;
    Universe::window => fn(&Universe, i64, BigInt, u64, BigUint) -> Result<Pattern>;
    Universe::snapshot => fn(&Universe) -> Pattern;
    Universe::set_cells => fn(&mut Universe, Vec<(i64, i64, bool)>) -> Result<()>;

    backward::count => fn(&Pattern, &CountOptions, &Budget) -> Result<Count>;
    backward::estimate => fn(&Pattern, &EstimateOptions, &Budget) -> Result<Estimate>;
    atlas::atlas => fn(Rule, Grid, &AtlasOptions, &Budget) -> Result<Atlas>;

    render::save => fn(&Pattern, &Path, &PictureOptions, &Budget) -> Result<Picture>;
    render::to_svg => fn(&Pattern) -> String;
    render::to_text => fn(&Pattern, usize, usize, bool) -> String;
    render::side_by_side => fn(&[(&str, &Pattern)], usize, bool) -> Option<String>;
    Curve::new => fn() -> Curve;
    Curve::record => fn(&mut Curve, u64, u64);
    Curve::sparkline => fn(&Curve, usize) -> String;
    Curve::to_svg => fn(&Curve, &str) -> String;
    Camera::fit => fn(&Pattern, u16, u16) -> Camera;
    Camera::lines => fn(&Camera, &Pattern) -> Vec<String>;
    Dots::of => fn(&Pattern, &Bounds, u32) -> Result<Dots>;
}
