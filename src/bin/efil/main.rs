//! The `efil` command. Each subcommand's file parses, calls the library, and prints.

mod back;
mod count;
mod eden;
mod input;
mod judge;
mod manual;
mod merge;
mod output;
mod progress;
mod run;
mod session;
mod show;
mod survey;
mod trace;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use session::{Common, Session};

const EXAMPLES: &str = "\
Examples:
  efil trace acorn                       When does the population peak, and when does it settle?
  efil run gosper-glider-gun --gens 1e30 --json
  efil survey --box 4x4 --gens 321       Which small seed peaks highest?
  efil count glider --grid torus:6x6     How many boards step to this one?
  efil back glider --gens 3              Find an ancestor
  efil eden pattern.rle --proof proof    Is it a Garden of Eden?
  efil view r-pentomino                  Watch it, in both directions

A pattern is a file, - for standard input, a built-in name, an apgcode or inline RLE.

Exit codes: 0 answered; 1 `back` proved that there is none; 2 bad input or usage; 3 gave up.";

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
    Survey(survey::Args),
    Count(count::Args),
    Back(back::Args),
    Eden(eden::Args),
    Merge(merge::Args),
    Judge(judge::Args),
    Show(show::Args),
    View(view::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, common } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some((command, (_, arguments))) = command.zip(matches.subcommand()) else {
        let _ = write!(std::io::stdout(), "{}", Cli::command().render_help());
        return ExitCode::SUCCESS;
    };
    let session = Session::new(common);
    if let Err(error) = output::keep_apart(arguments, session.flags.json) {
        return session.finish(Err(error), &[]);
    }
    let (result, keys) = match command {
        Command::Run(args) => (run::main(args, &session), run::KEYS),
        Command::Trace(args) => (trace::main(args, &session), trace::KEYS),
        Command::Survey(args) => (survey::main(args, &session), survey::KEYS),
        Command::Count(args) => (count::main(args, &session), count::KEYS),
        Command::Back(args) => (back::main(args, &session), back::KEYS),
        Command::Eden(args) => (eden::main(args, &session), eden::KEYS),
        Command::Merge(args) => (merge::main(args, &session), &[][..]),
        Command::Judge(args) => (judge::main(args, &session), &[][..]),
        Command::Show(args) => (show::main(args, &session), show::KEYS),
        Command::View(args) => (view::main(args, &session), &[][..]),
        Command::Completions(args) => (manual::completions(args, Cli::command()), &[][..]),
        Command::Man(args) => (manual::man(args, Cli::command()), &[][..]),
    };
    session.finish(result, keys)
}
