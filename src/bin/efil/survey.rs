//! `efil survey`.

use std::io::Write;
use std::path::PathBuf;

use efil::forward::{self, Find, GrowthCount, Rank, Seed, Seeds, SoupSymmetry, Survey, SurveyOptions};
use efil::{Partial, Pattern, Result};

use crate::console;
use crate::numbers::{size, whole};
use crate::output::{self, destination, is_standard};
use crate::session::{Outcome, Session};
use crate::split::Split;
use crate::trace::Until;

/// The keys under `--json`.
pub const KEYS: &[&str] = &[
    "seeds",
    "extinct",
    "total_final_population",
    "unsettled",
    "top",
    "unsettled_seeds",
    "census",
    "growth",
    "shard",
    "survey",
    "checksum",
];

const EXAMPLES: &str = "\
Examples:
  efil survey --box 5x4 --gens 321
  efil survey --box 4x4 --rank lifespan --csv seeds.csv
  efil survey --soups 10000 --size 16x16 --seed first-try --rank lifespan
  efil survey --soups 100000 --seed first-try --census --symmetry D2_+1
  efil survey --box 6x6 --gens 321 --shard 3/100 --checkpoint state --json > 3.json";

/// Trace every seed in a box, or random soups; rank them, and take their census
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("seeds").args(["whole_box", "soups"]).required(true))]
pub struct Args {
    /// Every seed in a box of this size, of at most 48 cells
    #[arg(long = "box", value_name = "WxH", value_parser = size, conflicts_with_all = ["size", "seed", "density", "symmetry"])]
    whole_box: Option<(u32, u32)>,
    /// This many random soups
    #[arg(long, value_name = "N", value_parser = whole::<u64>, requires = "seed")]
    soups: Option<u64>,
    /// A soup's size
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "16x16")]
    size: (u32, u32),
    /// Any text; the same text always gives the same soups
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    seed: Option<String>,
    /// The chance that a soup's cell lives
    #[arg(long, value_name = "D", default_value_t = 0.5, allow_negative_numbers = true)]
    density: f64,
    /// Make Catagolue's symmetric soups: C1, C2_4, D2_+1, D4_x4, D8_1, 8x32...
    #[arg(long, value_name = "NAME", default_value = "C1")]
    symmetry: SoupSymmetry,
    /// Tally the objects that the seeds settle into
    #[arg(long, conflicts_with = "gens")]
    census: bool,
    /// Run only the seed with this index, to see it and its objects again
    #[arg(long, value_name = "INDEX", value_parser = whole::<u64>, conflicts_with_all = ["shard", "checkpoint"])]
    replay: Option<u64>,
    #[command(flatten)]
    until: Until,
    /// peak, final, lifespan or settled
    #[arg(long, value_name = "BY", default_value = "peak")]
    rank: Rank,
    /// The most seeds in the table
    #[arg(long, value_name = "K", value_parser = whole::<usize>, default_value_t = 10)]
    top: usize,
    /// Write a row for every seed; - is standard output
    #[arg(long, value_name = "FILE", value_parser = destination())]
    csv: Option<PathBuf>,
    #[command(flatten)]
    split: Split,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let (width, height) = args.whole_box.unwrap_or(args.size);
    let seeds = match args.soups.zip(args.seed) {
        Some((count, seed)) => Seeds::Soups { count, width, height, seed, density: args.density },
        None => Seeds::Box { width, height },
    };
    let (rule, grid) = (session.flags.rule.as_deref(), session.flags.grid.as_deref());
    let (width, height) = args.symmetry.size((width, height));
    let setting = Pattern::from_cells::<i8>([])?.cropped(0, 0, width, height)?.with_overrides(rule, grid)?;
    let mut options = SurveyOptions::default();
    let Until { gens, max_gens, max_population } = args.until;
    (options.generations, options.max_generations, options.max_population) = (gens, max_gens, max_population);
    (options.rule, options.grid, options.rank, options.top) = (setting.rule(), setting.grid(), args.rank, args.top);
    (options.shard, options.checkpoint) = (args.split.shard, args.split.checkpoint);
    (options.census, options.symmetry, options.replay) = (args.census, args.symmetry, args.replay);

    let survey = output::write_if(args.csv.as_deref(), session, |csv| match csv {
        Some(csv) => forward::survey_with_csv(&seeds, &options, &session.budget, csv),
        None => forward::survey(&seeds, &options, &session.budget),
    })?;
    if !args.csv.as_deref().is_some_and(is_standard) {
        print(&survey, session)?;
    }
    if survey.gave_up.is_some() && !console::is_closed() {
        session.note(if options.checkpoint.is_some() {
            "the same command resumes"
        } else {
            "--checkpoint keeps progress"
        });
    }
    survey.finished().map(|()| Outcome::Answered)
}

