//! The refusal of outputs that would destroy an input, or each other.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use efil::render::Drawing;
use efil::{Error, Result, file};

/// The arguments that name files, in any command: each one's field, and what a message calls it.
const INPUTS: [(&str, &str); 2] = [("pattern", "the pattern"), ("given", "--given")];
const OUTPUTS: [(&str, &str); 5] =
    [("output", "--output"), ("sheet", "--sheet"), ("csv", "--csv"), ("plot", "--plot"), ("map", "--map")];
const PROOF_FILES: [&str; 3] = ["formula.cnf", "proof.drat", "README.txt"];
/// With these flags, the output shows only a part or a likeness of a pattern.
const PARTIAL: [&str; 3] = ["forced", "closest", "shrink"];

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The path that a command was given for `field`, if it has such an argument.
pub fn named<'a>(arguments: &'a ArgMatches, field: &str) -> Option<&'a Path> {
    arguments.try_get_raw(field).ok()??.next().map(Path::new)
}

/// Refuses an output that is named twice, or is an input of another kind. A pattern may replace a pattern, if its
/// [`AnswerFile`](crate::output::AnswerFile) finds that nothing is lost.
pub fn keep_apart(arguments: &ArgMatches, is_json: bool) -> Result<()> {
    let given = |&(field, role): &(&str, &'static str)| Some((role, named(arguments, field)?.to_path_buf()));
    let mut outputs: Vec<_> = OUTPUTS.iter().filter_map(given).collect();
    if let Some(folder) = named(arguments, "proof") {
        outputs.extend(PROOF_FILES.map(|name| ("--proof", folder.join(name))));
    }
    let (printed, outputs): (Vec<_>, Vec<_>) = outputs.into_iter().partition(|(_, path)| is_standard(path));
    match &printed[..] {
        [(one, _), (other, _), ..] => return Err(shared_output(one, &format!("{other} -"))),
        // With `-o -` a pattern goes where it would have gone without, which is into the JSON.
        [(one, _)] if is_json && *one != "--output" => return Err(shared_output(one, "--json")),
        _ => {}
    }
    let read = |(role, path): (_, PathBuf)| match is_standard(&path) {
        true => Some((role, file::STANDARD_INPUT.into())),
        false => path.is_file().then_some((role, path)),
    };
    let inputs: Vec<_> = INPUTS.iter().filter_map(given).filter_map(read).collect();
    let is_whole = !PARTIAL.iter().any(|flag| matches!(arguments.try_get_one(flag), Ok(Some(true))));
    for (at, (role, path)) in outputs.iter().enumerate() {
        let updates =
            |other: &str| (*role, other) == ("--output", "the pattern") && is_whole && !Drawing::Picture.suits(path);
        let mut others = inputs.iter().chain(&outputs[..at]).filter(|(other, _)| !updates(other));
        if let Some((other, _)) = others.find(|(_, other)| file::is_same(path, other)) {
            return Err(Error::Invalid(format!("{}: {role} would replace {other}; name another file", path.display())));
        }
    }
    Ok(())
}

fn shared_output(one: &str, other: &str) -> Error {
    Error::Invalid(format!("{one} - and {other} cannot share standard output"))
}
