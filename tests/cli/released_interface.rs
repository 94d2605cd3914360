//! The released Rust interface, item by item. If this stops compiling, so would someone's program.
//!
//! Each release adds to it, and nothing is ever changed or taken out.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use efil::atlas::{self, Atlas, AtlasOptions, ParentCount, Period, Transient};
use efil::backward::{
    self, Ancestor, Ancestry, BackOptions, Certainty, Chances, Constraints, Count, CountOptions, Deepest, Eden,
    EdenOptions, Estimate, EstimateOptions, EstimateStatus, Forced, PopulationCount, Scope, Status, SymmetryGroup,
    Uniformity, Verdict,
};
use efil::format::{self, Format, Input, ReadOptions};
use efil::forward::{
    self, Census, CensusOptions, Cycle, Engine, Find, Object, Rank, Run, RunOptions, Seed, Seeds, SoupSymmetry,
    StepOptions, Survey, SurveyOptions, Trace, TraceOptions, Universe,
};
use efil::render::{self, Camera, Curve, Dots, MapFormat, Picture, PictureFormat, PictureOptions};
use efil::{
    BigInt, BigUint, Bounds, Budget, Error, Grid, Limit, Merge, Merged, Pattern, Progress, Result, Rule, Shard,
    Symmetry, file, judge,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! traits {
    ($({$($bound:tt)+} $types:tt)+) => { $(traits!(@ {$($bound)+} $types);)+ };
    (@ {$($bound:tt)+} [$($type:ty),+]) => {
        const _: () = {
            const fn holds<T: $($bound)+>() {}
            $(holds::<$type>();)+
        };
    };
}

macro_rules! fields {
    ($($type:ty { $($field:ident: $kind:ty),+ })+) => {
        $($(const _: fn($type) -> $kind = |value| value.$field;)+)+
    };
}

macro_rules! items {
    ($($item:expr => $type:ty;)+) => { $(const _: $type = $item;)+ };
}

traits! {
    {Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe} [
        Ancestor, Ancestry, BackOptions, Bounds, Camera, Count, CountOptions, Curve, Eden, EdenOptions, Engine, Format,
        Grid, Limit, Pattern, Picture, PictureOptions, PopulationCount, Progress<'static>, Rank, ReadOptions, Rule, Run,
        RunOptions, Scope, Seed, Seeds, Shard, Status, Survey, SurveyOptions, Trace, TraceOptions, Verdict
    ]
    {Clone + Debug + Send + Sync + Unpin} [Budget]
    {std::error::Error + Send + Sync + Unpin + From<io::Error>} [Error]
    {Copy} [Progress<'static>]
    {Copy + Eq} [Engine, Format, Grid, Limit, Rank, Rule, Scope, Shard, Status, Trace, Verdict]
    {Eq} [Bounds, Count, PopulationCount, Seed]
    {PartialEq} [Seeds, Survey]
    {Hash} [Bounds, Grid, Rule, Shard]
    {Default} [
        BackOptions, Bounds, Budget, CountOptions, Curve, EdenOptions, Engine, Grid, PictureOptions, Rank, ReadOptions,
        Rule, RunOptions, Scope, SurveyOptions, TraceOptions
    ]
    {Display} [Grid, Limit, Rule, Shard, Trace]
    {FromStr<Err = Error>} [Engine, Grid, Rank, Rule, Shard]
    {TryFrom<String, Error = Error> + Into<String>} [Shard]
    {Serialize} [Ancestor, Ancestry, Bounds, Eden, Picture, Run]
    {Serialize + DeserializeOwned} [Count, Limit, Pattern, PopulationCount, Rank, Seed, Seeds, Shard, Survey, Trace]
}

fields! {
    Bounds { x: BigInt, y: BigInt, width: BigUint, height: BigUint }
    Progress<'static> { task: &'static str, done: u64, total: Option<u64> }
    ReadOptions { rule: Option<String>, grid: Option<String>, width: Option<u32> }
    RunOptions { generations: BigUint, engine: Engine }
    Run { pattern: Pattern }
    TraceOptions { generations: Option<u64>, max_generations: Option<u64>, max_population: Option<u64>, outline: bool }
    Trace {
        peak_generation: Option<u64>, peak_population: u64, final_generation: u64, final_population: u64,
        lifespan: Option<u64>, period: Option<u64>, gave_up: Option<Limit>
    }
    SurveyOptions {
        rule: Rule, grid: Grid, generations: Option<u64>, max_generations: Option<u64>, max_population: Option<u64>,
        rank: Rank, top: usize, shard: Option<Shard>, checkpoint: Option<PathBuf>
    }
    Seed { index: u64, rle: String, trace: Trace }
    Survey {
        seeds: u64, extinct: u64, total_final_population: u64, unsettled: u64, top: Vec<Seed>,
        unsettled_seeds: Vec<Seed>, shard: Option<Shard>, gave_up: Option<Limit>
    }
    CountOptions { scope: Scope, by_population: bool, shard: Option<Shard>, checkpoint: Option<PathBuf> }
    Count {
        count: BigUint, margin: Option<u32>, by_population: Option<Vec<PopulationCount>>, partial: bool,
        shard: Option<Shard>
    }
    PopulationCount { population: u64, count: BigUint }
    BackOptions { generations: usize, scope: Scope, limit: Option<u64>, all: bool, fewest: bool, closest: bool }
    Ancestor { pattern: Pattern, population: u64, mismatches: u64 }
    Ancestry {
        status: Status, ancestors: Vec<Ancestor>, margin: Option<u32>, optimal: Option<bool>, gave_up: Option<Limit>,
        known: Option<String>
    }
    EdenOptions { window: bool, proof: Option<PathBuf>, shrink: bool }
    Eden {
        verdict: Verdict, parent: Option<Pattern>, orphan: Option<Pattern>, padding: Option<u32>, gave_up: Option<Limit>,
        known: Option<String>
    }
    PictureOptions { generations: BigUint, size: u32 }
    Picture { end: Run, width: u32, height: u32, frames: u64, scale: BigUint }
}

items! {
    Budget::with_timeout => fn(Budget, Duration) -> Budget;
    Budget::with_memory => fn(Budget, u64) -> Budget;
    Budget::with_threads => fn(Budget, usize) -> Budget;
    Budget::with_progress => fn(Budget, Box<dyn Fn(Progress<'_>) + Send + Sync>) -> Budget;
    Budget::cancel => fn(&Budget);
    Budget::is_cancelled => fn(&Budget) -> bool;
    Budget::parse_memory => fn(&str) -> Result<u64>;
    Error::Invalid => fn(String) -> Error;
    Error::limit => fn(&Error) -> Option<Limit>;
    Error::in_file => fn(Error, String) -> Error;
    [Limit::Time, Limit::Memory, Limit::Reach, Limit::Interrupted] => [Limit; 4];
    Grid::PLANE => Grid;
    [Grid::torus, Grid::walled] => [fn(u64, u64) -> Result<Grid>; 2];
    [Grid::width, Grid::height] => [fn(&Grid) -> Option<u64>; 2];
    Rule::LIFE => Rule;
    Shard::new => fn(u32, u32) -> Result<Shard>;
    [Shard::number, Shard::count] => [fn(Shard) -> u32; 2];

    Pattern::from_fn => fn(u32, u32, Box<dyn FnMut(u32, u32) -> Option<bool>>) -> Result<Pattern>;
    Pattern::with_rule => fn(Pattern, Rule) -> Pattern;
    Pattern::with_grid => fn(Pattern, Grid) -> Result<Pattern>;
    Pattern::with_overrides => fn(Pattern, Option<&str>, Option<&str>) -> Result<Pattern>;
    Pattern::rule => fn(&Pattern) -> Rule;
    Pattern::grid => fn(&Pattern) -> Grid;
    Pattern::generation => fn(&Pattern) -> &BigUint;
    Pattern::name => fn(&Pattern) -> Option<&str>;
    Pattern::population => fn(&Pattern) -> BigUint;
    Pattern::bounds => fn(&Pattern) -> Option<Bounds>;
    Pattern::frame => fn(&Pattern) -> &Bounds;
    Pattern::live_cells => fn(&Pattern) -> Result<Vec<(i64, i64)>>;
    Pattern::unspecified_cells => fn(&Pattern) -> Vec<(i64, i64)>;
    Pattern::same_cells => fn(&Pattern, &Pattern) -> bool;
    Pattern::write => fn(&Pattern, Format, &mut dyn Write) -> Result<()>;
    [Pattern::to_rle, Pattern::to_plaintext] => [fn(&Pattern) -> Result<String>; 2];

    format::load => fn(&str, &ReadOptions) -> Result<Pattern>;
    format::read => fn(&Path, &ReadOptions) -> Result<Pattern>;
    format::parse => fn(&[u8], &ReadOptions) -> Result<Pattern>;
    format::contents => fn(&Path) -> Result<Vec<u8>>;
    format::save => fn(&Pattern, &Path) -> Result<()>;
    || format::names().collect() => fn() -> Vec<&'static str>;
    Format::of => fn(&Path) -> Result<Format>;
    [Format::Rle, Format::Plaintext, Format::Life106, Format::Macrocell] => [Format; 4];

    forward::parse_generations => fn(&str) -> Result<BigUint>;
    forward::run => fn(&Pattern, &RunOptions, &Budget) -> Result<Run>;
    [Engine::Auto, Engine::Tiles, Engine::HashLife] => [Engine; 3];
    forward::trace => fn(&Pattern, &TraceOptions, &Budget) -> Result<Trace>;
    forward::trace_with => fn(&Pattern, &TraceOptions, &Budget, Box<dyn FnMut(u64, u64) -> Result<()>>) -> Result<Trace>;
    TraceOptions::DEFAULT_MAX_GENERATIONS => u64;
    forward::survey => fn(&Seeds, &SurveyOptions, &Budget) -> Result<Survey>;
    forward::survey_with_csv => fn(&Seeds, &SurveyOptions, &Budget, &mut dyn Write) -> Result<Survey>;
    Survey::merge => fn(&[Survey], &Budget) -> Result<Survey>;
    |width, height| Seeds::Box { width, height } => fn(u32, u32) -> Seeds;
    |count, width, height, seed, density| Seeds::Soups { count, width, height, seed, density }
        => fn(u64, u32, u32, String, f64) -> Seeds;
    Seeds::size => fn(&Seeds) -> (u32, u32);
    [Rank::Peak, Rank::Final, Rank::Lifespan] => [Rank; 3];

    [Scope::Auto, Scope::Margin(u32::MAX), Scope::Window] => [Scope; 3];
    backward::count => fn(&Pattern, &CountOptions, &Budget) -> Result<Count>;
    backward::merge_counts => fn(&[String]) -> Result<Count>;
    backward::back => fn(&Pattern, &BackOptions, &Budget) -> Result<Ancestry>;
    backward::back_each => fn(&Pattern, &BackOptions, &Budget, Box<dyn FnMut(Ancestor) -> Result<()>>) -> Result<Ancestry>;
    backward::nearest => fn(&Pattern, usize, Duration, &Budget) -> Result<Ancestor>;
    [Status::Found, Status::Closest, Status::None, Status::Unknown] => [Status; 4];
    backward::eden => fn(&Pattern, &EdenOptions, &Budget) -> Result<Eden>;
    Eden::orphan_text => fn(&Eden) -> Result<Option<String>>;
    [Verdict::GardenOfEden, Verdict::HasParent, Verdict::Unknown] => [Verdict; 3];

    judge::ancestors => fn(&[u8], &mut dyn Write, &Budget) -> Result<()>;
    judge::peak => fn(&[u8], u64, &mut dyn Write, &Budget) -> Result<()>;
    judge::reverse => fn(&[u8], Duration, &mut dyn Write, &Budget) -> Result<()>;

    [render::is_picture, render::is_animation] => [fn(&Path) -> bool; 2];
    render::save => fn(&Pattern, &Path, &PictureOptions, &Budget) -> Result<Picture>;
    render::to_svg => fn(&Pattern) -> String;
    render::to_text => fn(&Pattern, usize, usize, bool) -> String;
    render::side_by_side => fn(&[(&str, &Pattern)], usize, bool) -> Option<String>;
    Curve::new => fn() -> Curve;
    Curve::record => fn(&mut Curve, u64, u64);
    Curve::sparkline => fn(&Curve, usize) -> String;
    Curve::to_svg => fn(&Curve, &str) -> String;
    Curve::check_path => fn(&Path) -> Result<()>;
    Curve::save => fn(&Curve, &Path, &str) -> Result<()>;
    Camera::fit => fn(&Pattern, u16, u16) -> Camera;
    Camera::resize => fn(&mut Camera, u16, u16);
    Camera::pan => fn(&mut Camera, i32, i32);
    Camera::zoom => fn(&mut Camera, i32);
    Camera::scale => fn(&Camera) -> String;
    Camera::lines => fn(&Camera, &Pattern) -> Vec<String>;
    Camera::toggle => fn(&Camera, &Pattern, u16, u16) -> Result<Pattern>;
}

traits! {
    {Clone + Debug + Send + Sync} [
        Atlas, AtlasOptions, Census, CensusOptions, Chances, Constraints, Deepest, Dots, Estimate, EstimateOptions, Find,
        Forced, Object, StepOptions, Transient
    ]
    {Debug + Send + Sync} [Merge, Universe]
    {Copy + Eq + Debug} [
        Certainty, Cycle, EstimateStatus, MapFormat, ParentCount, Period, PictureFormat, SoupSymmetry, Symmetry,
        SymmetryGroup, Uniformity
    ]
    {Default} [AtlasOptions, CensusOptions, Constraints, EstimateOptions, Merge, SoupSymmetry, StepOptions, Symmetry]
    {Display} [Cycle, Estimate, Forced]
    {Display + FromStr<Err = Error> + Hash} [SoupSymmetry, Symmetry, SymmetryGroup]
    {Serialize} [Census, Deepest, Estimate, Forced, Object]
    {Serialize + DeserializeOwned + Eq} [Atlas, Cycle, Find, ParentCount, Period, Transient]
}

fields! {
    ReadOptions { format: Option<String>, given: bool, invert: bool, threshold: Option<f64>, dither: bool }
    StepOptions { generations: BigUint, rule: Rule }
    Trace { cycle: Option<Cycle> }
    Cycle { start: u64, period: u64, displacement: (i64, i64) }
    CensusOptions { max_generations: Option<u64>, max_population: Option<u64> }
    Census {
        objects: Vec<Object>, apgcode: Option<String>, lifespan: Option<u64>, cycle: Option<Cycle>,
        final_generation: u64, final_population: u64, gave_up: Option<Limit>
    }
    Object {
        apgcode: String, name: Option<&'static str>, count: u64, period: u64, displacement: (i64, i64), pattern: Pattern
    }
    SurveyOptions { census: bool, symmetry: SoupSymmetry, replay: Option<u64> }
    Survey { census: Option<Vec<Find>> }
    Find { apgcode: String, name: Option<String>, count: u64, seeds: Vec<u64> }
    Constraints {
        given: Option<Pattern>, symmetry: Option<SymmetryGroup>, max_population: Option<u64>, max_overlap: Option<u64>
    }
    CountOptions { constraints: Constraints }
    BackOptions { constraints: Constraints, forced: bool, clues: bool, random: bool, seed: u64 }
    Ancestry { deepest: Option<Deepest>, forced: Option<Forced>, clues: Option<Pattern>, uniform: Option<Uniformity> }
    Deepest { generations: usize, ancestor: Ancestor }
    EstimateOptions { scope: Scope, given: Option<Pattern>, seed: u64, map: bool }
    Estimate {
        status: EstimateStatus, log10: Option<f64>, low: Option<f64>, high: Option<f64>, margin: Option<u32>,
        gave_up: Option<Limit>, known: Option<String>, chances: Option<Chances>
    }
    AtlasOptions { shard: Option<Shard>, checkpoint: Option<PathBuf> }
    Atlas {
        boards: u64, gardens_of_eden: u64, vanishing: u64, parents: Vec<ParentCount>, periods: Vec<Period>,
        longest_transient: Option<Transient>, shard: Option<Shard>
    }
    ParentCount { parents: u64, boards: u64 }
    Period { period: u64, cycles: u64, boards: u64, on_cycles: u64, longest_transient: u64 }
    Transient { generations: u64, rle: String }
    Dots { area: Bounds, width: usize, height: usize, shades: Vec<u8> }
}

items! {
    Budget::memory => fn(&Budget) -> u64;
    file::write => fn(&Path, fn(&mut BufWriter<File>) -> Result<()>) -> Result<()>;
    file::discard_unfinished => fn();
    file::is_same => fn(&Path, &Path) -> bool;
    Merge::add => fn(&mut Merge, &str) -> Result<()>;
    Merge::finish => fn(Merge, &Budget) -> Result<Merged>;
    |count, survey, atlas| [Merged::Count(count), Merged::Survey(survey), Merged::Atlas(atlas)]
        => fn(Count, Survey, Atlas) -> [Merged; 3];
    [Symmetry::IDENTITY, Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::ROTATE_180] => [Symmetry; 4];
    [Symmetry::TRANSPOSE, Symmetry::ROTATE_CCW, Symmetry::ROTATE_CW, Symmetry::ANTI_TRANSPOSE] => [Symmetry; 4];
    || Symmetry::all().collect() => fn() -> Vec<Symmetry>;
    Symmetry::then => fn(Symmetry, Symmetry) -> Symmetry;
    Symmetry::inverse => fn(Symmetry) -> Symmetry;

    Pattern::from_cells => fn(Vec<(i64, i64)>) -> Result<Pattern>;
    |pattern| pattern.iter().collect() => fn(&Pattern) -> Vec<(BigInt, BigInt)>;
    Pattern::contains => fn(&Pattern, i64, BigInt) -> bool;
    Pattern::translated => fn(&Pattern, i64, BigInt) -> Result<Pattern>;
    Pattern::transformed => fn(&Pattern, Symmetry) -> Result<Pattern>;
    Pattern::cropped => fn(&Pattern, i64, BigInt, u64, BigUint) -> Result<Pattern>;
    [Pattern::union, Pattern::intersection, Pattern::difference, Pattern::symmetric_difference]
        => [fn(&Pattern, &Pattern) -> Result<Pattern>; 4];
    [Pattern::same_up_to_position, Pattern::same_up_to_symmetry] => [fn(&Pattern, &Pattern) -> Result<bool>; 2];
    Pattern::canonical => fn(&Pattern) -> Result<Pattern>;
    Pattern::islands => fn(&Pattern, u32) -> Result<Vec<Pattern>>;

    |path| [Input::Argument(""), Input::File(path), Input::Bytes(b""), Input::Typed("")] => fn(&Path) -> [Input; 4];
    format::open => fn(Input, &ReadOptions, &Budget) -> Result<Pattern>;
    format::text => fn(&Path, &Budget) -> Result<String>;
    format::write => fn(&Pattern, Format, &mut dyn Write, &Budget) -> Result<()>;
    format::save_within => fn(&Pattern, &Path, &Budget) -> Result<()>;
    [Format::Json, Format::Csv, Format::Npy] => [Format; 3];
    Format::suited_to => fn(&Pattern) -> Format;
    Format::caution => fn(Format, &Pattern) -> Option<String>;

    Universe::new => fn(&Pattern) -> Result<Universe>;
    Universe::with_engine => fn(Universe, Engine) -> Result<Universe>;
    Universe::advance => fn(&mut Universe, u64, &Budget) -> Result<()>;
    Universe::advance_to => fn(&mut Universe, &BigUint, &Budget) -> Result<()>;
    [Universe::generation, Universe::population] => [fn(&Universe) -> BigUint; 2];
    Universe::bounds => fn(&Universe) -> Option<Bounds>;
    Universe::window => fn(&Universe, i64, BigInt, u64, BigUint) -> Result<Pattern>;
    Universe::snapshot => fn(&Universe) -> Pattern;
    Universe::into_pattern => fn(Universe) -> Pattern;
    Universe::set_cells => fn(&mut Universe, Vec<(i64, i64, bool)>) -> Result<()>;
    forward::step_boards => fn(&[u8], &mut [u8], Grid, &StepOptions, &Budget) -> Result<()>;
    forward::census => fn(&Pattern, &CensusOptions, &Budget) -> Result<Census>;
    SoupSymmetry::size => fn(SoupSymmetry, (u32, u32)) -> (u32, u32);

    Constraints::is_empty => fn(&Constraints) -> bool;
    {
        use SymmetryGroup::*;
        [C1, C2, C4, LeftRight, TopBottom, Diagonal, Antidiagonal, BothAxes, BothDiagonals, D8]
    } => [SymmetryGroup; 10];
    SymmetryGroup::members => fn(SymmetryGroup) -> &'static [Symmetry];
    Forced::bounds => fn(&Forced) -> &Bounds;
    Forced::cells => fn(&Forced) -> &[Certainty];
    [Forced::pattern, Forced::undecided] => [fn(&Forced) -> &Pattern; 2];
    [Certainty::Dead, Certainty::Live, Certainty::Varies, Certainty::Undecided] => [Certainty; 4];
    [Uniformity::Exact, Uniformity::Approximate] => [Uniformity; 2];
    backward::estimate => fn(&Pattern, &EstimateOptions, &Budget) -> Result<Estimate>;
    [EstimateStatus::Estimated, EstimateStatus::None, EstimateStatus::Unknown] => [EstimateStatus; 3];
    Chances::bounds => fn(&Chances) -> &Bounds;
    [Chances::width, Chances::height] => [fn(&Chances) -> usize; 2];
    Chances::values => fn(&Chances) -> &[f32];
    atlas::atlas => fn(Rule, Grid, &AtlasOptions, &Budget) -> Result<Atlas>;
    Atlas::setting => fn(&Atlas) -> String;
    Atlas::merge => fn(&[Atlas]) -> Result<Atlas>;

    render::write => fn(&Pattern, PictureFormat, &PictureOptions, &mut dyn Write, &Budget) -> Result<Picture>;
    [PictureFormat::Png, PictureFormat::Svg, PictureFormat::Gif] => [PictureFormat; 3];
    PictureFormat::of => fn(&Path) -> Option<PictureFormat>;
    render::write_map => fn(&Chances, MapFormat, &mut dyn Write) -> Result<()>;
    [MapFormat::Png, MapFormat::Svg, MapFormat::Csv] => [MapFormat; 3];
    MapFormat::of => fn(&Path) -> Result<MapFormat>;
    render::atlas_svg => fn(&Atlas) -> String;
    render::save_atlas => fn(&Atlas, &Path) -> Result<()>;
    [Dots::FULL, Dots::UNSPECIFIED] => [u8; 2];
    Dots::of => fn(&Pattern, &Bounds, u32) -> Result<Dots>;
}

#[test]
fn errors_can_be_taken_apart() {
    let options = ReadOptions::default();
    let misread = format::parse(b"#Life 1.06\n0 0\nzero\n", &options).unwrap_err().in_file("a");
    assert!(matches!(misread, Error::Input { file: Some(_), line: Some(3usize), cause, .. } if !cause.is_empty()));
    let missing = format::read(Path::new("no such file"), &options).unwrap_err();
    assert!(matches!(missing, Error::Io { file: Some(_), source, .. } if source.kind() == io::ErrorKind::NotFound));
    let (glider, spent) = (format::load("glider", &options).unwrap(), Budget::default().with_timeout(Duration::ZERO));
    let stopped = backward::count(&glider, &CountOptions::default(), &spent).unwrap_err();
    assert!(matches!(stopped, Error::GaveUp { limit: Limit::Time, known, .. } if !known.is_empty()));
}
