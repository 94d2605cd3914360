//! Golly's macrocell format: a quadtree with a line for each node, children first and the root last.

use std::borrow::Cow;
use std::io::Write;

use num_traits::Zero;

use super::draft::Draft;
use super::excerpt::Excerpt;
use super::limits::MAX_LEVEL;
use super::notes;
use super::rule_text::{RuleText, States};
use crate::Pattern;
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;
use crate::pattern::{Body, Node, NodeId, Tree, TreeBuilder, set_bits};

/// One numbered node of the file.
#[derive(Clone, Copy)]
struct Entry {
    level: u32,
    /// Up to the leaves' level, the cells: bit `8 * y + x` is (x, y).
    bits: u64,
    /// From the leaves' level up.
    id: NodeId,
    is_used: bool,
}

#[derive(Default)]
struct Nodes {
    entries: Vec<Entry>,
    tree: TreeBuilder,
}

pub(super) fn is_header(line: &str) -> bool {
    line.starts_with("[M2]")
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let source = draft.first_pattern(source, is_header)?;
    let mut nodes = Nodes::default();
    let mut root_line = source.first_line;
    for line in source.lines() {
        draft.meter.tick_using(4 * line.text.len() + 1, || nodes.bytes())?;
        let text = line.text.trim();
        let entry = match text.as_bytes() {
            [b'[', ..] if line.offset == 0 && text.contains(['*', '$']) => {
                Err("a macrocell needs a line for each node, and these are joined".into())
            }
            [b'[', ..] if line.offset == 0 => continue,
            [] => continue,
            [b'#', ..] if text.starts_with("#FRAME") => {
                Err("macrocell timelines are not supported; save one generation".into())
            }
            [b'#', b'G', b' ', ..] => {
                draft.set_generation(&text[3..], line.number)?;
                continue;
            }
            [b'#', ..] => {
                draft.hash_line(text, line.number)?;
                continue;
            }
            [b'.' | b'*' | b'$', ..] => leaf(text).map(|bits| nodes.small(Tree::LEAF_LEVEL, bits)),
            _ => nodes.branch(text, draft.states()),
        };
        nodes.entries.push(entry.map_err(|cause| line.error(cause))?);
        root_line = line.number;
    }
    let Some(root) = nodes.entries.pop() else { return Ok(()) };
    // A file that stops early leaves finished squares, at least as large as its last, with no parent.
    if let Some(index) = nodes.entries.iter().position(|entry| !entry.is_used && entry.level >= root.level) {
        return Err(Error::at_line(
            root_line,
            format!("the tree is cut off: its last node does not hold node {}", index + 1),
        ));
    }
    if root.level > Tree::LEAF_LEVEL {
        draft.tree = Some(nodes.tree.finish(root.id, root.level));
    } else {
        let half = 1 << (root.level - 1);
        draft.cells = set_bits(root.bits).map(|bit| (i64::from(bit % 8), i64::from(bit / 8))).collect();
        draft.position = Some(((-half).into(), (1 - half).into()));
    }
    Ok(())
}

fn leaf(text: &str) -> Result<u64, String> {
    let (mut bits, mut x, mut y) = (0, 0, 0);
    for symbol in text.chars() {
        match symbol {
            '$' => (x, y) = (0, y + 1),
            '.' | '*' if x >= 8 || y >= 8 => return Err("a leaf is larger than 8x8".into()),
            '.' | '*' => {
                bits |= u64::from(symbol == '*') << (8 * y + x);
                x += 1;
            }
            _ => return Err(format!("unknown symbol {} in a leaf", quoted(&symbol.to_string()))),
        }
    }
    Ok(bits)
}

impl Nodes {
    fn bytes(&self) -> u64 {
        size_of_val(&self.entries[..]) as u64 + TreeBuilder::bytes_for(self.entries.len())
    }

