//! Every backend gives each scene's snapshot, bit for bit. A snapshot changes only with a written reason.

use motes::{Scene, Simulation};
use motes_conformance::{CASES, EXTENDED_CASES, cases, check};
use motes_core::glam::DVec3;
use motes_core::{
    Backend, Body, ContactSpring, CustomForces, Event, Fault, Features, Precision, Progress, Rules,
};
use motes_cpu::{Cpu, Instructions};
use motes_embedded::{HOST_CAPACITY, HeapWorld, Lack};
use motes_gpu::Gpu;

fn cpu(threads: usize, instructions: Option<Instructions>) -> impl FnMut(Precision, usize) -> Option<Cpu> {
    let mut options = motes_cpu::Options::default();
    (options.threads, options.instructions) = (Some(threads), instructions);
    move |precision, dimensions| Some(Cpu::new(precision, dimensions, &options).unwrap())
}

#[test]
fn the_embedded_backend_gives_the_snapshots() {
    for case in cases() {
        let state = case.scene().state().clone();
        let transcript = match (state.precision, state.dimensions) {
            (Precision::F32, 2) => case.transcript(&mut HeapWorld::<f32, 2>::with_capacity(HOST_CAPACITY)),
            (Precision::F32, _) => case.transcript(&mut HeapWorld::<f32, 3>::with_capacity(HOST_CAPACITY)),
            (_, 2) => case.transcript(&mut HeapWorld::<f64, 2>::with_capacity(HOST_CAPACITY)),
            (_, _) => case.transcript(&mut HeapWorld::<f64, 3>::with_capacity(HOST_CAPACITY)),
        };
        assert!(!transcript.contains("failure"), "{}: {transcript}", case.name());
        insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(case.name(), transcript);
        });
    }
}

#[test]
fn the_cpu_matches_on_every_instruction_set() {
    assert_eq!(Instructions::available().contains(&Instructions::Neon), cfg!(target_arch = "aarch64"));
    for instructions in Instructions::available() {
        assert_eq!(check(cpu(1, Some(instructions))), Ok(cases().count()), "{instructions}");
    }
}

#[test]
fn the_cpu_matches_on_several_threads() {
    assert_eq!(check(cpu(3, None)), Ok(cases().count()));
}

#[test]
fn the_gpu_matches() {
    let open = |precision, dimensions| {
        (precision == Precision::F32).then(|| Gpu::new(dimensions, &Default::default()).unwrap())
    };
    let in_f32 = cases().filter(|case| case.scene().state().precision == Precision::F32).count();
    assert_eq!(check(open), Ok(in_f32), "{}", open(Precision::F32, 2).unwrap().device());
}

#[test]
fn a_backend_that_rounds_otherwise_fails_at_the_first_line() {
    let mut open = cpu(1, None);
    let failures = check(|precision, dimensions| {
        (precision == Precision::F32).then(|| open(Precision::F64, dimensions)).flatten()
    });
    let failures = failures.unwrap_err().to_string();
    assert!(failures.contains("direct-none:\n  expected   forces:"), "{failures}");
    assert!(failures.contains("pyramid-plummer:\n  expected   cell moments:"), "{failures}");
}

/// It has springs, but leaves `load_springs` at its default.
struct Forgetful(HeapWorld<f32, 2>);

impl Backend for Forgetful {
    type Error = Lack;

    fn device(&self) -> &str {
        "forgetful"
    }
    fn load(&mut self, progress: Progress, bodies: &[Body]) -> Result<(), Lack> {
        self.0.load(progress, bodies)
    }
    fn edit(&mut self, body: &Body) -> Result<bool, Lack> {
        self.0.edit(body)
    }
    fn remove_in_place(&mut self, _: u32) -> Result<bool, Lack> {
        Ok(true)
    }
    fn step_logged(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        count: u64,
        log: &mut dyn FnMut(&Event),
    ) -> Result<(), Fault<Lack>> {
        self.0.step_logged(rules, custom, count, log)
    }
    fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &impl CustomForces,
        visit: &mut dyn FnMut(DVec3),
    ) -> Result<(), Lack> {
        self.0.forces(rules, custom, visit)
    }
    fn progress(&self) -> Progress {
        self.0.progress()
    }
    fn body_count(&self) -> usize {
        self.0.body_count()
    }
    fn read(&mut self, visit: &mut dyn FnMut(&Body)) -> Result<(), Lack> {
        self.0.read(visit)
    }
    fn read_springs(&mut self, visit: &mut dyn FnMut(&ContactSpring)) -> Result<(), Lack> {
        self.0.read_springs(visit)
    }
    fn inspect_pairs(&mut self, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Lack> {
        self.0.inspect_pairs(visit)
    }
}

#[test]
fn a_backend_that_cannot_load_springs_fails_halfway() {
    let case = cases().find(|case| case.name() == "sandpile").unwrap();
    let failure =
        case.check(&mut Forgetful(HeapWorld::with_capacity(HOST_CAPACITY))).unwrap_err().to_string();
    assert!(failure.contains(&format!("step {} hash", case.scene().steps().div_ceil(2))), "{failure}");
}

#[test]
fn a_backend_that_only_says_it_removes_a_body_fails() {
    let case = cases().find(|case| case.name() == "pyramid-floor").unwrap();
    let failure =
        case.check(&mut Forgetful(HeapWorld::with_capacity(HOST_CAPACITY))).unwrap_err().to_string();
    assert!(failure.contains("`remove_in_place`"), "{failure}");
}

#[test]
fn a_simulation_refuses_a_backend_of_another_kind() {
    for keys in [
        "precision = 'f64'\nbodies = [{ rows = [{ x = 0.1 }] }]",
        "dimensions = 3\nbodies = [{ rows = [{ z = 1 }] }]",
    ] {
        let scene = motes::Scene::parse(&format!("dt = 1\n{keys}")).unwrap();
        let built =
            motes::Simulation::builder(&scene).build_on("flat", HeapWorld::<f32, 2>::with_capacity(1));
        assert!(built.unwrap_err().to_string().contains("changed the bodies"));
    }
}

#[test]
fn only_the_extended_scenes_need_more_than_release_1() {
    assert!(CASES.iter().all(|case| case.needs_beyond(Features::RELEASE_1).is_none()));
    assert!(EXTENDED_CASES.iter().all(|case| case.needs_beyond(Features::RELEASE_1).is_some()));
}

#[test]
fn a_backend_that_never_opens_fails() {
    assert!(check(|_, _| None::<Cpu>).is_err());
}

#[test]
fn runs_are_long_enough_to_be_chaotic() {
    let end = |scene: &Scene, nudge: f64| {
        let mut simulation = Simulation::new(scene).unwrap();
        let mut body = simulation.body(0).unwrap().unwrap();
        body.position *= 1.0 + nudge;
        simulation.set_body(body).unwrap();
        simulation.step(scene.steps()).unwrap();
        simulation.state().unwrap().bodies
    };
    for name in
        ["direct-none", "direct-plummer-3d", "pyramid-plummer", "contact-pile", "coulomb-direct", "yoshida4"]
    {
        let scene = cases().find(|case| case.name() == name).unwrap().scene();
        let apart =
            end(&scene, 0.0).into_iter().zip(end(&scene, 2e-7)).map(|(a, b)| a.position.distance(b.position));
        let widest = apart.fold(0.0, f64::max);
        assert!(widest > 1e-3, "{name}: a nudge in the last place grew only to {widest}");
    }
}
