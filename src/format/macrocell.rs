//! Golly's macrocell format: a quadtree, a node to a line.

use std::io::{self, BufRead, BufWriter, Write};

use super::{About, Document, Fault, Header, ReadError, about::HASH_TAGS, header::States, lines::Lines};
use crate::{
    memory,
    model::{Cells, Quad, Quadtree, QuadtreeBuilder, Square},
};

pub(super) const SIGNATURE: &str = "[M2]";

/// A line's node. Files of rules with more than two states have nodes below the size of a leaf.
#[derive(Clone, Copy)]
enum Node {
    /// A node smaller than a leaf, with its cells in a leaf's top-left corner.
    Small {
        level: u32,
        cells: u64,
    },
    Stored {
        level: u32,
        number: u32,
    },
}

impl Node {
    fn level(self) -> u32 {
        let (Self::Small { level, .. } | Self::Stored { level, .. }) = self;
        level
    }
}

#[derive(Default)]
struct Reader {
    header: Header,
    about: About,
    states: States,
    builder: QuadtreeBuilder,
    nodes: Vec<Node>,
    budget: memory::Budget,
}

pub(super) fn read(mut lines: Lines<impl BufRead>) -> Result<Document, ReadError> {
    let mut reader = Reader::default();
    lines.advance()?;
    let promised_nodes = node_count(&lines.text());
    while lines.advance()? {
        reader.read_line(&lines.whole_text()?).map_err(|fault| fault.at(lines.number))?;
    }
    let has_lost_its_root =
        reader.nodes.split_last().is_some_and(|(root, others)| others.iter().any(|node| node.level() >= root.level()));
    if has_lost_its_root || promised_nodes.is_some_and(|nodes| reader.nodes.len() < nodes) {
        return Err(Fault::CutShort.at(lines.number - 1));
    }
    let root = match reader.nodes.last() {
        None => 0,
        Some(&Node::Stored { number, .. }) => number,
        Some(&Node::Small { level, cells }) => {
            let margin = 4 - (1 << (level - 1));
            reader.builder.add(Quad::Leaf(cells << (9 * margin)))
        }
    };
    let tree = reader.builder.finish(root).ok_or(Fault::TooFar.at(lines.number - 1))?;
    Ok(Document::from_listed_cells(reader.header, reader.about, Cells::from(tree)))
}

/// How many nodes a file has, if its first line says. Without that count, a file that is cut short just
/// after its highest node so far looks whole.
fn node_count(first_line: &str) -> Option<usize> {
    first_line.split_once("(toruslife) ")?.1.strip_suffix(" nodes")?.parse().ok()
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), Fault> {
        let node = match line.as_bytes() {
            [b'#', b'R' | b'r', ..] => {
                return self.header.read_rule(&line[2..]).map(|states| self.states = states);
            }
            [b'#', b'G' | b'g', b' ' | b'\t' | b'0'..=b'9', ..] => return self.header.read_generation(&line[2..]),
            _ if line.starts_with("#FRAMES") => {
                return Err(Fault::Malformed("this is a timeline of many patterns, not one"));
            }
            _ if self.about.read_line(line, &HASH_TAGS) => return Ok(()),
            [] | [b'#', ..] => return Ok(()),
            [b'0'..=b'9', ..] => self.read_branch(line)?,
            cells => Node::Stored { level: Quad::LEAF_LEVEL, number: self.builder.add(Quad::Leaf(leaf(cells)?)) },
        };
        // Bytes for the line's node, the tree's node, and the tree's hash-map entry.
        self.budget.spend(96)?;
        self.nodes.push(node);
        Ok(())
    }

    fn read_branch(&mut self, line: &str) -> Result<Node, Fault> {
        let numbers: Option<Vec<u32>> = line.split_ascii_whitespace().map(|word| word.parse().ok()).collect();
        let Some(&[level @ 1..=u32::MAX, nw, ne, sw, se]) = numbers.as_deref() else {
            return Err(Fault::Field(line.into()));
        };
        if level > Square::HIGHEST {
            return Err(Fault::TooFar);
        }
        let (mut cells, mut children) = (0, [0; 4]);
        for (quarter, child) in [nw, ne, sw, se].into_iter().enumerate().filter(|&(_, child)| child != 0) {
            let node = match (level, child, self.states) {
                (1, 1, _) | (1, 2..=5, States::History) => Node::Small { level: 0, cells: u64::from(child % 2) },
                (1, 6, States::History) => return Err(Fault::Wall),
                (1, ..) => return Err(Fault::Malformed("a cell has a state that the rule does not")),
                _ => *self
                    .nodes
                    .get(child as usize - 1)
                    .ok_or(Fault::Malformed("a node refers to itself or to a later one"))?,
            };
            match node {
                Node::Small { level: below, cells: part } if below + 1 == level => {
                    cells |= part << ((quarter % 2 + quarter / 2 * 8) << below)
                }
                Node::Stored { level: below, number } if below + 1 == level => children[quarter] = number,
                _ => return Err(Fault::Malformed("a node's quarters must be one level below it")),
            }
        }
        Ok(match level {
            ..Quad::LEAF_LEVEL => Node::Small { level, cells },
            Quad::LEAF_LEVEL => Node::Stored { level, number: self.builder.add(Quad::Leaf(cells)) },
            _ => Node::Stored { level, number: self.builder.add(Quad::Branch { level, children }) },
        })
    }
}

fn leaf(text: &[u8]) -> Result<u64, Fault> {
    let mut cells = 0;
    for (y, row) in text.split(|&byte| byte == b'$').enumerate() {
        for (x, &byte) in row.iter().enumerate() {
            match byte {
                b'.' => {}
                b'*' if x < 8 && y < 8 => cells |= 1 << (8 * y + x),
                b'*' => return Err(Fault::Malformed("a leaf has cells outside its 8x8 square")),
                _ => {
                    return Err(Fault::Character(
                        byte,
                        "a macrocell leaf has . for dead, * for alive and $ for a new row",
                    ));
                }
            }
        }
    }
    Ok(cells)
}

/// Writes a tree, node for node.
pub(crate) fn write(out: impl Write, header: &Header, about: &About, tree: &Quadtree) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    writeln!(out, "{SIGNATURE} (toruslife) {} nodes", tree.nodes().len())?;
    writeln!(out, "#R {}\n#G {}", header.rule_text(), header.generation)?;
    about.write(&mut out, &HASH_TAGS)?;
    for &node in tree.nodes() {
        match node {
            Quad::Branch { level, children: [nw, ne, sw, se] } => writeln!(out, "{level} {nw} {ne} {sw} {se}")?,
            Quad::Leaf(cells) => {
                let rows = &cells.to_le_bytes()[..8 - cells.leading_zeros() as usize / 8];
                let cell = |row: u8, x: u32| if row >> x & 1 == 1 { b'*' } else { b'.' };
                let text =
                    rows.iter().flat_map(|&row| (0..8 - row.leading_zeros()).map(move |x| cell(row, x)).chain(*b"$"));
                out.write_all(&text.chain(*b"\n").collect::<Vec<_>>())?;
            }
        }
    }
    out.flush()
}
