//! What a pattern is, in a line of plain words.

use num_integer::Integer;

use super::answer::{Cycle, Growth, Trace};
use super::emitter::Emitter;
use super::traced::Remains;
use super::whole::advanced;
use crate::forward::objects::Classifier;
use crate::{Budget, Pattern, Result, format};

/// No object with a name has more cells or a longer period.
const MOST_NAMED: u64 = 100;

/// More kinds of object would not fit in a line.
const MOST_KINDS: usize = 3;

/// The line for a `trace` of `pattern` that was to run until it settles.
pub(super) fn of(pattern: &Pattern, trace: &Trace, remains: &Remains, budget: &Budget) -> Result<String> {
    let mut classifier = Classifier::new(&pattern.rule());
    if let (Some(Growth { start, proved: true, .. }), Remains::Growing(machinery)) = (trace.growth, remains) {
        let emitter = |engine| Emitter::new(engine, machinery.period, &pattern.rule(), &mut classifier, budget);
        let emitters = machinery.engines.iter().map(emitter).collect::<Result<Vec<_>>>()?;
        return Ok(match &emitters[..] {
            // A pattern is often saved a little before its first ship is under way.
            [only] if start <= 2 * only.period => format!("A {}: {}", only.noun(), output(only)),
            [only] => format!("Becomes a {} at generation {start}: {}", only.noun(), output(only)),
            _ => {
                let count = |noun| (emitters.iter().filter(|emitter| emitter.noun() == noun).count() as u64, noun);
                let kinds = ["gun", "rake", "puffer"].map(count).into_iter().filter(|&(count, _)| count > 0);
                let kinds = listed(kinds.map(|(count, noun)| counted(count, noun)).collect());
                format!("Grows for ever, from {kinds}: {}", trace.growth.map(gain).unwrap_or_default())
            }
        });
    }
    let Some(Cycle { start, period, displacement }) = trace.cycle.filter(|_| trace.final_population > 0) else {
        return Ok(plainly(trace));
    };
    if !pattern.grid().is_plane() && period > 1 {
        return Ok(match start {
            0 => format!("Repeats {}", every(period)),
            _ => format!("Settles at generation {start}, and then repeats {}", every(period)),
        });
    }
    let mut name = None;
    if pattern.grid().is_plane()
        && !matches!(remains, Remains::Unknown)
        && period.max(trace.final_population) <= MOST_NAMED
    {
        let cells = advanced(pattern, pattern.cells_on_board()?, start, budget)?;
        name = format::name_of(&classifier.code(&cells, period, displacement, budget)?.apgcode);
    }
    let noun = periodic(period, displacement);
    let article = if noun.starts_with('o') { "n" } else { "" };
    Ok(match (start, name) {
        (0, None) => format!("A{article} {noun}"),
        (0, Some(name)) => format!("A{article} {noun} ({name})"),
        (_, Some(name)) => format!("Settles at generation {start} into a{article} {noun} ({name})"),
        (_, None) => plainly(trace),
    })
}

/// The line as far as the figures alone tell it.
pub(super) fn plainly(trace: &Trace) -> String {
    let Trace { final_generation: last, final_population, .. } = *trace;
    match (trace.growth, trace.lifespan, trace.settled) {
        (Some(growth), ..) if growth.proved => format!("Grows for ever: {}", gain(growth)),
        (Some(growth), ..) => {
            format!("Seems to grow for ever: {}, observed to generation {last} and not proved", gain(growth))
        }
        (_, Some(0), _) if final_population == 0 => "Empty".into(),
        (_, Some(_), _) if final_population == 0 => format!("Dies out at generation {last}"),
        (_, _, Some(0)) => "Already settled: periodic objects that never meet".into(),
        (_, _, Some(settled)) => format!("Settles at generation {settled}"),
        (_, Some(lifespan), None) => format!("Settles at generation {lifespan} or later"),
        _ if trace.keeps_growing => {
            format!("Still growing at generation {last}, and not by a fixed gain in a fixed period")
        }
        _ => format!("Not shown to settle by generation {last}"),
    }
}

/// Such as "oscillator of period 2", or "diagonal c/4 spaceship of period 4".
pub(crate) fn periodic(period: u64, (dx, dy): (i64, i64)) -> String {
    let (far, near) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
    let speed = || match (far / far.gcd(&period), period / far.gcd(&period)) {
        (1, 1) => "light-speed".into(),
        (1, generations) => format!("c/{generations}"),
        (cells, generations) => format!("{cells}c/{generations}"),
    };
    match (far, near) {
        (0, _) if period == 1 => "still life".into(),
        (0, _) => format!("oscillator of period {period}"),
        (_, 0) => format!("orthogonal {} spaceship of period {period}", speed()),
        _ if far == near => format!("diagonal {} spaceship of period {period}", speed()),
        _ => format!("oblique ({far},{near})c/{period} spaceship"),
    }
}

/// Such as "one glider every 30 generations".
pub(crate) fn output(Emitter { period, emits, .. }: &Emitter) -> String {
    let mut kinds: Vec<String> = Vec::new();
    let mut others = 0;
    for (kind, count) in emits {
        match kind.name() {
            Some(name) if kinds.len() < MOST_KINDS => kinds.push(counted(*count, name)),
            None if emits.len() == 1 && kind.displacement != (0, 0) => kinds.push(counted(*count, "spaceship")),
            _ => others += count,
        }
    }
    let noun = if kinds.is_empty() { "object" } else { "other object" };
    kinds.extend((others > 0).then(|| counted(others, noun)));
    format!("{} {}", listed(kinds), every(*period))
}

fn gain(growth: Growth) -> String {
    format!("{} {}", counted(growth.cells, "more cell"), every(growth.period))
}

fn every(period: u64) -> String {
    if period == 1 { "every generation".into() } else { format!("every {period} generations") }
}

fn counted(count: u64, noun: &str) -> String {
    match noun {
        _ if count == 1 => format!("one {noun}"),
        "loaf" => format!("{count} loaves"),
        "half-bakery" => format!("{count} half-bakeries"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
