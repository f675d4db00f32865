//! The three formats, told apart by their root keys.

use std::collections::BTreeMap;

use bevy::math::I64Vec3;
use fastnbt::{ByteArray, LongArray, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Site, volume};
use crate::arena::BlockState;
use crate::error::{Error, Result};
use crate::math::{IVec3, ivec3};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Root {
    /// Sponge version 3 nests its root.
    schematic: Option<Box<Sponge3>>,
    width: Option<i16>,
    height: Option<i16>,
    length: Option<i16>,
    palette: Option<BTreeMap<String, i32>>,
    block_data: Option<ByteArray>,
    materials: Option<IgnoredAny>,
    regions: Option<BTreeMap<String, Region>>,
    #[serde(rename = "size")]
    size: Option<Vec<i32>>,
    #[serde(rename = "palette")]
    states: Option<Vec<Value>>,
    #[serde(rename = "palettes")]
    alternatives: Option<Vec<Vec<Value>>>,
    #[serde(rename = "blocks")]
    blocks: Option<Vec<Placed>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge3 {
    width: i16,
    height: i16,
    length: i16,
    blocks: Option<SpongeBlocks>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SpongeBlocks {
    palette: BTreeMap<String, i32>,
    data: ByteArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    position: Point,
    size: Point,
    block_state_palette: Vec<Value>,
    block_states: LongArray,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: i32,
    y: i32,
    z: i32,
}

#[derive(Deserialize)]
struct Placed {
    pos: Vec<i32>,
    state: i32,
    nbt: Option<Jigsaw>,
}

#[derive(Deserialize)]
struct Jigsaw {
    final_state: Option<String>,
}

pub fn read(root: &Root, site: &mut Site) -> Result<()> {
    match root {
        Root { regions: Some(regions), .. } => litematic(regions, site),
        Root { blocks: Some(blocks), size: Some(size), .. } => {
            let states = root.states.as_ref().or(root.alternatives.as_ref().and_then(|all| all.first()));
            structure(size, states.map_or(&[], Vec::as_slice), blocks, site)
        }
        Root { schematic: Some(inner), .. } => sponge(
            [inner.width, inner.height, inner.length],
            inner.blocks.as_ref().map(|blocks| (&blocks.palette, &blocks.data)),
            site,
        ),
        Root { materials: Some(_), .. } => {
            Err(Error::new("this is a .schematic from before Minecraft 1.13, which is not supported")
                .help("load it with WorldEdit in a newer version, and save it as .schem"))
        }
        Root {
            width: Some(x),
            height: Some(y),
            length: Some(z),
            palette: Some(palette),
            block_data: Some(data),
            ..
        } => sponge([*x, *y, *z], Some((palette, data)), site),
        _ => Err(Error::new("this NBT file is not a Sponge schematic, a litematic or a structure")),
    }
}

fn too_little_data(size: [i64; 3]) -> Error {
    Error::new(format!(
        "the build claims a size of {} × {} × {} but has too little data for it",
        size[0], size[1], size[2]
    ))
}

/// Cells in the order that both packed formats use: x fastest, then z, then y.
fn in_file_order(size: [i64; 3]) -> impl Iterator<Item = IVec3> {
    let [x, y, z] = if size.contains(&0) { [0; 3] } else { size.map(|side| side as i32) };
    (0..y).flat_map(move |y| (0..z).flat_map(move |z| (0..x).map(move |x| ivec3(x, y, z))))
}

fn sponge(size: [i16; 3], blocks: Option<(&BTreeMap<String, i32>, &ByteArray)>, site: &mut Site) -> Result<()> {
    let size = size.map(|side| i64::from(side as u16));
    let Some((palette, data)) = blocks else { return site.open(size) };
    if data.iter().filter(|byte| **byte >= 0).count() < volume(size)? {
        return Err(too_little_data(size));
    }
    site.open(size)?;
    for (spelling, index) in palette {
        let (name, properties) = BlockState::split(spelling);
        site.define(*index as usize, name, properties)?;
    }
    let varint =
        |bytes: &[i8]| bytes.iter().rfold(0usize, |value, byte| value.saturating_mul(128) | (*byte & 127) as usize);
    in_file_order(size)
        .zip(data.split_inclusive(|byte| *byte >= 0))
        .try_for_each(|(cell, bytes)| site.put(cell, varint(bytes)))
}

/// A palette entry: `{Name, Properties}`, `{id, properties}`, or a spelling.
fn define(site: &mut Site, index: usize, entry: &Value) -> Result<()> {
    fn field<'a>(entry: &'a Value, keys: [&str; 2]) -> Option<&'a Value> {
        let Value::Compound(fields) = entry else { return None };
        keys.iter().find_map(|key| fields.get(*key))
    }
    // A list that mixes strings and compounds wraps each string under an empty key.
    let spelling = field(entry, ["Name", "id"]).or(field(entry, [""; 2])).unwrap_or(entry).as_str();
    let (name, inline) = BlockState::split(spelling.ok_or_else(|| Error::new("a palette entry has no name"))?);
    let listed = field(entry, ["Properties", "properties"])
        .and_then(|list| if let Value::Compound(list) = list { Some(list) } else { None });
    let listed = listed.into_iter().flatten().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
    site.define(index, name, inline.chain(listed))
}

