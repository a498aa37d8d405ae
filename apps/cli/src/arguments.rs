//! What the command line takes.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, value_parser};
use motes::firmware::{Chip, Panel};
use motes::limits::MOST_STEPS;
use motes::recording::Recording;
use motes::{BackendKind, Error, Hardware, Instructions, Scene};

use crate::console;

/// Particle physics with the same bits on a CPU, a GPU and a microcontroller.
#[derive(Parser)]
#[command(name = "motes", version, after_help = "Start with: motes run dust-ring")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a scene, or replay a recording
    Run(Box<Run>),
    /// Write each body's acceleration at step 0
    Forces(Forces),
    /// Check, step by step, that every backend gives the same bits
    Verify(Across),
    /// Time a scene on every backend
    Compare(Across),
    /// Check a backend or an adapter against the snapshots that all must match
    Conform(Conform),
    /// Show the eight vectors of one collision of curvy pucks
    Collision(Collision),
    /// Turn scenes into Rust source for a microcontroller
    Firmware(Firmware),
    /// Draw a scene as a small screen would show it
    Preview(Preview),
    /// Turn the log from a board's serial port into a recording
    Record(Record),
    /// List the processors and graphics adapters
    Devices {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the built-in scenes, or print one
    Scenes {
        /// The scene to print
        name: Option<String>,
        /// Print the list as one JSON object
        #[arg(long, conflicts_with = "name")]
        json: bool,
    },
    /// Write a commented scene to start from
    New {
        /// The file to write; .toml is added if it is missing
        name: PathBuf,
        /// Copy this built-in scene, and its tables
        #[arg(long, value_name = "SCENE")]
        from: Option<String>,
    },
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Source {
    /// A scene file, or a name from `motes scenes`
    pub scene: PathBuf,
    /// Change a key of the scene, as in forces.0.softening.length=4; an empty value removes it
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Source {
    pub fn load(&self) -> Result<Scene, Error> {
        load(&self.scene, &self.set)
    }
}

/// Also shows the scene's warnings.
pub fn load(scene: &Path, set: &[String]) -> Result<Scene, Error> {
    load_by(scene, set, |scene, set| Scene::load_with(scene, set))
}

pub fn load_by(
    scene: &Path,
    set: &[String],
    load: impl FnOnce(&Path, &[&str]) -> Result<Scene, Error>,
) -> Result<Scene, Error> {
    if Recording::is_at(scene) {
        return Err(Error::input(format!(
            "{} is a recording, which only `motes run` takes",
            scene.display()
        )));
    }
    let scene = load(scene, &set.iter().map(String::as_str).collect::<Vec<_>>())?;
    scene.warnings().iter().for_each(console::warn);
    Ok(scene)
}

#[derive(Args)]
#[command(next_help_heading = "Hardware (it never changes the result)")]
pub struct Machine {
    /// The CPU backend's threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The CPU backend's instructions: scalar, avx2, avx512 or neon [default: the fastest]
    #[arg(long, value_name = "SET")]
    instructions: Option<Instructions>,
    /// The GPU backend's adapter: a number or part of a name from `motes devices`
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

impl Machine {
    pub fn hardware(&self, backend: BackendKind) -> Hardware {
        let mut hardware = Hardware::from(backend);
        hardware.threads = self.threads.map(usize::from);
        hardware.instructions = self.instructions;
        hardware.device.clone_from(&self.device);
        hardware
    }
}

#[derive(Args)]
pub struct Placement {
    /// Where to run [default: cpu, or gpu with --device]
    #[arg(long, value_parser = backend_parser())]
    backend: Option<BackendKind>,
    #[command(flatten)]
    machine: Machine,
}

impl Placement {
    pub fn hardware(&self) -> Hardware {
        let implied = if self.machine.device.is_some() { BackendKind::Gpu } else { BackendKind::Cpu };
        self.machine.hardware(self.backend.unwrap_or(implied))
    }
}

#[derive(Args)]
pub struct Conform {
    /// Run only the scenes whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub placement: Placement,
}

fn backend_parser() -> impl TypedValueParser<Value = BackendKind> {
    PossibleValuesParser::new(BackendKind::ALL.iter().map(|kind| kind.name())).try_map(|name| name.parse())
}

#[derive(Args)]
#[command(group(ArgGroup::new("totals").args(["series", "plot", "orbit_plot"]).multiple(true)))]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    /// The step at which to stop [default: the scene's]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// End with status 1 at a warning about accuracy
    #[arg(long)]
    pub strict: bool,
    /// Write the last state: .csv, .npy, .xyz or .vtk
    #[arg(long = "final", value_name = "FILE")]
    pub last_state: Option<PathBuf>,
    /// Draw the last state [default: the scene's view.png]
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Leave out the scene's own picture, as --json does
    #[arg(long, conflicts_with = "png")]
    pub no_png: bool,
    /// Draw a trail behind each body, this many frames long
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u16).range(..=1000))]
    pub trails: Option<u16>,
    /// Draw the circle that each curvy puck follows
    #[arg(long)]
    pub circles: bool,
    /// Draw the electric field
    #[arg(long)]
    pub field: bool,
    /// Write frames as the run goes: .csv, .npy, .xyz, .vtk or .gif
    #[arg(long, value_name = "FILE")]
    pub trajectory: Option<PathBuf>,
    /// The steps between frames [default: a hundredth of the run]
    #[arg(long, value_name = "N", requires = "trajectory")]
    pub every: Option<NonZeroU64>,
    /// Write energy, momentum, angular momentum and contacts as the run goes: .csv
    #[arg(long, value_name = "FILE")]
    pub series: Option<PathBuf>,
    /// Plot that series: .png or .svg
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// The steps between its rows [default: a two-hundredth of the run]
    #[arg(long, value_name = "N", requires = "totals")]
    pub series_every: Option<NonZeroU64>,
    /// Write each merge and impact: .csv
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Add the start and the end of each contact to that log
    #[arg(long, requires = "log")]
    pub log_touches: bool,
    /// Write the mass, size and orbit of each clump of the last state: .csv
    #[arg(long, value_name = "FILE")]
    pub clumps: Option<PathBuf>,
    /// Write each body's orbital elements in the last state: .csv
    #[arg(long, value_name = "FILE")]
    pub elements: Option<PathBuf>,
    /// Plot e against a in the last state: .png or .svg
    #[arg(long, value_name = "FILE")]
    pub eccentricity_plot: Option<PathBuf>,
    /// Plot orbital elements over time, as often as the series has a row: .png or .svg
    #[arg(long, value_name = "FILE")]
    pub orbit_plot: Option<PathBuf>,
    /// The bodies of that plot, up to 8 [default: the heaviest]
    #[arg(long, value_name = "ID,...", value_delimiter = ',', requires = "orbit_plot")]
    pub follow: Vec<u32>,
    /// Report the electric potential and field at this point of the last state; may be repeated
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    pub probe: Vec<String>,
    /// Write a checkpoint at the end, and on Ctrl-C, SIGTERM or SIGUSR1
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Also write it every so many steps
    #[arg(long, value_name = "N", requires = "checkpoint")]
    pub checkpoint_every: Option<NonZeroU64>,
    /// Carry on from a checkpoint of the same scene
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Print one body's force, acceleration, speed and position at each step
    #[arg(long, value_name = "ID")]
    pub watch: Option<u32>,
    #[command(flatten)]
    pub placement: Placement,
}

