//! A JSON object that holds a board, and perhaps its rule, size and place. Objects inside it count as part of it.

use super::item::{self, Item};
use super::write::VERSION;
use crate::error::{Error, Result, quoted};
use crate::format::coordinates::Role;
use crate::format::draft::{self, Draft};
use crate::format::excerpt::Excerpt;
use crate::format::limits::MAX_SIDE;
use crate::format::options::Meaning;
use crate::format::table::{Scalar, Table};
use crate::format::{rle, text_grid};

/// Keys are compared in lower case, without spaces, hyphens or underscores.
const BOARD: [&str; 10] = ["cells", "board", "grid", "rows", "pattern", "state", "seed", "data", "matrix", "rle"];
const COORDINATES: [&str; 7] = ["live", "alive", "livecells", "alivecells", "coordinates", "coords", "points"];
const RULE: [&str; 5] = ["rule", "rules", "rulestring", "ruleset", "rulename"];
const BIRTH: [&str; 3] = ["birth", "born", "b"];
const SURVIVAL: [&str; 4] = ["survival", "survive", "survives", "s"];
/// Any other key with one of these in it may change the rule, so it is refused.
const RULE_WORDS: [&str; 5] = ["rule", "birth", "born", "surviv", "neighbo"];

struct Entry {
    /// As it is compared.
    key: String,
    /// As it was written.
    name: String,
    item: Item,
}

struct Object<'a> {
    entries: Vec<Entry>,
    source: Excerpt<'a>,
}

pub(super) fn read(
    entries: Vec<(String, Item)>,
    source: Excerpt<'_>,
    hinted: Meaning,
    draft: &mut Draft,
) -> Result<()> {
    if let Some((name, _)) = entries.iter().find(|(_, item)| matches!(item, Item::Object(_))) {
        draft.leave_unread(format_args!("the key {}", quoted(name)));
    }
    let mut object = Object { entries: Vec::new(), source };
    object.flatten(entries, false);
    if let Some((version, line)) = object.take_scalar(&["efil"]).filter(|(found, _)| found.whole() != Some(VERSION)) {
        return Err(Error::at_line(
            line,
            format!("this is version {version} of efil's JSON, which needs a newer efil"),
        ));
    }
    let rule = object.take_rule()?;
    object.read_board(hinted, draft)?;
    if let Some((rule, line)) = rule {
        draft.confirm_rule(&rule, line)?;
    }
    object.read_grid(draft)?;
    object.read_notes(draft)?;
    object.entries.first().inspect(|entry| draft.leave_unread(format_args!("the key {}", quoted(&entry.name))));
    Ok(())
}

