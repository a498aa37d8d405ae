//! A world on any number of MPI ranks has the bits of one process. Each test starts itself under `mpirun`, where every
//! rank holds its part against a whole run of its own.

use std::process::Command;

use motes::cluster::{Cluster, Network, Rank, RankOptions};
use motes::files::Checkpoint;
use motes::{Body, Scene, Simulation, measure};

use crate::random::{dice::Dice, scene, seeds};

/// Runs the test that calls it on each of these numbers of ranks.
fn on_ranks(counts: &[usize], test: impl Fn(&Network)) {
    if std::env::var_os("OMPI_COMM_WORLD_SIZE").is_some() {
        return test(&motes::cluster::join().unwrap());
    }
    let name = std::thread::current().name().unwrap().to_owned();
    for count in counts {
        let mut mpirun = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/mpirun"));
        mpirun.arg(count.to_string()).arg(std::env::current_exe().unwrap());
        let output = mpirun.args(["--exact", &name, "--nocapture"]).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(
            output.status.success() && said.matches("1 passed").count() == *count,
            "{count} ranks: {said}"
        );
    }
}

/// One process, and the ranks. None if ranks cannot run the scene.
fn pair(network: &Network, scene: &Scene, threads: usize) -> Option<[Simulation; 2]> {
    let mut options = RankOptions::default();
    options.threads = Some(threads);
    let rank = Rank::new(network, scene.state().precision, scene.state().dimensions, &options).unwrap();
    let spread = Simulation::builder(scene).build_on("ranks", rank).ok()?;
    Some([Simulation::builder(scene).threads(1).build().unwrap(), spread])
}

/// Steps both, and says whether they can go on.
#[track_caller]
fn agree(pair: &mut [Simulation; 2], steps: u64, name: &str) -> bool {
    let [alone, spread] = pair.each_mut().map(|simulation| {
        simulation.keep_events(true);
        let stepped =
            simulation.step(steps).map_err(|error| error.to_string().split(". ").next().unwrap().to_owned());
        (
            stepped.map(|()| (simulation.hash(), simulation.progress(), simulation.body_count())),
            simulation.take_events(),
        )
    });
    assert_eq!(alone, spread, "{name}");
    alone.0.is_ok()
}

#[test]
fn random_scenes_agree() {
    on_ranks(&[3], |network| {
        let mut run = 0;
        for seed in seeds(0..240) {
            let text = match seed % 3 {
                0 => scene::write(seed, seed, true),
                1 => scene::write_granular(seed, seed, true, false),
                _ => scene::write_formulas(seed, seed, true, false),
            };
            // Few scenes would be left if those with any of these were passed over.
            let scene = Scene::parse_with(&text, &["conductors=[]", "emitters=[]", "charges.recombine=0"]);
            let Some(mut pair) = scene.ok().and_then(|scene| pair(network, &scene, 1)) else { continue };
            let (mut dice, name) = (Dice::new(seed, 9), format!("seed {seed}"));
            run += 1;
            while pair[0].progress().step < 40 && agree(&mut pair, 1 + dice.below(16) as u64, &name) {
                detour(&mut pair, &mut dice, &name);
            }
        }
        assert!(run > seeds(0..240).count() / 4, "{run}");
    });
}

fn detour(pair: &mut [Simulation; 2], dice: &mut Dice, name: &str) {
    match dice.below(5) {
        0 => assert_eq!(pair[0].net_forces(), pair[1].net_forces(), "{name}"),
        1 => assert_eq!(pair[0].contact_count(), pair[1].contact_count(), "{name}"),
        2 => {
            let [alone, spread] =
                pair.each_mut().map(|simulation| simulation.checkpoint().unwrap().to_bytes());
            assert!(alone == spread, "{name}");
            pair[1].resume(&Checkpoint::from_bytes(&alone).unwrap()).unwrap();
        }
        3 => {
            let Some(mut body) = pair[0].state().unwrap().bodies.first().copied() else { return };
            body.position *= -0.5;
            let [alone, spread] = pair.each_mut().map(|simulation| simulation.set_body(body));
            assert_eq!(alone, spread, "{name}");
        }
        _ => {}
    }
}

