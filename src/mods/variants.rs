//! Variant groups.

use super::node::Node;
use super::patterns::{Patterns, Regexes};
use super::store::qualify;
use super::{Mod, Warning, parse};
use crate::error::Result;

/// A hundred times the most that a known file has.
const MAX_VARIANTS: usize = 20_000;
const MAX_STATE_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub struct Variant {
    pub code: String,
    /// Each group's code with its state.
    pub states: Vec<(String, String)>,
}

fn strings(node: Option<&Node>) -> impl Iterator<Item = String> {
    let word =
        |item: &Node| item.text().map(str::to_owned).or_else(|| item.number().map(|_| item.span.text().to_owned()));
    node.map_or(&[][..], Node::items).iter().filter_map(word)
}

struct Group {
    code: String,
    states: Vec<String>,
    added: bool,
}

fn read_group(group: &Node, store: &Mod, warnings: &mut Vec<Warning>) -> Result<Group> {
    let text = |key| group.typed(key).and_then(Node::text);
    let combine = text("combine").unwrap_or("multiply").to_lowercase();
    if combine == "selectivemultiply" {
        return Err(group
            .span
            .error("`combine: \"SelectiveMultiply\"` is not supported")
            .help("list the variants with allowedVariants"));
    }
    let (mut code, mut states) = (text("code").map(str::to_owned), strings(group.typed("states")).collect::<Vec<_>>());
    for name in text("loadFromProperties")
        .map(str::to_owned)
        .into_iter()
        .chain(strings(group.typed("loadFromPropertiesCombine")))
    {
        let asset = qualify(&name, "game").replacen(':', ":worldproperties/", 1);
        let Some(source) = store.find(&asset) else {
            warnings.push(Warning::missing(
                &group.span,
                format!("`{asset}` was not found, so its states are left out"),
                store.advice(&asset),
            ));
            continue;
        };
        let root = parse(&source?)?.root;
        let code_of = |node: &Node| node.typed("code").and_then(Node::text).map(str::to_owned);
        states.extend(root.typed("variants").map_or(&[][..], Node::items).iter().filter_map(code_of));
        code = code.or(code_of(&root));
        if states.len() > MAX_VARIANTS {
            break;
        }
    }
    if states.iter().chain(&code).any(|state| state.len() > MAX_STATE_BYTES) {
        return Err(group.span.error(format!("a state is longer than the limit of {MAX_STATE_BYTES} bytes")));
    }
    Ok(Group { code: code.unwrap_or_default(), states, added: combine == "add" })
}

/// Every variant of a file, in the game's order.
pub fn expand(
    root: &Node,
    domain: &str,
    store: &Mod,
    regexes: &Regexes,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Variant>> {
    let code = root.typed("code").and_then(Node::text).unwrap_or("entity").to_lowercase();
    let bare = Variant { code: code.rsplit(':').next().unwrap_or(&code).to_owned(), states: Vec::new() };
    let Some(list) = root.typed("variantgroups") else { return Ok(vec![bare]) };
    let too_many = || list.span.error("these groups make more than the limit of 20,000 variants");
    if list.items().len() > 64 || bare.code.len() > MAX_STATE_BYTES {
        return Err(list.span.error("more than the limit of 64 variant groups, or a code of more than 200 bytes"));
    }
    let mut groups: Vec<Group> = Vec::new();
    for node in list.items() {
        let group = read_group(node, store, warnings)?;
        match groups.iter_mut().find(|old| old.code == group.code && !old.added && !group.added) {
            Some(old) => drop(old.states.splice(..0, group.states)),
            None => groups.push(group),
        }
    }
    let with = |variant: &Variant, group: &Group, state: &String| Variant {
        code: if state.is_empty() { variant.code.clone() } else { format!("{}-{state}", variant.code) },
        states: variant.states.iter().cloned().chain([(group.code.clone(), state.clone())]).collect(),
    };
    let (mut variants, mut product) = (Vec::new(), vec![bare.clone()]);
    for group in groups.iter().filter(|group| !group.states.is_empty()) {
        if variants.len() + group.states.len() * if group.added { 1 } else { product.len() } > MAX_VARIANTS {
            return Err(too_many());
        } else if group.added {
            variants.extend(group.states.iter().map(|state| with(&bare, group, state)));
        } else {
            product = group
                .states
                .iter()
                .flat_map(|state| product.iter().map(|variant| with(variant, group, state)))
                .collect();
        }
    }
    variants.extend(product);
    let in_domain = |pattern: String| match pattern.split_once(':').filter(|_| !pattern.starts_with('@')) {
        Some((named, pattern)) => (named == domain || named == "*").then(|| pattern.to_owned()),
        None => Some(pattern),
    };
    for (key, keep) in [("skipVariants", false), ("allowedVariants", true)] {
        if let Some(list) = root.typed(key).filter(|list| !list.is_null()) {
            let patterns =
                Patterns::of(strings(Some(list)).map(|pattern| pattern.to_lowercase()).filter_map(in_domain));
            variants.retain(|variant| patterns.first_match(&variant.code, regexes).is_some() == keep);
        }
    }
    Ok(if variants.is_empty() { vec![bare] } else { variants })
}
