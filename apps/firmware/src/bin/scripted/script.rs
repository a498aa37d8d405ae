//! What the player does in each frame.

/// The frames of `sand`, before the button is held for the next scene.
pub const SAND_FRAMES: u32 = 450;
/// The first frame of the next scene: the button is seen a frame late, and must then stay down for a second.
pub const NEXT_SCENE: u32 = SAND_FRAMES + 31;
pub const FRAMES: u32 = SAND_FRAMES + 150;

#[derive(Clone, Copy)]
pub struct Hands {
    /// What the accelerometer reads along x and y, where 16,384 is one g.
    pub support: [i16; 2],
    pub is_pressing: bool,
    pub finger: Option<[u16; 2]>,
}

/// Upright, and then on each corner and side in turn.
const SUPPORTS: [[i16; 2]; 8] = [
    [0, 16384],
    [11585, 11585],
    [16384, 0],
    [11585, -11585],
    [0, -16384],
    [-11585, -11585],
    [-16384, 0],
    [-11585, 11585],
];

pub fn hands(frame: u32) -> Hands {
    // The board is turned right round in eight seconds, held still, and flipped over.
    let eighths = |frames: u32| {
        let [from, to] = [0, 1].map(|later| SUPPORTS[(frames / 30 + later) as usize % 8].map(i32::from));
        [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * (frames % 30) as i32 / 30) as i16)
    };
    let support = match frame {
        45..285 => eighths(frame - 45),
        390..NEXT_SCENE => SUPPORTS[4],
        520.. => SUPPORTS[1],
        _ => SUPPORTS[0],
    };
    let is_pressing = match frame {
        300..380 | 560..580 => frame % 4 < 2,
        _ => (SAND_FRAMES..SAND_FRAMES + 35).contains(&frame),
    };
    let finger = match frame {
        310..350 => Some([30 + 4 * (frame - 310) as u16, 200]),
        370..372 | 540..542 => Some([120, 160]),
        _ => None,
    };
    Hands { support, is_pressing, finger }
}
