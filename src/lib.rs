mod error;
mod files;
mod model;
mod vintage_story;
