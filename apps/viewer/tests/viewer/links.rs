//! The text of a link.

use motes::Builtin;
use motes_viewer::share::{Content, Shared};

fn link(text: &[u8]) -> Shared {
    Shared { scene: Content::Text(text.into()), overrides: vec!["description=a&set=b#c".into()] }
}

#[test]
fn every_scene_comes_back_from_its_link() {
    for &builtin in Builtin::ALL {
        for shared in [
            link(builtin.text.as_bytes()),
            Shared { scene: Content::Builtin(builtin), overrides: Vec::new() },
        ] {
            assert_eq!(Shared::read(&shared.write().unwrap()), Ok(shared));
        }
    }
}

#[test]
fn a_link_from_release_2_still_opens() {
    assert_eq!(Shared::read("scene=eJxLKVGwVTAEAAZKAYc").unwrap().scene, Content::Text(b"dt = 1".into()));
}

#[test]
fn a_scene_that_is_cut_or_has_a_wrong_letter_is_refused_or_whole() {
    let shared = Shared { overrides: Vec::new(), ..link(Builtin::ALL[0].text.as_bytes()) };
    let whole = shared.write().unwrap();
    for place in 0..whole.len() {
        assert!(Shared::read(&whole[..place]).unwrap_err().to_string().contains("damaged"));
        let changed = format!("{}Q{}", &whole[..place], &whole[place + 1..]);
        assert!(Shared::read(&changed).ok().is_none_or(|read| read == shared));
    }
}

#[test]
fn a_huge_link_is_neither_written_nor_read() {
    use base64::Engine;
    let spaces = vec![b' '; 2 << 20];
    assert!(link(&spaces).write().unwrap_err().to_string().contains("too large"));
    let packed = base64::prelude::BASE64_URL_SAFE_NO_PAD
        .encode(miniz_oxide::deflate::compress_to_vec_zlib(&spaces, 1));
    for text in [packed, "A".repeat(100_000)] {
        assert!(Shared::read(&format!("scene={text}")).unwrap_err().to_string().contains("limit"));
    }
}