pub fn print(survey: &Survey, session: &Session) -> Result<()> {
    /// More would push the ranking off the screen.
    const MOST_UNSETTLED_SHOWN: usize = 20;
    let mut out = session.output();
    if session.flags.json {
        // It is written as it is made, since it may list millions of seeds.
        serde_json::to_writer(&mut out, survey).map_err(std::io::Error::from)?;
        writeln!(out)?;
        return Ok(out.flush()?);
    }
    if let Some(shard) = survey.shard {
        writeln!(out, "Partial: only shard {shard}. `efil merge` joins the shards' --json outputs.")?;
    }
    let Survey { seeds, extinct, total_final_population, unsettled, .. } = survey;
    write!(out, "{seeds} seeds: {extinct} extinct, ")?;
    if *unsettled > 0 {
        write!(out, "{unsettled} unsettled, ")?;
    }
    writeln!(out, "total final population {total_final_population}")?;
    table(&mut out, &survey.top, session)?;
    survey.census.iter().try_for_each(|finds| census(&mut out, finds))?;
    for GrowthCount { period, cells, proved, count, seeds, .. } in survey.growth.iter().flatten() {
        let (status, first) = (if *proved { "proved" } else { "only observed" }, seeds.first().unwrap_or(&0));
        writeln!(out, "\nGrowing by {cells} cells every {period} generations ({status}): {count}, from index {first}")?;
    }
    let (shown, hidden) = survey.unsettled_seeds.split_at(survey.unsettled_seeds.len().min(MOST_UNSETTLED_SHOWN));
    if !shown.is_empty() {
        writeln!(out, "\nUnsettled, as far as they were run:")?;
        table(&mut out, shown, session)?;
    }
    if !hidden.is_empty() {
        writeln!(out, "and {} more, which --json and --csv list", hidden.len())?;
    }
    Ok(out.flush()?)
}

fn census(out: &mut impl Write, finds: &[Find]) -> Result<()> {
    let total: u128 = finds.iter().map(|find| u128::from(find.count)).sum();
    writeln!(out, "\nCensus: {total} objects of {} kinds. Add --replay INDEX to see one seed again.\n", finds.len())?;
    let mut table = tabwriter::TabWriter::new(out);
    writeln!(table, "count\tname\tfirst index\tapgcode")?;
    for Find { apgcode, description, name, count, seeds, .. } in finds {
        // A merged shard may hold any text.
        let [apgcode, name] = [apgcode.as_ref(), name.as_ref().or(description.as_ref())]
            .map(|text| text.map_or("-", String::as_str).escape_debug());
        let first = seeds.first().map(u64::to_string).unwrap_or_default();
        writeln!(table, "{count}\t{name}\t{first}\t{apgcode}")?;
    }
    Ok(table.flush()?)
}

/// Prints the columns that apply to `seeds`, each as wide as it needs to be.
fn table(out: &mut impl Write, seeds: &[Seed], session: &Session) -> Result<()> {
    type Figure = fn(&Seed) -> Option<u64>;
    let columns: [(&str, Figure); 8] = [
        ("peak", |seed| Some(seed.trace.peak_population)),
        ("at", |seed| seed.trace.peak_generation),
        ("final", |seed| Some(seed.trace.final_population)),
        ("stopped at", |seed| seed.trace.gave_up.map(|_| seed.trace.final_generation)),
        ("lifespan", |seed| seed.trace.lifespan),
        ("settled", |seed| seed.trace.settled),
        ("period", |seed| seed.trace.period),
        ("index", |seed| Some(seed.index)),
    ];
    let mut shown = Vec::new();
    for (name, figure) in columns {
        if let Some(most) = seeds.iter().filter_map(figure).max() {
            let width = most.to_string().len().max(name.len());
            write!(out, "{}{name:>width$}  ", if shown.is_empty() { "\n" } else { "" })?;
            shown.push((figure, width));
        }
    }
    if !shown.is_empty() {
        writeln!(out, "{}", if session.flags.symbols.is_none() { "RLE" } else { "" })?;
    }
    for seed in seeds {
        for (figure, width) in &shown {
            write!(out, "{:>width$}  ", figure(seed).map(|n| n.to_string()).unwrap_or_default())?;
        }
        if session.flags.symbols.is_none() {
            writeln!(out, "{}", seed.rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect::<String>())?;
        } else {
            writeln!(out).and_then(|()| out.flush())?;
            output::print_rle(&seed.rle, session)?;
        }
    }
    Ok(())
}
