//! The `efil` command. Each subcommand's file parses, calls the library, and prints.

mod allocator;
mod atlas;
mod back;
mod back_grids;
mod back_list;
mod census;
mod console;
mod constraints;
mod count;
mod destinations;
mod eden;
mod estimate;
mod find;
mod input;
mod judge;
mod manual;
mod merge;
mod numbers;
mod output;
mod progress;
mod run;
mod serve;
mod session;
mod show;
mod signals;
mod split;
mod style;
mod survey;
mod trace;
mod view;
mod watchdog;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use session::{Common, Session};

const EXAMPLES: &str = "\
Examples:
  efil trace acorn                       When does the population peak, and when does it settle?
  efil run gosper-glider-gun --gens 1e30 --json
  efil census r-pentomino                What does it settle into?
  efil survey --box 4x4 --gens 321       Which small seed peaks highest?
  efil count glider --grid torus:6x6     How many boards step to this one?
  efil estimate pulsar --margin 4        About how many, where there are too many to count?
  efil back glider --gens 3              Find an ancestor
  efil eden pattern.rle --proof proof    Is it a Garden of Eden?
  efil find --period 3 --box 7x7         Find an oscillator or a spaceship
  efil view r-pentomino                  Watch it, in both directions
  efil serve                             Do all this on a web page

A pattern is a file, - for standard input, a built-in name, an apgcode or inline RLE.

Exit codes: 0 answered; 1 `back` or `find` proved that there is none; 2 bad input or usage; 3 gave up.";

/// Conway's Game of Life in both directions
#[derive(Parser)]
#[command(name = "efil", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Trace(trace::Args),
    Census(census::Args),
    Survey(survey::Args),
    Count(count::Args),
    Estimate(estimate::Args),
    Back(back::Args),
    Eden(eden::Args),
    Find(find::Args),
    Atlas(atlas::Args),
    Merge(merge::Args),
    Judge(judge::Args),
    Show(show::Args),
    View(view::Args),
    Serve(serve::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn main() -> ExitCode {
    allocator::cover_solver();
    let matches = Cli::command().get_matches();
    let Cli { command, common } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some((command, (_, arguments))) = command.zip(matches.subcommand()) else {
        let _ = write!(std::io::stdout(), "{}", Cli::command().render_help());
        return ExitCode::SUCCESS;
    };
    let session = Session::new(common, arguments.clone());
    match command {
        Command::Run(args) => session.answer(run::main, args, run::KEYS),
        Command::Trace(args) => session.answer(trace::main, args, trace::KEYS),
        Command::Census(args) => session.answer(census::main, args, census::KEYS),
        Command::Survey(args) => session.answer(survey::main, args, survey::KEYS),
        Command::Count(args) => session.answer(count::main, args, count::KEYS),
        Command::Estimate(args) => session.answer(estimate::main, args, estimate::KEYS),
        Command::Back(args) => session.answer(back::main, args, back::KEYS),
        Command::Eden(args) => session.answer(eden::main, args, eden::KEYS),
        Command::Find(args) => session.answer(find::main, args, find::KEYS),
        Command::Atlas(args) => session.answer(atlas::main, args, atlas::KEYS),
        Command::Merge(args) => session.answer(merge::main, args, &[]),
        Command::Judge(args) => session.answer(judge::main, args, &[]),
        Command::Show(args) => session.answer(show::main, args, show::KEYS),
        Command::View(args) => session.attend(view::main, args),
        Command::Serve(args) => session.attend(serve::main, args),
        Command::Completions(args) => session.answer(|args, _| manual::completions(args, Cli::command()), args, &[]),
        Command::Man(args) => session.answer(|args, _| manual::man(args, Cli::command()), args, &[]),
    }
}