#[derive(Args)]
pub struct Forces {
    #[command(flatten)]
    pub source: Source,
    /// Where to write id,ax,ay[,az]: .csv or .npy
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub placement: Placement,
}

/// For the commands that use every backend.
#[derive(Args)]
pub struct Across {
    #[command(flatten)]
    pub source: Source,
    /// How many steps [default: the scene's; compare takes at most 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MOST_STEPS))]
    pub steps: Option<u64>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Collision {
    #[command(flatten)]
    pub source: Source,
    /// Which of the run's collisions, counted from 1
    #[arg(long, value_name = "N", default_value = "1")]
    pub number: NonZeroU64,
    /// Draw the diagram: .png or .svg
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

/// How a scene plays on a board.
#[derive(Args)]
pub struct Pace {
    /// Change a key of each scene, as in bodies.0.count=200
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The steps between pictures [default: what plays a scene in 300]
    #[arg(long, value_name = "N")]
    pub every: Option<NonZeroU64>,
    /// Leave room for this many more bodies
    #[arg(long, value_name = "N", default_value = "0")]
    pub spare: u16,
    /// Leave room for a force on each body alone
    #[arg(long)]
    pub pushes: bool,
    /// Leave out the status line
    #[arg(long)]
    pub no_status: bool,
    /// Estimate the frame rate on this board: rp2040, rp2350, esp32-c3 or stm32f4
    #[arg(long)]
    pub board: Option<Chip>,
    /// The screen: WIDTHxHEIGHT, then :mono, :gray4 or :rgb565 if you like
    #[arg(long, default_value = "240x240")]
    pub panel: Panel,
}

#[derive(Args)]
pub struct Firmware {
    /// Scene files, or names from `motes scenes`
    #[arg(required = true)]
    pub scenes: Vec<PathBuf>,
    /// Refuse scenes that need more RAM than this [default: what the --board has, less 8 KB]
    #[arg(long, value_name = "BYTES")]
    pub ram: Option<usize>,
    /// Where to write the source [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub pace: Pace,
}

#[derive(Args)]
pub struct Preview {
    /// A scene file, or a name from `motes scenes`
    pub scene: PathBuf,
    /// The last picture as .png, or all of them as .gif
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub pace: Pace,
}

#[derive(Args)]
pub struct Record {
    /// The scene that the board played: a file, or a name from `motes scenes`
    pub scene: PathBuf,
    /// What came from its serial port
    pub log: PathBuf,
    /// Change a key of the scene, as was done for the firmware
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Which of the log's sessions of that scene, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    pub session: Option<NonZeroUsize>,
    /// Where to write the recording
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}