#[test]
fn random_throngs_agree() {
    on_ranks(&[5], |network| {
        let scenes = seeds(0..12)
            .filter_map(|seed| Some((seed, Scene::parse(&scene::write_throng(seed, true, false)).ok()?)));
        let run = scenes
            .map(|(seed, scene)| agree(&mut pair(network, &scene, 1).unwrap(), 2, &format!("seed {seed}")));
        assert!(run.count() > 0);
    });
}

const PYRAMID: &str =
    r#"{ type = "gravity", solver = "pyramid", softening = { type = "plummer", length = 1e-3 } }"#;
const MULTIPOLE: &str =
    r#"{ type = "gravity", solver = "multipole", softening = { type = "plummer", length = 1e-3 } }"#;
const ROUGH: &str = r#"{ type = "contact", stiffness = 1e4, damping = 10, friction = 0.5, rolling = 0.1 }"#;
const DISC: &str = r#"{ shape = "disc", count = 2600, total_mass = 1, cover = 0.3, dispersion = 0.5 }"#;

/// Worlds that are awkward to divide, each with its steps.
fn awkward_worlds() -> Vec<(String, u64)> {
    let mut worlds = Vec::new();
    for solver in [PYRAMID, MULTIPOLE] {
        let groups = [
            // A stray, which leaves all others in one clump of equal keys.
            format!("{DISC}, {{ rows = [{{ x = 1e7, mass = 1e-3 }}] }}"),
            // Half are at one point, where no key parts them.
            format!(
                r#"{DISC}, {{ shape = "box", min = [0.25, 0.25], max = [0.2500000001, 0.2500000001], count = 2600, total_mass = 1 }}"#
            ),
            // Dominant bodies on several ranks, and tracers.
            format!(
                r#"{DISC}, {{ rows = [{{ x = -0.7, mass = 3 }}, {{ x = 0.6, y = 0.5, mass = 1 }}] }}, {{ shape = "disc", count = 50, tracer = true }}"#
            ),
        ];
        worlds.extend(
            groups.map(|bodies| (format!("dt = 1e-3\nbodies = [{bodies}]\nforces = [{solver}, {ROUGH}]"), 4)),
        );
        let sphere = r#"{ shape = "plummer", count = 9000, total_mass = 1 }"#;
        worlds.push((format!("dt = 0.01\ndimensions = 3\nbodies = [{sphere}]\nforces = [{solver}]"), 3));
    }
    let row = (0..60)
        .map(|place| format!("{{ x = {}, vy = {}, wz = 1 }},", place * 37 % 60, place % 7))
        .collect::<String>();
    let merging = "collisions = { type = \"merge\" }";
    let in_box = |kind| format!("boundary = {{ {kind}, min = [-1, -1], max = [1, 1] }}");
    let square = r#"{ shape = "lattice", min = [-1, -1], max = [1, 1], count = 900, total_mass = 0.1, cover = 0.7, dispersion = 1 }"#;
    let pair = r#"{ type = "pair", potential = "1e-5 * (0.2 - r)^2", cutoff = 0.2 }"#;
    worlds.extend([
        // Fewer bodies than ranks, and none.
        (format!("dt = 0.01\nbodies = [{{ rows = [{{ x = 1, radius = 1 }}, {{ radius = 1 }}] }}]\nforces = [{PYRAMID}, {ROUGH}]"), 20),
        (format!("dt = 0.01\nforces = [{MULTIPOLE}, {ROUGH}]"), 2),
        // One group that runs through every rank.
        (format!("dt = 1e-3\n{merging}\nbodies = [{{ radius = 0.51, rows = [{row}] }}]"), 2),
        // A giant that sweeps up dust on all ranks, until the rest escapes.
        (format!("dt = 0.02\n{merging}\nescape = {{ radius = 1.1 }}\nbodies = [{{ shape = \"disc\", count = 500, radius = 0.005, dispersion = 1 }}, {{ rows = [{{ radius = 0.4, mass = 100, vx = 1 }}] }}]\nforces = [{ROUGH}]"), 50),
        // Long enough for many halos to wear out, and for work to be moved.
        (format!("dt = 2e-3\nintegrator = \"leapfrog\"\nescape = {{ radius = 1.05 }}\nbodies = [{DISC}]\nforces = [{ROUGH}]"), 150),
        (format!("dt = 2e-3\nintegrator = \"yoshida4\"\n{}\nbodies = [{square}]\nforces = [{pair}]", in_box("type = \"periodic\"")), 60),
        (format!("dt = 2e-3\n{}\nbodies = [{square}]\nforces = [{PYRAMID}, {ROUGH}]", in_box("type = \"shear\", omega = 3")), 60),
    ]);
    worlds
}

