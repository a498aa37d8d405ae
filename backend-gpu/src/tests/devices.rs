//! Choosing, sharing and losing a device.

use std::sync::Arc;

use super::*;
use crate::batch::Runner;
use crate::device::Device;
use crate::{adapter, adapters, self_test};

fn open(device: &str) -> Result<Gpu, Error> {
    let mut options = Options::default();
    options.device.replace(device.into());
    Gpu::new(2, &options)
}

#[test]
fn every_adapter_passes_the_self_test_and_opens_by_index_or_name() {
    assert!(!adapters().is_empty());
    for (index, adapter) in adapters().iter().enumerate() {
        assert_eq!(adapter.self_test, Ok(()), "{adapter}");
        assert_eq!(open(&index.to_string()).unwrap().adapter(), adapter);
        assert_eq!(open(&adapter.to_string().to_uppercase()).unwrap().adapter(), adapter);
    }
}

#[test]
fn the_self_test_names_each_kind_of_fault() {
    let device = open("").unwrap().device;
    let answers = block_on(async { self_test::ask(&mut device.session().await).await }).unwrap();
    assert_eq!(answers.fault(), None);
    let fault_after = |spoil: fn(&mut self_test::Answers)| {
        let mut spoilt = answers.clone();
        spoil(&mut spoilt);
        spoilt.fault().unwrap()
    };
    assert!(fault_after(|answers| answers.probed[700][3] += 1e9).contains("a * b + c"));
    assert!(fault_after(|answers| answers.lifted = 1e-10).contains("subnormal"));
    assert!(fault_after(|answers| answers.exchanged[70] ^= 1).contains("barrier"));
    assert!(fault_after(|answers| *answers.exchanged.last_mut().unwrap() ^= 1).contains("atomic"));
}

#[test]
fn a_wrong_choice_lists_the_right_ones() {
    for wanted in ["no such card", "99"] {
        let message = open(wanted).unwrap_err().to_string();
        assert!(message.contains(wanted) && message.contains(&format!("0: {}", adapters()[0])), "{message}");
    }
    assert_eq!(Gpu::new(4, &Options::default()).unwrap_err(), Error::Dimensions(4));
}

#[test]
fn a_long_number_is_a_name() {
    let names = ["RTX 4090 (Vulkan)", "RTX 4090 (OpenGL)"].map(String::from);
    assert_eq!(adapter::matching(&names, Some("4090")), [0, 1]);
    assert_eq!(adapter::matching(&names, Some("0")), [0]);
    assert_eq!(adapter::matching(&names, Some("opengl")), [1]);
}

#[test]
fn worlds_on_several_threads_share_one_device() {
    let mut worlds: Vec<_> = (0..4).map(|index| Twins::<2>::new(&cloud(30 + index, 0.0))).collect();
    assert!(Arc::ptr_eq(&worlds[0].gpu.device, &worlds[3].gpu.device));
    let forces = [gravity(Solver::Direct)];
    std::thread::scope(|scope| {
        for world in &mut worlds {
            scope.spawn(|| (0..10).for_each(|_| _ = world.step(&Rules::new(0.01, &forces), 2)));
        }
    });
}

#[test]
fn a_lost_device_is_an_error_and_never_zeros() {
    let mut twins = Twins::<2>::new(&[]);
    let doomed = Arc::new(block_on(Device::open(&block_on(adapter::enumerate())[0])).unwrap());
    (twins.gpu.runner, twins.gpu.device) = (Runner::new(doomed.limits), doomed.clone());
    let (gpu, rules, bodies) = (&mut twins.gpu, Rules::new(0.1, &[]), cloud(10, 0.0));
    gpu.load(Progress::start(100), &bodies).unwrap();
    gpu.step(&rules, &(), 1).unwrap();
    doomed.raw.destroy();
    assert!(matches!(gpu.step(&rules, &(), 1), Err(Fault::Backend(Error::Lost(_)))));
    assert!(matches!(gpu.read(&mut |_| panic!("read from a lost device")), Err(Error::Lost(_))));
    assert!(matches!(
        gpu.forces(&rules, &(), &mut |_| panic!("read from a lost device")),
        Err(Error::Lost(_))
    ));
    assert!(matches!(gpu.load(Progress::start(100), &bodies), Err(Error::Lost(_))));
    assert_eq!(gpu.progress().step, 1);
}
