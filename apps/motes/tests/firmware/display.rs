//! The host's preview is what a screen shows.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use motes::firmware::{BoardScene, Panel};
use motes::{ErrorKind, Scene, Simulation};

use crate::catalog::displayed;
use crate::emulator::{M0, M33, PATIENCE, Qemu, RISC_V, build};

/// The preview's last picture, as red, green and blue.
fn still(board: &BoardScene, panel: &str, folder: &Path) -> Vec<u8> {
    let path = folder.join("still.png");
    board.preview(panel.parse().unwrap(), &path).unwrap();
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

fn colors(pixels: &[u8]) -> HashSet<&[u8]> {
    pixels.chunks(3).collect()
}

/// Gives QEMU a command in its machine protocol, and waits until it is done.
fn command(mut socket: &UnixStream, json: &str) {
    writeln!(socket, "{json}").unwrap();
    let mut replies = BufReader::new(socket).lines().map(Result::unwrap);
    let reply = replies.find(|line| line.contains("\"return\"") || line.contains("\"error\"")).unwrap();
    assert!(reply.contains("\"return\""), "{reply}");
}

/// The firmware gets there by redrawing what moved, through every scene, and the preview draws it afresh.
#[test]
fn the_oled_shows_the_preview_at_the_end_of_each_scene() {
    let folder = tempfile::tempdir().unwrap();
    let [socket, dump] = ["qmp", "dump.ppm"].map(|name| folder.path().join(name));
    let listen = format!("unix:{},server=on,wait=off", socket.display());
    // Time leaps over the waits between frames.
    let options = ["-serial", "stdio", "-qmp", &listen, "-icount", "shift=0,sleep=off"];
    let qemu = Qemu::start("lm3s6965evb", &build("oled", M0, "all"), &options);
    for scene in displayed() {
        let mut simulation = Simulation::new(&scene).unwrap();
        simulation.step(scene.steps()).unwrap();
        let (name, hash) = (scene.name(), simulation.state().unwrap().hash());
        assert_eq!(qemu.line().unwrap(), format!("{name} step {} hash {hash}", scene.steps()));

        let socket = UnixStream::connect(&socket).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        command(&socket, r#"{"execute": "qmp_capabilities"}"#);
        command(&socket, &format!(r#"{{"execute": "screendump", "arguments": {{"filename": {dump:?}}}}}"#));
        let preview = still(&BoardScene::new(&scene).unwrap(), "128x64:gray4", folder.path());
        assert!(colors(&preview).len() >= 3, "{name} shows next to nothing");
        // QEMU shows each pixel as 4 by 4.
        let wide = |row: &[u8]| row.chunks(3).flat_map(|pixel| pixel.repeat(4)).collect::<Vec<_>>().repeat(4);
        let expected: Vec<u8> = preview.chunks(3 * 128).flat_map(wide).collect();
        let shown = fs::read(&dump).unwrap();
        assert!(
            shown.strip_prefix(b"P6\n512 256\n255\n") == Some(&expected),
            "{name} differs from its preview"
        );
        qemu.process.stdin.as_ref().unwrap().write_all(b" ").unwrap();
    }
}

/// An ELF file from where it has the segment that is loaded at an address.
fn loaded_at(image: &[u8], address: u32) -> &[u8] {
    let word = |at: usize| u32::from_le_bytes(image[at..at + 4].try_into().unwrap());
    let mut segments = (0..usize::from(image[44])).map(|index| word(28) as usize + 32 * index);
    let first = segments.find(|&header| word(header + 12) == address).expect("nothing is loaded there");
    &image[word(first + 4) as usize..]
}

#[test]
fn the_rp2040_image_links_with_its_boot_loader() {
    let image = fs::read(build("rp2040", M0, "all")).unwrap();
    let flash = loaded_at(&image, 0x1000_0000);
    // The boot ROM runs the first 252 bytes only if their CRC-32/MPEG-2 follows them.
    let crc = flash[..252].iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte) << 24, |crc, _| (crc << 1) ^ ((crc >> 31) * 0x04C1_1DB7))
    });
    assert_eq!(crc.to_le_bytes(), flash[252..256]);
}

#[test]
fn the_rp2350_image_defines_itself_where_the_boot_rom_looks() {
    let image = fs::read(build("rp2350", M33, "all")).unwrap();
    let flash = &loaded_at(&image, 0x1000_0000)[..4096];
    // The marker of a block, and its first item: an executable for the RP2350's Arm cores, in their secure state.
    let block = [0xFFFF_DED3u32, 0x1021_0142].map(u32::to_le_bytes).concat();
    assert!(flash.windows(8).step_by(4).any(|words| words == block));
}

#[test]
fn the_esp32_c3_image_describes_itself_where_the_boot_loader_looks() {
    let image = fs::read(build("esp32c3", RISC_V, "all")).unwrap();
    assert!(loaded_at(&image, 0x3C00_0020).starts_with(&0xABCD_5432u32.to_le_bytes()));
}

#[test]
fn an_animation_ends_on_the_still_picture_in_the_panels_own_colours() {
    let folder = tempfile::tempdir().unwrap();
    let scene = Scene::load_with("swarm", &["steps=7"]).unwrap();
    let mut board = BoardScene::new(&scene).unwrap();
    board.steps_per_frame = 3;
    type Check = fn(&[u8]) -> bool;
    let on_panel: [(&str, Check); 3] = [
        ("96x64:mono", |pixel| pixel == [0; 3] || pixel == [255; 3]),
        ("96x64:gray4", |pixel| pixel[0] % 17 == 0 && pixel == [pixel[0]; 3]),
        ("96x64", |pixel| (0..32).any(|level| (f64::from(level) * 255.0 / 31.0).round() as u8 == pixel[0])),
    ];
    for (panel, is_possible) in on_panel {
        let path = folder.path().join("film.GIF");
        board.preview(panel.parse().unwrap(), &path).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames: Vec<_> = options.read_info(File::open(path).unwrap()).unwrap().into_iter().collect();
        assert_eq!(frames.len(), 4, "steps 0, 3, 6 and 7");
        let last: Vec<u8> =
            frames[3].as_ref().unwrap().buffer.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        assert!(last == still(&board, panel, folder.path()));
        assert!(colors(&last).len() >= 2 && colors(&last).into_iter().all(is_possible), "{panel}");
    }
}

#[test]
fn impossible_previews_are_refused_with_the_reason() {
    for (text, reason) in
        [("240", "like 240x240"), ("0x9", "from 1 to 4096"), ("9x9:rgb", "mono, gray4 or rgb565")]
    {
        assert!(text.parse::<Panel>().unwrap_err().to_string().contains(reason), "{text}");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut board = BoardScene::new(&Scene::load("swarm").unwrap()).unwrap();
    board.steps = 1 << 40;
    for (file, reason) in
        [("a.jpg", ".png or .gif"), ("none/a.png", "none"), ("a.gif", "more steps per frame")]
    {
        let error = board.preview("240x240".parse().unwrap(), folder.path().join(file)).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(reason), "{error}");
    }
}