#[test]
fn awkward_worlds_agree() {
    on_ranks(&[1, 2, 3, 5], |network| {
        for (text, steps) in awkward_worlds() {
            let scene = Scene::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let mut pair = pair(network, &scene, 1 + usize::from(network.size() == 2)).unwrap();
            assert!(
                agree(&mut pair, steps / 2, &text) && agree(&mut pair, steps.div_ceil(2), &text),
                "{text}"
            );
            assert!(!text.contains("merge") || pair[1].progress().merged >= 59, "{text}");
        }
    });
}

/// The edge of a flat share grows as the root of its bodies.
#[test]
fn a_rank_is_sent_only_a_shell() {
    on_ranks(&[4], |network| {
        for solver in ["pyramid", "multipole"] {
            let [few, many] = [40_000, 160_000].map(|count| {
                let set = [format!("bodies.0.count={count}"), format!("forces.1.solver={solver:?}")];
                let scene = Scene::load_with("dust-ring", &set.each_ref().map(String::as_str)).unwrap();
                let [_, mut spread] = pair(network, &scene, 1).unwrap();
                // This deals the bodies out. The first step's cuts are even, whatever the clock says.
                spread.contact_count().unwrap();
                let before = network.traffic().bytes;
                spread.step(1).unwrap();
                (network.traffic().bytes - before) as f64
            });
            assert!((1.2..2.7).contains(&(many / few)), "{solver}: {few} and {many} bytes");
        }
    });
}

#[test]
fn a_program_leads_the_ranks_as_it_would_use_one_process() {
    on_ranks(&[3], |_| {
        let Some(cluster) = Cluster::lead().unwrap() else { return };
        let scene =
            Scene::parse(&format!("dt = 1e-3\nbodies = [{DISC}]\nforces = [{PYRAMID}, {ROUGH}]")).unwrap();
        let spread = cluster.spread(&scene);
        assert!(spread.first_state().bodies.is_empty() && spread.state().bodies == scene.state().bodies);
        let mut pair = [&scene, &spread].map(|scene| Simulation::new(scene).unwrap());
        assert_eq!(pair.each_ref().map(Simulation::ranks), [1, 3]);
        let [alone, led] = pair.each_mut().map(|simulation| {
            simulation.step(5).unwrap();
            let earlier = simulation.save().unwrap();
            simulation.step(2).and_then(|()| simulation.restore(&earlier)).unwrap();
            simulation.add_body(Body::default()).and_then(|_| simulation.remove_body(7)).unwrap();
            simulation.apply_force(9, motes::glam::DVec3::X).and_then(|()| simulation.step(5)).unwrap();
            let energy = measure::Energies::of(&simulation.state_to_measure().unwrap(), &scene.rules());
            (
                simulation.state().unwrap(),
                simulation.net_forces(),
                simulation.checkpoint().unwrap().to_bytes(),
                energy,
            )
        });
        assert!(alone == led && !led.0.springs.is_empty());

        // A visitor may use the ranks too.
        let [alone, led] = pair.each_mut().map(|simulation| {
            let mut contacts = Vec::new();
            let visit =
                |a, b| contacts.push((a, b, contacts.is_empty().then(|| spread.first_state().hash())));
            simulation.for_each_contact(visit).unwrap();
            contacts
        });
        assert!(alone == led && !led.is_empty());
    });
}
