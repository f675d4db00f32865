#![allow(dead_code)]
mod arena;
mod body;
mod error;
mod files;
mod math;
mod minecraft;
mod model;
mod mods;
mod vintage_story;
