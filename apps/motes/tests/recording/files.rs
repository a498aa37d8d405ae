//! Old files open for good, and damaged or newer ones are refused.

use motes::BackendKind;
use motes::recording::Recording;

/// Written by the first release, with every kind of action. It is never written again.
const FORMAT_1: &[u8] = include_bytes!("format-1.recording");

/// The file with one byte changed, and a checksum that fits.
fn forged(place: usize, byte: u8) -> Vec<u8> {
    let mut bytes = FORMAT_1[..FORMAT_1.len() - 4].to_vec();
    bytes[place] = byte;
    let checksum = crc32fast::hash(&bytes);
    [&bytes[..], &checksum.to_le_bytes()].concat()
}

fn refusal(bytes: &[u8]) -> String {
    Recording::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn the_first_format_still_replays() {
    let recording = Recording::from_bytes(FORMAT_1).unwrap();
    assert_eq!((recording.actions().count(), recording.scene().steps()), (6, 30));
    let hash = super::replay(&recording, BackendKind::Cpu).unwrap();
    assert!(recording.warning().is_some() || recording.hashes().last() == Some((30, hash)));
    assert_eq!(recording.to_bytes(), FORMAT_1);
}

#[test]
fn damage_is_refused_and_never_taken_for_a_newer_version() {
    for place in 0..FORMAT_1.len() {
        let mut bytes = FORMAT_1.to_vec();
        bytes[place] ^= 0x10;
        for message in [refusal(&bytes), refusal(&FORMAT_1[..place])] {
            assert!(message.contains("cannot read the recording") && !message.contains("newer"), "{message}");
        }
    }
    assert!(refusal(&forged(8, 2)).contains("format 2, from a newer version"));
}

#[test]
fn other_physics_replays_with_a_warning() {
    let recording = Recording::from_bytes(&forged(30, 0)).unwrap();
    assert!(recording.warning().unwrap().contains("physics version 0"));
    super::replay(&recording, BackendKind::Cpu).unwrap();
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_goes_astray_without_a_panic() {
    let replays = |place: &usize| {
        let Ok(recording) = Recording::from_bytes(&forged(*place, 0xFF)) else { return false };
        recording.scene().steps() <= 30 && super::replay(&recording, BackendKind::Embedded).is_ok()
    };
    let harmless = (0..FORMAT_1.len() - 4).filter(replays).count();
    assert!(harmless < FORMAT_1.len() / 4, "{harmless}");
}
