//! Every Minecraft block with its properties and collision shapes, from `assets/blocks.txt`.

use std::sync::LazyLock;

use crate::math::Aabb;

/// A line of the table. Its fields are split only when a block is used.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: &'static str,
    rest: &'static str,
}

struct Catalogue {
    shapes: Vec<&'static str>,
    /// Sorted by name.
    entries: Vec<Entry>,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut catalogue = Catalogue { shapes: Vec::new(), entries: Vec::new() };
    for line in include_str!("../../assets/blocks.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix('=') {
            Some(shape) => catalogue.shapes.push(shape),
            None => catalogue.entries.extend(line.split_once(' ').map(|(name, rest)| Entry { name, rest })),
        }
    }
    catalogue
});

/// Names that older versions saved.
const RENAMED: [(&str, &str); 6] = [
    ("grass_path", "dirt_path"),
    ("grass", "short_grass"),
    ("chain", "iron_chain"),
    ("sign", "oak_sign"),
    ("wall_sign", "oak_wall_sign"),
    ("flowing_water", "water"),
];

pub fn block_names() -> impl Iterator<Item = &'static str> {
    CATALOGUE.entries.iter().map(|entry| entry.name)
}

pub fn find(name: &str) -> Option<&'static Entry> {
    let name = name.strip_prefix("minecraft:").unwrap_or(name);
    let name = RENAMED.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
    let entries = &CATALOGUE.entries;
    entries.binary_search_by_key(&name, |entry| entry.name).ok().map(|index| &entries[index])
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.parse().ok().expect("the block table is well formed")
}

impl Entry {
    fn field(&self, index: usize) -> &'static str {
        self.rest.split(' ').nth(index).expect("a block's line has four fields")
    }

    /// Each property with its values. The last one varies fastest in a state's number.
    pub fn properties(&self) -> impl DoubleEndedIterator<Item = (&'static str, Vec<&'static str>)> + use<> {
        let pairs = self.field(0).split(';').filter_map(|property| property.split_once('='));
        pairs.map(|(key, values)| (key, values.split(',').collect()))
    }

    pub fn default_state(&self) -> usize {
        number(self.field(1))
    }

    pub fn boxes(&self, state: usize) -> Vec<Aabb> {
        let shapes = self.field(2).split(',').flat_map(|run| {
            let (shape, length) = run.split_once('*').unwrap_or((run, "1"));
            std::iter::repeat_n(number::<usize>(shape), number(length))
        });
        let shape = shapes.cycle().nth(state).expect("a block has a shape");
        let parse = |text: &str| {
            let mut sides = text.split(' ').map(|side| number::<f64>(side) / 16.0);
            Aabb::from_array(std::array::from_fn(|_| sides.next().expect("a box has six numbers")))
        };
        CATALOGUE.shapes[shape].split_terminator(';').map(parse).collect()
    }
}