    fn small(&mut self, level: u32, bits: u64) -> Entry {
        let id = if level == Tree::LEAF_LEVEL { self.tree.add(Node::Leaf(bits)) } else { NodeId::EMPTY };
        Entry { level, bits, id, is_used: false }
    }

    /// Reads `level nw ne sw se`.
    fn branch(&mut self, text: &str, states: States) -> Result<Entry, String> {
        let mut words = text.split_ascii_whitespace();
        let numbers = [(); 5].map(|()| words.next().and_then(|word| word.parse::<u32>().ok()));
        let ([Some(level @ 1..), Some(nw), Some(ne), Some(sw), Some(se)], None) = (numbers, words.next()) else {
            return Err(format!("expected a leaf, or a level and four node numbers, not {}", quoted(text)));
        };
        if level > MAX_LEVEL {
            return Err(format!("the tree is deeper than the limit of {MAX_LEVEL} levels"));
        }
        let (mut bits, mut children) = (0, [NodeId::EMPTY; 4]);
        for (quadrant, number) in [nw, ne, sw, se].into_iter().enumerate().filter(|&(_, number)| number > 0) {
            let child_bits = if level == 1 {
                states.is_live(number)?.into()
            } else {
                let child = self.child(number, level)?;
                children[quadrant] = child.id;
                child.bits
            };
            if level <= Tree::LEAF_LEVEL {
                bits |= child_bits << ((quadrant % 2 + 8 * (quadrant / 2)) << (level - 1));
            }
        }
        if level <= Tree::LEAF_LEVEL {
            return Ok(self.small(level, bits));
        }
        Ok(Entry { level, bits, id: self.tree.add(Node::Branch { level, children }), is_used: false })
    }

    fn child(&mut self, number: u32, parent_level: u32) -> Result<Entry, String> {
        let child = self
            .entries
            .get_mut(number as usize - 1)
            .ok_or_else(|| format!("node {number} is used before it is given"))?;
        if child.level + 1 != parent_level {
            return Err(format!(
                "node {number} has level {}, so it is no quadrant of level {parent_level}",
                child.level
            ));
        }
        child.is_used = true;
        Ok(*child)
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let tree = match pattern.body() {
        Body::Cells(cells) => Cow::Owned(Tree::from_cells_within(cells, &pattern.frame().corner(), meter)?),
        Body::Tree(tree) => Cow::Borrowed(&**tree),
    };
    writeln!(out, "[M2] (efil {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    if !pattern.generation().is_zero() {
        writeln!(out, "#G {}", pattern.generation())?;
    }
    notes::write(pattern, ["#N ", "#O ", "#C "], out)?;

    // Depth first, so that the numbers do not depend on how the tree was built.
    let mut numbers = vec![0u32; tree.nodes().len()];
    let mut written = 0;
    let mut path = Vec::from_iter(Some(tree.root()).filter(|&root| root != NodeId::EMPTY));
    while let Some(&id) = path.last() {
        match tree.nodes()[id.index()] {
            Node::Leaf(bits) => out.write_all(&leaf_line(bits))?,
            Node::Branch { level, children } => {
                if let Some(child) =
                    children.into_iter().find(|&child| child != NodeId::EMPTY && numbers[child.index()] == 0)
                {
                    path.push(child);
                    continue;
                }
                let [nw, ne, sw, se] = children.map(|child| numbers[child.index()]);
                writeln!(out, "{level} {nw} {ne} {sw} {se}")?;
            }
        }
        meter.tick(32)?;
        written += 1;
        numbers[id.index()] = written;
        path.pop();
    }
    Ok(())
}

fn leaf_line(mut bits: u64) -> Vec<u8> {
    let mut line = Vec::with_capacity(8 * 9 + 1);
    while bits != 0 {
        let row = bits as u8;
        line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 != 0 { b'*' } else { b'.' }));
        line.push(b'$');
        bits >>= 8;
    }
    line.push(b'\n');
    line
}
