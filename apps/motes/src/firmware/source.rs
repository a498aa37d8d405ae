//! The Rust source that firmware includes.

use std::env;
use std::path::Path;

use motes_core::{Precision, Real};
use motes_embedded::{Painter, Plan};

use super::BoardScene;
use super::code::Code;
use crate::files::write_atomically;
use crate::{Error, Scene};

/// Rust source for firmware to `include!`. It needs only `motes-embedded`, and later releases of that will
/// compile it too. It defines:
///
/// - `SCENES`, an array of `motes_embedded::Scene`;
/// - `World` and `Painter`, types with just enough room and code for any one of them;
/// - `PLAN`, the `motes_embedded::Plan` of that world.
///
/// The scenes must share a precision and a dimension. If the world and the painter together would take more
/// than `ram` bytes, even with no [neighbour lists](BoardScene::neighbour_lists), the error says how many more.
///
/// ```
/// use motes::Scene;
/// use motes::firmware::{BoardScene, source};
///
/// let scene = Scene::parse("dt = 0.1\nbodies = [{ shape = 'disc', count = 20 }]")?;
/// let code = source(&[BoardScene::new(&scene)?], Some(4096))?;
/// assert!(code.contains("pub static SCENES"));
/// # Ok::<(), motes::Error>(())
/// ```
///
/// # Errors
///
/// If there is no scene, they differ in precision or dimension, or they need more than `ram` bytes.
pub fn source(scenes: &[BoardScene], ram: Option<usize>) -> Result<String, Error> {
    let scenes = &fitted(scenes, ram)[..];
    let first = scenes.first().ok_or_else(|| Error::input("firmware needs at least one scene"))?;
    let kind = |scene: &BoardScene| {
        let real = if scene.state.precision == Precision::F32 { "f32" } else { "f64" };
        format!("{real}, {}", scene.state.dimensions)
    };
    let (kind_of_all, count, mut code) = (kind(first), scenes.len(), String::new());
    for board in scenes {
        board.check()?;
        if kind(board) != kind_of_all {
            return Err(Error::input(format!(
                "scenes that share a world must share a precision and a dimension, but {} is {kind_of_all}D and {} is {}D",
                first.name,
                board.name,
                kind(board),
            )));
        }
        code += &format!("    {},\n", typed!(board, scene => scene.code())?);
    }
    if let Some((ram, needed)) = ram.zip(Some(self::ram(scenes))).filter(|(ram, needed)| needed > ram) {
        let largest = scenes.iter().max_by_key(|scene| scene.ram()).unwrap_or(first);
        return Err(Error::input(format!(
            "{} does not fit: the world and the painter need {needed} bytes of RAM, {} more than the {ram} allowed",
            largest.name,
            needed - ram,
        )));
    }
    let plan: String = (1..count).map(|index| format!(".or(SCENES[{index}].plan())")).collect();
    Ok(format!(
        "// Written by Motes from scene files. Change those, not this.

#[allow(unused_imports)]
pub use self::constants::{{PLAN, Painter, SCENES, World}};

#[allow(clippy::all, dead_code)]
#[rustfmt::skip]
mod constants {{
use motes_embedded::motes_core::*;
use motes_embedded::{{Plan, Scene, View}};

/// Room and code for any one of the scenes.
pub const PLAN: Plan = SCENES[0].plan(){plan};
/// A world with that plan.
pub type World = motes_embedded::world!({kind_of_all}, PLAN);
/// A painter for any one of the scenes.
pub type Painter = motes_embedded::Painter<{{ most_sprites(&SCENES) }}>;
/// The scenes.
pub static SCENES: [Scene<'static, {kind_of_all}>; {count}] = [
{code}];

const fn most_sprites(mut scenes: &[Scene<'static, {kind_of_all}>]) -> usize {{
    let mut most = 0;
    while let [first, rest @ ..] = scenes {{
        most = if first.sprites() > most {{ first.sprites() }} else {{ most }};
        scenes = rest;
    }}
    most
}}
}}
"
    ))
}

/// The scenes as [`source`] writes them: with no neighbour lists, if they would take more than `ram` bytes.
#[doc(hidden)]
pub fn fitted(scenes: &[BoardScene], ram: Option<usize>) -> Vec<BoardScene> {
    let mut scenes = scenes.to_vec();
    if scenes.iter().all(|scene| scene.check().is_ok()) && ram.is_some_and(|ram| self::ram(&scenes) > ram) {
        scenes.iter_mut().for_each(|scene| scene.neighbour_lists = false);
    }
    scenes
}

/// For a build script: writes the [`source`] of some scene files to `scenes.rs` in `OUT_DIR`, and has cargo
/// run the script again when one changes. Their warnings become cargo's.
///
/// # Errors
///
/// If `OUT_DIR` is not set or a scene cannot be loaded, or as for [`source`].
pub fn build(files: &[impl AsRef<Path>], ram: Option<usize>) -> Result<(), Error> {
    let folder = env::var_os("OUT_DIR")
        .ok_or_else(|| Error::input("OUT_DIR is not set: call this from a build script"))?;
    let mut scenes = Vec::new();
    for file in files.iter().map(AsRef::as_ref) {
        let scene = Scene::load(file)?;
        scene.inputs().iter().for_each(|input| println!("cargo::rerun-if-changed={}", input.display()));
        for line in scene.warnings().iter().flat_map(|warning| warning.lines()) {
            println!("cargo::warning={line}");
        }
        scenes.push(BoardScene::new(&scene)?);
    }
    let source = source(&scenes, ram)?;
    write_atomically(Path::new(&folder).join("scenes.rs"), |out| out.write_all(source.as_bytes()))
}

fn sprites(board: &BoardScene) -> usize {
    typed!(board, scene => scene.sprites())
}

/// The bytes that the generated `World` and `Painter` take, for scenes of one precision and dimension.
pub(super) fn ram(scenes: &[BoardScene]) -> usize {
    fn world<T: Real, const D: usize>(_like: &motes_embedded::Scene<'_, T, D>, plan: &Plan) -> usize {
        plan.ram::<T, D>()
    }
    let Some(plan) = scenes.iter().map(|board| typed!(board, scene => scene.plan())).reduce(Plan::or) else {
        return 0;
    };
    let per_sprite = (size_of::<Painter<8>>() - size_of::<Painter<0>>()) / 8;
    let painter = size_of::<Painter<0>>() + per_sprite * scenes.iter().map(sprites).max().unwrap_or(0);
    typed!(scenes[0], scene => world(scene, &plan)) + painter
}
