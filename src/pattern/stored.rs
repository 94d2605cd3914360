//! A pattern through serde, whole: no pattern file keeps the box, the position and the `?` cells together.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::body::{Body, Pattern};
use super::bounds::Bounds;
use super::cells::{Cells, CellsBuilder, Rect};
use super::tree::{Node, NodeId, Tree, TreeBuilder};
use crate::error::{Error, Result};

const VERSION: u32 = 1;

/// `(x, y, words)`, as [`Cells::spans`] gives them.
type Spans = Vec<(i64, i64, Vec<u64>)>;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    rule: String,
    grid: String,
    generation: String,
    name: Option<String>,
    comments: Vec<String>,
    frame: [String; 4],
    live: Live,
    unspecified: Spans,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Live {
    Cells(Spans),
    /// Nodes from 1, the root last: `[bits]` for a leaf, and `[level, nw, ne, sw, se]` for a branch.
    Tree(Vec<Vec<u64>>),
}

/// Writes everything about the pattern, in a versioned form that later releases read.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spans = |cells: &Cells| cells.spans().map(|(x, y, words)| (x, y, words.to_vec())).collect();
        let numbers = |node: &Node| match *node {
            Node::Leaf(bits) => vec![bits],
            Node::Branch { level, children } => {
                [level].into_iter().chain(children.map(|id| id.0)).map(u64::from).collect()
            }
        };
        let Bounds { x, y, width, height } = &self.frame;
        Stored {
            version: VERSION,
            rule: self.rule.to_string(),
            grid: self.grid.to_string(),
            generation: self.generation.to_string(),
            name: self.name.clone(),
            comments: self.comments.clone(),
            frame: [x.to_string(), y.to_string(), width.to_string(), height.to_string()],
            live: match &self.body {
                Body::Cells(cells) => Live::Cells(spans(cells)),
                Body::Tree(tree) => Live::Tree(tree.nodes()[1..=tree.root().index()].iter().map(numbers).collect()),
            },
            unspecified: spans(&self.unspecified),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pattern, D::Error> {
        Stored::deserialize(deserializer)?.into_pattern().map_err(de::Error::custom)
    }
}

fn damaged() -> Error {
    Error::input("the stored pattern is damaged")
}

fn number<T: FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| damaged())
}

impl Stored {
    fn into_pattern(self) -> Result<Pattern> {
        if self.version != VERSION {
            return Err(Error::input(format!(
                "the stored pattern has version {}, and needs a newer efil",
                self.version
            )));
        }
        let mut pattern = match self.live {
            Live::Tree(nodes) => Pattern::from_tree(read_tree(&nodes)?),
            Live::Cells(spans) => {
                let [x, y, width, height] = &self.frame;
                let frame = Bounds { x: number(x)?, y: number(y)?, width: number(width)?, height: number(height)? };
                let empty = Pattern::bare(Body::Cells(Arc::default()), frame);
                let (width, height) = empty.size()?;
                let body = Body::Cells(Arc::new(read_cells(&spans, Rect::sized(width, height))?));
                Pattern { body, unspecified: read_cells(&self.unspecified, Rect::sized(width, height))?, ..empty }
            }
        };
        (pattern.rule, pattern.generation) = (self.rule.parse()?, number(&self.generation)?);
        (pattern.name, pattern.comments) = (self.name, self.comments);
        pattern.placed_on(self.grid.parse()?)
    }
}

fn read_cells(spans: &Spans, frame: Rect) -> Result<Cells> {
    let mut cells = CellsBuilder::default();
    for (x, y, words) in spans {
        if !frame.contains(*x, *y) {
            return Err(damaged());
        }
        (*x..).step_by(64).zip(words).for_each(|(x, &word)| cells.bits(x, *y, word));
    }
    Some(cells.finish()).filter(|cells| frame.union(&cells.bounds().unwrap_or_default()) == frame).ok_or_else(damaged)
}

fn read_tree(nodes: &[Vec<u64>]) -> Result<Tree> {
    let mut builder = TreeBuilder::default();
    let mut read = vec![(NodeId::EMPTY, Tree::LEAF_LEVEL + 1)];
    for numbers in nodes {
        read.push(match numbers[..] {
            [bits] => (builder.add(Node::Leaf(bits)), Tree::LEAF_LEVEL),
            [level, nw, ne, sw, se] if (4..=Tree::HIGHEST_LEVEL.into()).contains(&level) => {
                let level = level as u32;
                let child = |index: u64| match read.get(index as usize) {
                    Some(&(id, below)) if index == 0 || below + 1 == level => Ok(id),
                    _ => Err(damaged()),
                };
                let children = [child(nw)?, child(ne)?, child(sw)?, child(se)?];
                (builder.add(Node::Branch { level, children }), level)
            }
            _ => return Err(damaged()),
        });
    }
    let (root, level) = read[nodes.len()];
    Ok(builder.finish(root, level))
}
