//! The real window and the recorder. These need a display, an adapter, xdotool and ffmpeg, so they run
//! only when asked: `xvfb-run -s '-screen 0 1280x720x24' cargo test -- --ignored`.

use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::program::Folder;

/// Each frame of a clip, as RGB.
fn frames(folder: &Folder, name: &str, [width, height]: [usize; 2]) -> Vec<Vec<u8>> {
    let decoded = Command::new("ffmpeg")
        .arg("-i")
        .arg(folder.path(name))
        .args("-v error -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -".split(' '))
        .output()
        .unwrap();
    assert_eq!(decoded.stdout.len() % (width * height * 3), 0);
    decoded.stdout.chunks(width * height * 3).map(<[u8]>::to_vec).collect()
}

#[test]
#[ignore = "needs an adapter and ffmpeg"]
fn a_clip_has_its_size_and_length_moves_and_is_the_same_twice() {
    let folder = Folder::new();
    for name in ["a.gif", "b.gif", "-c:d.mp4"] {
        folder.ok(&format!("record same-drop --output={name} --size 320x180 --fps 10 --seconds 1.2 --no-readout"));
        let frames = frames(&folder, name, [320, 180]);
        assert_eq!(frames.len(), 12);
        assert!(
            frames[0].iter().zip(&frames[11]).filter(|(a, b)| a.abs_diff(**b) > 40).count() > 100,
            "{name} stands still"
        );
    }
    assert_eq!(std::fs::read(folder.path("a.gif")).unwrap(), std::fs::read(folder.path("b.gif")).unwrap());
}

#[test]
#[ignore = "needs an adapter"]
fn a_failed_export_keeps_the_earlier_file() {
    let folder = Folder::new();
    for (options, cause) in [
        ("-o old.gif --follow nobody", "zombie"),
        ("-o old.gif --start 100", "end at 10 s"),
        ("-o old.gif --seconds 0", "no length"),
        ("-o nowhere/new.gif", "no such folder"),
    ] {
        let ran = folder.write("old.gif", "earlier").run(&format!("record pit {options}"));
        assert!(ran.code == Some(2) && ran.err.contains(cause), "{options}: {}", ran.err);
    }
    for signal in ["INT", "TERM"] {
        let mut recorder = folder.command("record pit -o old.gif --seconds 3600").spawn().unwrap();
        while std::fs::read_dir(folder.path("")).unwrap().count() == 1 && recorder.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", recorder.id())).status().unwrap();
        assert_eq!(recorder.wait().unwrap().code(), Some(1));
    }
    let without_ffmpeg = folder.command("record pit -o new.mp4").env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without_ffmpeg.stderr).contains(".gif"));
    assert_eq!((folder.read("old.gif"), std::fs::read_dir(folder.path("")).unwrap().count()), ("earlier".into(), 1));
}

#[test]
#[ignore = "needs an adapter"]
fn a_clip_is_written_with_word_of_missing_letters_and_of_hashes_that_differ() {
    let (folder, replay) = (Folder::new(), include_str!("../released/format-1-short-hashes.json5"));
    let record =
        |caption: &str| folder.run(&format!("record r.json5 -o a.png --size 64x64 --seconds 1 --caption {caption}"));
    folder.write("r.json5", replay);
    let ran = record("éΩж→✔");
    assert!(ran.code == Some(0) && !ran.err.contains("fonts"), "{}", ran.err);
    folder.write("r.json5", replay.replace(r#""value":0.5"#, r#""value":0.6"#));
    let ran = record("日本語");
    assert!(ran.code == Some(1) && ran.err.contains("'日'") && ran.err.contains("step 12 "), "{}", ran.err);
}

struct Window(Child);

impl Drop for Window {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
#[ignore = "needs a display and xdotool"]
fn keys_and_clicks_reach_a_replay_that_survives_a_kill() {
    let folder = Folder::new();
    let window = Window(folder.command("").spawn().unwrap());
    let unsaved = || {
        let mut files = std::fs::read_dir(folder.path("home/unsaved")).ok()?.flatten().map(|file| file.path());
        files.find(|path| path.extension().is_some_and(|ending| ending == "json5"))
    };
    let has_all = || {
        unsaved()
            .and_then(|path| std::fs::read_to_string(path).ok())
            .is_some_and(|text| ["\"bow ", "\"wolf ", "\"do\":{\"fill\""].iter().all(|part| text.contains(part)))
    };
    let started = Instant::now();
    while !has_all() {
        assert!(started.elapsed() < Duration::from_secs(120), "the window never took the input");
        let actions = "search --onlyvisible --name tickfall windowfocus %1 mousemove --window %1 700 560 sleep 0.5";
        for more in ["key f", "key 2 sleep 0.5 click 1", "key 5 sleep 0.5 click 1"] {
            for part in [actions].into_iter().chain(more.split(" sleep 0.5 ")) {
                Command::new("xdotool").args(part.split(' ')).status().unwrap();
                std::thread::sleep(Duration::from_millis(400));
            }
        }
    }
    drop(window);
    assert!(folder.ok(&format!("run '{}' --final", unsaved().unwrap().display())).contains("bow "));
}
