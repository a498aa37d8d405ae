//! What the images share.
#![no_std]

pub mod emulator;
pub mod toy;

/// The rate at which the display images draw, where the processor keeps up.
pub const FRAMES_PER_SECOND: u32 = 30;

/// A mutable reference to a new `static`, in a function that runs only once. A value that is all zeros takes no flash, and
/// never passes through the stack.
#[macro_export]
macro_rules! once {
    ($type:ty = $value:expr) => {{
        static mut PLACE: $type = $value;
        let place = &raw mut PLACE;
        // SAFETY: nothing else can name it, and the caller runs once.
        unsafe { &mut *place }
    }};
}
