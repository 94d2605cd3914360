//! The CSV files of Kaggle's "Conway's Reverse Game of Life 2020", as they are downloaded or saved again.

use csv::{ReaderBuilder, StringRecord};

use crate::error::{Error, Result, quoted};

pub(super) const SIDE: usize = 25;
pub(super) const CELLS: usize = SIDE * SIDE;
/// The contest goes back at most 5 generations; this allows more.
const MOST_DELTA: usize = 100;
/// Far more than a row takes, however its numbers are spelt.
const LONGEST_LINE: usize = 1 << 18;
const EXPECTED: &str = "expected the header id,delta,stop_0,...,stop_624";

pub(super) struct Question {
    pub id: String,
    pub delta: usize,
    pub stop: Vec<bool>,
}

/// Where each part of a question is in a row.
struct Columns {
    id: usize,
    delta: usize,
    stop: Vec<usize>,
    count: usize,
}

/// Visits each row of `text`, holding only one at a time.
pub(super) fn for_each(text: &str, mut visit: impl FnMut(Question) -> Result<()>) -> Result<()> {
    if let Some(index) = text.split('\n').position(|line| line.len() > LONGEST_LINE) {
        return Err(Error::at_line(index + 1, format!("the line is longer than the limit of {LONGEST_LINE} bytes")));
    }
    // Spreadsheets in some languages save with semicolons, and a paste from one has tabs.
    let delimiter = text.bytes().take(200).find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let (mut row, mut columns) = (StringRecord::new(), None);
    // The reader's own count of lines is behind after a blank line.
    let (mut counted, mut line) = (0, 1);
    while reader.read_record(&mut row).map_err(|error| Error::at_line(line, error))? {
        let start = row.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count();
        counted = start;
        let mut fields: Vec<&str> = row.iter().map(str::trim).collect();
        while fields.pop_if(|field| matches!(*field, "" | "\u{1a}")).is_some() {}
        let fault = |cause| Error::at_line(line, cause);
        match &columns {
            _ if fields.is_empty() => {}
            None => columns = Some(Columns::named(&fields).map_err(fault)?),
            Some(columns) => visit(columns.question(&fields).map_err(fault)?)?,
        }
    }
    columns.map(drop).ok_or_else(|| Error::at_line(1, format!("the input is empty; {EXPECTED}")))
}

impl Columns {
    fn named(header: &[&str]) -> Result<Columns, String> {
        let mut found = vec![None; CELLS + 2];
        for (column, &field) in header.iter().enumerate() {
            let name = field.to_ascii_lowercase();
            let cell = |prefix| name.strip_prefix(prefix)?.parse().ok().filter(|&cell: &usize| cell < CELLS);
            let slot = match (name.as_str(), cell("stop_")) {
                ("id", _) => CELLS,
                ("delta", _) => CELLS + 1,
                (_, Some(cell)) => cell,
                // The training file's answers, and the row numbers that pandas adds at each saving.
                ("" | "index", _) => continue,
                _ if cell("start_").is_some() || name.starts_with("unnamed: ") => continue,
                _ => return Err(format!("{EXPECTED}, but there is a column {}", quoted(field))),
            };
            if found[slot].replace(column).is_some() {
                return Err(format!("{EXPECTED}, but there are two columns {}", quoted(field)));
            }
        }
        let column = |slot: usize, name: &str| found[slot].ok_or_else(|| format!("{EXPECTED}, but {name} is missing"));
        let (id, delta) = (column(CELLS, "id")?, column(CELLS + 1, "delta")?);
        let stop = (0..CELLS).map(|cell| column(cell, &format!("stop_{cell}"))).collect::<Result<_, _>>()?;
        Ok(Columns { id, delta, stop, count: header.len() })
    }

    fn question(&self, fields: &[&str]) -> Result<Question, String> {
        if fields.len() != self.count {
            return Err(format!(
                "expected an id, a delta and cells in {} fields, but there are {}",
                self.count,
                fields.len()
            ));
        }
        // pandas writes a column that has been through floating point as 1.0.
        let whole = |column: usize| fields[column].strip_suffix(".0").unwrap_or(fields[column]);
        let Some(delta) = whole(self.delta).parse().ok().filter(|delta| (1..=MOST_DELTA).contains(delta)) else {
            let delta = quoted(fields[self.delta]);
            return Err(format!("delta is {delta}, and should be a whole number from 1 to {MOST_DELTA}"));
        };
        let cell = |(index, &column): (usize, &usize)| match whole(column) {
            "0" => Ok(false),
            "1" => Ok(true),
            _ => Err(format!("stop_{index} is {}, and should be 0 or 1", quoted(fields[column]))),
        };
        let stop = self.stop.iter().enumerate().map(cell).collect::<Result<_, _>>()?;
        Ok(Question { id: fields[self.id].to_owned(), delta, stop })
    }
}
