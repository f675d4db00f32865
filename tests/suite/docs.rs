//! The commands and scenarios that the docs and `--help` print all run.

use std::path::Path;

use crate::program::Folder;

/// Commands that need an adapter, a window or a file of the reader's own are left to other tests.
fn run_commands(folder: &Folder, text: &str) -> usize {
    let commands = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("tickfall "))
        .map(|line| line.split("  ").next().unwrap());
    let runnable = |line: &&str| {
        !line.starts_with("record")
            && !line.contains("my-")
            && !line.contains("miss.csv")
            && line.contains(' ') | line.starts_with(['p', 's', 'e'])
    };
    commands.filter(runnable).inspect(|line| drop(folder.ok(line))).count()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("assets/entities/wolf.json", include_str!("../../assets/entities/wolf.json"));
    folder
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = folder();
    let help = folder.ok("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in commands.map(|line| line.split_whitespace().next().unwrap()).filter(|name| *name != "help") {
        let help = folder.ok(&format!("{name} --help"));
        let examples = help.split_once("Example").unwrap().1;
        assert!(run_commands(&folder, examples) > 0 || matches!(name, "record" | "compare"), "{name}");
    }
}

#[test]
fn the_manual_runs() {
    let (folder, root) = (folder(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let pages =
        std::fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path()).chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|page| page.is_file()).map(|page| std::fs::read_to_string(page).unwrap()) {
        for block in page.split("```").skip(1).step_by(2) {
            count += block.strip_prefix("sh").map_or(0, |commands| run_commands(&folder, commands));
            count += block.strip_prefix("json5").map_or(0, |scenario| folder.trace(scenario).len().min(1));
        }
    }
    assert!(count > 15);
}