fn litematic(regions: &BTreeMap<String, Region>, site: &mut Site) -> Result<()> {
    let wide = |Point { x, y, z }: Point| ivec3(x, y, z).as_i64vec3();
    // A negative size counts back from the position.
    let extent =
        |region: &Region| (wide(region.position) + (wide(region.size) + 1).min(I64Vec3::ZERO), wide(region.size).abs());
    let bits = |region: &Region| region.block_state_palette.len().next_power_of_two().trailing_zeros().max(2) as usize;
    let mut cells = 0;
    for region in regions.values() {
        let size = extent(region).1.to_array();
        if region.block_states.len() * 64 < volume(size)? * bits(region) {
            return Err(too_little_data(size));
        }
        cells += volume(size)?;
    }
    volume([cells as i64, 1, 1])?;
    let corners = regions.values().map(extent).map(|(low, size)| (low, low + size));
    let Some((low, high)) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return Ok(()) };
    site.open((high - low).to_array())?;
    for region in regions.values() {
        region.block_state_palette.iter().enumerate().try_for_each(|(index, entry)| define(site, index, entry))?;
        let ((corner, size), bits, longs) = (extent(region), bits(region), &region.block_states);
        for (number, cell) in in_file_order(size.to_array()).enumerate() {
            // Entries straddle longs.
            let (at, shift) = (number * bits / 64, number * bits % 64);
            let pair =
                u128::from(longs[at] as u64) | u128::from(longs.get(at + 1).map_or(0, |long| *long as u64)) << 64;
            site.put(cell + (corner - low).as_ivec3(), (pair >> shift) as usize & ((1 << bits) - 1))?;
        }
        site.count();
    }
    Ok(())
}

fn structure(size: &[i32], states: &[Value], blocks: &[Placed], site: &mut Site) -> Result<()> {
    let triple = |list: &[i32]| {
        <[i32; 3]>::try_from(list).map(IVec3::from).map_err(|_| Error::new("a size or position is not three numbers"))
    };
    let size = triple(size)?;
    site.open(size.as_i64vec3().to_array())?;
    states.iter().enumerate().try_for_each(|(index, entry)| define(site, index, entry))?;
    let mut finals = BTreeMap::new();
    for block in blocks {
        let cell = triple(&block.pos)?;
        if cell.min_element() < 0 || cell.cmpge(size).any() {
            return Err(Error::new(format!("a block at {cell} lies outside the structure's size")));
        }
        // A jigsaw block is a marker for the block that it becomes.
        let index = match block.nbt.as_ref().and_then(|nbt| nbt.final_state.as_deref()) {
            Some(spelling) if !finals.contains_key(spelling) => {
                let ((name, properties), index) = (BlockState::split(spelling), states.len() + finals.len());
                site.define(index, name, properties)?;
                *finals.entry(spelling).or_insert(index)
            }
            Some(spelling) => finals[spelling],
            None => block.state as usize,
        };
        site.put(cell, index)?;
        // The marker is one of the file's blocks even if it becomes air.
        site.summary.blocks += u64::from(index != block.state as usize && site.is_air(index));
    }
    Ok(())
}
