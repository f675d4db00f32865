//! A fitting colour and pattern for any block, from the words in its name.

use super::Colour;
use super::textures::Pattern;
use crate::arena::{Block, Flags};
use crate::math::hash_text;

/// The first whose words are in the name wins.
const COLOURS: &str = "light_blue 4aa8d8, light_gray 9a9a94, white e4e6e6, orange e8822a, magenta b84cb0, yellow f0c63a, \
    lime 76b82e, pink e891b0, gray 4c5054, cyan 228c94, purple 7c36ac, blue_ice 78a8f0, blue 3a48a8, brown 744c2c, \
    green 58702a, red_sand bc6a28, red_sandstone b4642a, red_nether 5c1418, red a83028, black 202024, \
    water 2f78d8, bubble_column 2f78d8, lava ff7018, fire ff9020, magma a84818, ice 9cc8f8, snow f2f6fa, glass d4ecf4, \
    grass_block 6fae48, dirt_path b39858, podzol 68482a, mycelium 786a74, farmland 5c3c22, dirt 8a6444, mud 48423e, clay a0a6b4, \
    soul 54402f, sandstone dace9c, sand e0d4a0, gravel 8a8482, hay d2aa30, target ecdcc8, slime 74c85c, honey f4b030, honeycomb e89c28, \
    cherry_leaves e8a8c4, leaves 4a8c34, moss 5c7a30, mossy 6c7c5c, vine 44782a, vines 44782a, grass 62a43c, fern 54923a, kelp 4a8028, \
    seagrass 3c8424, cactus 58842c, sapling 54923a, bush 587c34, melon 74a02c, wheat c8b048, sugar_cane 8cc060, lily 3c8434, \
    dark_oak 4a321c, pale_oak dcd0c8, spruce 725434, birch cab880, jungle a67852, acacia ac5c34, mangrove 763832, cherry e0b0a8, \
    bamboo c4b050, crimson 6c344c, warped 2c7470, oak_log 745a36, oak_wood 745a36, oak b08e58, \
    oxidized 54a484, weathered 6c9c70, exposed a47e68, copper c46e50, gold f4d040, diamond 68e0d8, emerald 30c860, lapis 2448a0, \
    redstone b82010, netherite 443e40, coal 28282a, iron d8d8d8, amethyst 8c68c4, quartz eae4dc, calcite dee0dc, bone e0dcc4, \
    obsidian 241838, blackstone 302a30, deepslate 505054, basalt 54545a, bedrock 484848, sculk 10303a, tuff 6c6e66, \
    granite 9c6c58, diorite c0c0c0, andesite 8a8a8c, prismarine 5ca494, purpur a87ca8, end_stone dce0a0, nether 442228, netherrack 6c3030, \
    smooth_stone b0b0b0, stone 8e8e90, cobblestone 828282, brick 9c5c4c, bricks 9c5c4c, terracotta 985e44, pumpkin d47c1c, tnt cc4028, \
    glowstone e4bc70, lantern f0c878, torch ffd060, lamp a86c3c, campfire d07830, shroomlight f09848, sponge c8c44c, cobweb f0f0f0, \
    ladder a8824c, chest a4762e, barrel 86643a, bookshelf 8c6c44, table 8c6840, composter 7c5430, lectern ac8850, loom a88860, note 5c3c28, \
    piston 9c8c6c, observer 646464, dispenser 787878, dropper 787878, furnace 787878, hopper 48484c, anvil 444444, cauldron 48484c, \
    rail 8c7c64, repeater a89c98, comparator a89c98, poppy d83028, rose d83028, dandelion f4d838, tulip e86c48, flower d878a8, coral d0609c";

const PATTERNS: [(&str, Pattern); 14] = [
    ("glass", Pattern::Glass),
    ("slime honey_block", Pattern::Jelly),
    ("ladder bars chain scaffolding", Pattern::Ladder),
    ("cobweb", Pattern::Web),
    ("ice", Pattern::Ice),
    ("leaves", Pattern::Leaves),
    ("target", Pattern::Rings),
    ("log wood stem hay basalt cactus pillar", Pattern::Bark),
    ("brick bricks tiles tile", Pattern::Bricks),
    ("cobblestone cobbled blackstone magma furnace dispenser dropper", Pattern::Cobbles),
    (
        "oak spruce birch jungle acacia mangrove cherry bamboo crimson warped chest barrel bookshelf table",
        Pattern::Planks,
    ),
    ("concrete wool snow terracotta carpet", Pattern::Smooth),
    ("smooth polished cut iron gold diamond emerald copper quartz", Pattern::Tile),
    ("stone deepslate granite diorite andesite tuff ore obsidian netherrack bedrock sandstone", Pattern::Rock),
];

fn has(name: &str, words: &str) -> bool {
    name.match_indices(words).any(|(at, _)| {
        (at == 0 || name[..at].ends_with(['_', ':']))
            && matches!(name.as_bytes().get(at + words.len()), None | Some(b'_'))
    })
}

pub fn block_colour(name: &str) -> Colour {
    let name = if name.ends_with("_ore") { "stone" } else { name };
    let found = COLOURS.split(", ").filter_map(|pair| pair.split_once(' ')).find(|(words, _)| has(name, words));
    let listed = found.and_then(|(_, hex)| u32::from_str_radix(hex, 16).ok()).map(Colour::hex);
    listed.unwrap_or_else(|| Colour::hex(hash_text(name) as u32).towards(Colour::hex(0x948c80), 0.7))
}

/// A colour and pattern each for the top, the sides and the bottom.
pub fn look(block: &Block) -> [(Colour, Pattern); 3] {
    let name = match block.kind() {
        "" if block.is(Flags::WATER) => "water",
        "" if block.is(Flags::CLIMBABLE) => "ladder",
        "" if block.vintage.drag_multiplier < 0.5 => "ice",
        "" if block.name.contains(':') => &block.name,
        "" => "stone_bricks",
        name => name,
    };
    let listed =
        PATTERNS.iter().find(|(words, _)| words.split(' ').any(|word| has(name, word))).map(|(_, pattern)| *pattern);
    let plain = (block_colour(name), listed.unwrap_or(Pattern::Grain));
    let dirt = (block_colour("dirt"), Pattern::Grain);
    match name {
        "grass_block" => [plain, (dirt.0, Pattern::GrassSide), dirt],
        "dirt_path" | "podzol" | "mycelium" | "farmland" => [plain, dirt, dirt],
        "ladder" | "cobweb" => [plain; 3],
        _ if block.is(Flags::CLIMBABLE) => [(plain.0, Pattern::Ladder); 3],
        _ => [plain; 3],
    }
}