impl Object<'_> {
    fn flatten(&mut self, entries: Vec<(String, Item)>, is_in_rule: bool) {
        for (name, item) in entries {
            let key = name.to_lowercase().replace([' ', '-', '_'], "");
            match item {
                Item::Object(inner) => self.flatten(inner, is_in_rule || key.contains("rule")),
                Item::Scalar(Scalar::Null) => {}
                // Whatever else a rule's object holds must be understood too.
                _ if is_in_rule && !BIRTH.contains(&&*key) && !SURVIVAL.contains(&&*key) => {
                    self.entries.push(Entry { key: format!("rule{key}"), name, item });
                }
                _ => self.entries.push(Entry { key, name, item }),
            }
        }
    }

    fn line(&self, name: &str) -> usize {
        self.source.line_at(self.source.text.find(name).unwrap_or(0))
    }

    fn take(&mut self, wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
        Some(self.entries.remove(self.entries.iter().position(wanted)?))
    }

    fn take_scalar(&mut self, keys: &[&str]) -> Option<(Scalar, usize)> {
        match self.take(|entry| keys.contains(&&*entry.key) && matches!(entry.item, Item::Scalar(_)))? {
            Entry { name, item: Item::Scalar(value), .. } => Some((value, self.line(&name))),
            _ => None,
        }
    }

    fn take_side(&mut self, keys: &[&str]) -> Result<Option<u64>> {
        let Some((value, line)) = self.take_scalar(keys) else { return Ok(None) };
        let side = value.whole().and_then(|side| u64::try_from(side).ok()).filter(|&side| side <= MAX_SIDE);
        side.map(Some).ok_or_else(|| Error::at_line(line, format!("{} is not a size", quoted(&value.to_string()))))
    }

    /// The rule as text, from a string or from lists of the neighbours for birth and survival.
    fn take_rule(&mut self) -> Result<Option<(String, usize)>> {
        let mut digits = |keys: &[&str]| {
            let entry = self.take(|entry| keys.contains(&&*entry.key))?;
            let digits = match &entry.item {
                Item::Scalar(value) => value.to_string(),
                Item::List(counts) if counts.iter().all(|count| matches!(count.whole(), Some(0..=8))) => {
                    counts.iter().map(Scalar::to_string).collect()
                }
                _ => "?".into(),
            };
            Some((digits, self.line(&entry.name)))
        };
        let listed = match (digits(&BIRTH), digits(&SURVIVAL)) {
            (Some((birth, line)), Some((survival, _))) => Some((format!("B{birth}/S{survival}"), line)),
            (Some((_, line)), None) | (None, Some((_, line))) => {
                return Err(Error::at_line(line, "a rule needs both `birth` and `survival`"));
            }
            (None, None) => None,
        };
        let rule = listed.or_else(|| self.take_scalar(&RULE).map(|(rule, line)| (rule.to_string(), line)));
        let is_moore =
            |item: &Item| matches!(item, Item::Scalar(value) if value.to_string().eq_ignore_ascii_case("moore"));
        match self.take(|entry| RULE_WORDS.iter().any(|word| entry.key.contains(word)) && !is_moore(&entry.item)) {
            Some(Entry { name, .. }) => Err(Error::at_line(
                self.line(&name),
                format!("the key {} seems to set the rule; give it once, as in \"rule\": \"B36/S23\"", quoted(&name)),
            )),
            None => Ok(rule),
        }
    }

    /// The one entry that is the board: by its key if one is known, and otherwise by its shape.
    fn take_board(&mut self) -> Result<Entry> {
        let is_named = |Entry { key, item, .. }: &Entry| {
            let is_cells = match item {
                Item::Scalar(Scalar::Text(text)) => key == "rle" || text.trim().contains('\n') || text.ends_with('!'),
                Item::Scalar(_) => false,
                _ => true,
            };
            is_cells && (BOARD.contains(&&**key) || COORDINATES.contains(&&**key))
        };
        let is_shaped = |entry: &Entry| match &entry.item {
            Item::List(values) => item::is_packed(values) && entry.key != "comments",
            item => matches!(item, Item::Table(_) | Item::Unusable(_)),
        };
        let has_named = self.entries.iter().any(is_named);
        let is_board = |entry: &Entry| if has_named { is_named(entry) } else { is_shaped(entry) };
        match (self.take(is_board), self.take(is_board)) {
            (Some(board), None) => Ok(board),
            (Some(one), Some(other)) => Err(Error::at_line(
                self.line(&other.name),
                format!("both {} and {} could be the board; keep one", quoted(&one.name), quoted(&other.name)),
            )),
            _ => Err(Error::input("the JSON object holds no board; put its rows under a key such as \"cells\"")),
        }
    }

    /// The cells in two lists such as `"x": [1, 2], "y": [0, 0]`, if there are both.
    fn take_columns(&mut self, draft: &Draft) -> Result<Option<Table>> {
        let column = |role| {
            self.entries.iter().find_map(|entry| match &entry.item {
                Item::List(values) if Role::named(&entry.key) == Some(role) => Some(values),
                _ => None,
            })
        };
        let (Some(xs), Some(ys), None) = (column(Role::X), column(Role::Y), column(Role::State)) else {
            return Ok(None);
        };
        let mut table = Table::new();
        for (x, y) in xs.iter().zip(ys) {
            let pair = x.whole().zip(y.whole()).ok_or_else(|| Error::input("a coordinate is not a whole number"))?;
            table.push_named(Some(pair), draft.meter)?;
        }
        if xs.len() == ys.len() { Ok(Some(table)) } else { Err(Error::input("the lists of x and y differ in length")) }
    }

    fn read_board(&mut self, mut hinted: Meaning, draft: &mut Draft) -> Result<()> {
        let side = self.take_side(&["size", "n"]).inspect_err(|_| draft.leave_unread("its size")).unwrap_or(None);
        let width = self.take_side(&["width", "w", "cols", "columns"])?;
        let height = self.take_side(&["height", "h", "rows"])?;
        let table = match self.take_columns(draft)? {
            Some(table) => table,
            None => match self.take_board()? {
                Entry { item: Item::Scalar(text), .. } => return read_text(&text.to_string(), draft),
                Entry { key, item, .. } => {
                    if COORDINATES.contains(&&*key) {
                        hinted = Meaning::Coordinates;
                    }
                    let is_paired = hinted.is_coordinates() || draft.meaning.is_coordinates();
                    let is_flat = matches!(&item, Item::List(values) if !values.is_empty() && !item::is_packed(values));
                    let row = width.or(side).map(|width| width as usize);
                    if is_flat && !draft.meaning.is_coordinates() && (row.is_none() || is_paired) {
                        return Err(Error::input(
                            "a flat list needs a \"width\" to be a grid, or the format `coordinates` to be pairs",
                        ));
                    }
                    item.into_table(if is_paired { Some(2) } else { row }, draft.meter)?
                }
            },
        };
        let size = width.zip(height);
        if size.is_some_and(|(width, height)| table.has_size(width, height)) && hinted == Meaning::Unknown {
            hinted = Meaning::Grid(None);
        }
        let is_grid = table.read(hinted, draft)?;
        let (across, down) = draft.declared.unwrap_or_default();
        if is_grid && (width.is_some_and(|width| width < across) || height.is_some_and(|height| height != down)) {
            return Err(Error::input(format!(
                "the grid is {across} wide and {down} high, which is not its stated size"
            )));
        }
        draft.declared = size.or(draft.declared).or(side.zip(side));
        Ok(())
    }

    fn read_grid(&mut self, draft: &mut Draft) -> Result<()> {
        for key in ["grid", "topology", "boundary", "wrap", "torus", "toroidal"] {
            let Some((value, line)) = self.take_scalar(&[key]) else { continue };
            match &value.to_string().to_lowercase()[..] {
                "false" | "0" | "infinite" => {}
                "true" | "1" | "wrap" | "periodic" | "toroidal" => draft.set_grid("torus", line)?,
                "dead" | "fixed" => draft.set_grid("walled", line)?,
                _ => draft.set_grid(&value.to_string(), line)?,
            }
        }
        Ok(())
    }

    fn read_notes(&mut self, draft: &mut Draft) -> Result<()> {
        match (self.take_scalar(&["x"]), self.take_scalar(&["y"])) {
            (Some((x, line)), Some((y, _))) => draft.position = Some(draft::point(&format!("{x},{y}"), line)?),
            (None, None) => {}
            _ => draft.leave_unread("its x or y"),
        }
        if let Some((generation, line)) = self.take_scalar(&["generation"]) {
            draft.set_generation(&generation.to_string(), line)?;
        }
        if let Some((name, _)) = self.take_scalar(&["name", "title"]) {
            draft.set_name(&name.to_string())?;
        }
        if let Some(Entry { item: Item::List(comments), .. }) =
            self.take(|entry| entry.key == "comments" && matches!(entry.item, Item::List(_)))
        {
            comments.iter().try_for_each(|comment| draft.comment(&comment.to_string()))?;
        }
        Ok(())
    }
}

/// Reads a board that is one string: RLE, or a text grid.
fn read_text(text: &str, draft: &mut Draft) -> Result<()> {
    let source = Excerpt::new(text);
    let is_rle = source.lines().any(|line| rle::is_header_or_runs(line.text.trim()));
    (if is_rle { rle::read(source, draft) } else { text_grid::read(source, draft) }).map_err(|error| match error {
        Error::Input { line: Some(line), cause, .. } => {
            Error::input(format!("line {line} of the board's string: {cause}"))
        }
        other => other,
    })
}
