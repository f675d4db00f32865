//! What holds for a `...ByType` table whatever the variant, worked out once for a file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::node::{Entry, Node};
use super::patterns::{Patterns, Regexes};
use super::variants::Variant;

/// The key that a `...ByType` key gives a value to.
pub fn plain_key(key: &str) -> Option<&str> {
    let (plain, suffix) = key.split_at_checked(key.len().checked_sub(6)?)?;
    suffix.eq_ignore_ascii_case("bytype").then_some(plain)
}

#[derive(Clone)]
pub struct Table {
    patterns: Patterns,
    /// The first row after `*`.
    pub unreachable: Option<usize>,
    /// Whether each row is one variant's code.
    pub names_variants: bool,
}

pub struct Tables {
    pub regexes: Arc<Regexes>,
    codes: HashSet<String>,
    /// By the address of the rows, which the node beside it keeps from being changed or reused.
    known: HashMap<usize, (Node, Table)>,
}

impl Tables {
    pub fn of(tree: &Node, variants: &[Variant], regexes: Arc<Regexes>) -> Self {
        let codes = variants.iter().map(|variant| variant.code.clone()).collect();
        let mut tables = Self { regexes, codes, known: HashMap::new() };
        tables.gather(tree);
        tables
    }

    fn gather(&mut self, node: &Node) {
        node.items().iter().for_each(|item| self.gather(item));
        for Entry { key, node, .. } in node.entries() {
            if plain_key(key).is_some() {
                self.known.insert(address(node), (node.clone(), self.study(node.entries())));
            }
            self.gather(node);
        }
    }

    fn study(&self, rows: &[Entry]) -> Table {
        Table {
            patterns: Patterns::of(rows.iter().map(|row| &row.key)),
            unreachable: rows.iter().position(|row| row.key == "*").map(|at| at + 1).filter(|at| *at < rows.len()),
            names_variants: rows.iter().all(|row| self.codes.contains(&row.key)),
        }
    }

    /// A table that one variant's merges made is studied afresh.
    pub fn get(&self, table: &Node) -> Cow<'_, Table> {
        match self.known.get(&address(table)) {
            Some((_, known)) => Cow::Borrowed(known),
            None => Cow::Owned(self.study(table.entries())),
        }
    }

    pub fn row_for<'a>(&self, table: &'a Node, code: &str) -> Option<&'a Entry> {
        self.get(table).patterns.first_match(code, &self.regexes).map(|at| &table.entries()[at])
    }
}

fn address(table: &Node) -> usize {
    table.entries().as_ptr().addr()
}
