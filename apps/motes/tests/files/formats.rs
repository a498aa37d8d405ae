//! Files that describe themselves.

use std::fs;

use motes::files::{Table, TableOptions, Trajectory, parse_table, read_table};
use motes::glam::DVec3;
use motes::{Error, Rules, Scene};

use crate::{assert_refused, python, sample};

fn frame(text: &str, frame: Option<usize>) -> Result<Table, Error> {
    let mut options = TableOptions::new(3);
    options.frame = frame;
    parse_table("t", text.as_bytes(), &options)
}

fn read(text: &str) -> Table {
    frame(text, None).unwrap()
}

fn positions(table: &Table) -> Vec<[f64; 3]> {
    table.bodies.iter().map(|body| body.position.to_array()).collect()
}

#[test]
fn each_frame_of_our_own_trajectories_starts_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut state = sample();
    state.bodies[2].position.x = 3.0;
    state.bodies[2].half = DVec3::ZERO;
    state.bodies.iter_mut().for_each(|body| body.parent = None);
    for name in ["run.csv", "run.npy", "run.xyz"] {
        let mut trajectory = Trajectory::create(folder.path().join(name), &Default::default()).unwrap();
        let mut frames = [state.clone(), state.clone(), state.clone()];
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.progress.step = 10 * index as u64;
            frame.bodies.truncate(3 - index);
            trajectory.write(frame, &Rules::new(0.25, &[])).unwrap();
        }
        let load = |key: &str| {
            let path = folder.path().join("scene.toml");
            fs::write(&path, format!("dt = 1\ndimensions = 3\n[[bodies]]\nfile = '{name}'\n{key}")).unwrap();
            Scene::load(path)
        };
        for (key, expected) in [("frame = 0", &frames[0]), ("frame = 1", &frames[1]), ("", &frames[2])] {
            let scene = load(key).unwrap();
            assert_eq!(scene.state().bodies, expected.bodies, "{name}, {key}");
            assert!(!scene.warnings().iter().any(|warning| warning.contains(name)), "{:?}", scene.warnings());
        }
        assert_refused(load("frame = 3"), &["no frame 3", "it has 3"]);
        assert_refused(load("lines = [3]"), &["two numbers"]);
    }
    let all = read_table(folder.path().join("run.csv"), &TableOptions::new(3)).unwrap();
    assert_eq!(all.bodies.len(), 6);
}

#[test]
fn what_ase_and_ovito_write_is_read() {
    let folder = tempfile::tempdir().unwrap();
    python("save_atoms.py", folder.path());
    for name in ["ase.xyz", "ovito.xyz", "ovito.dump"] {
        let table = read_table(folder.path().join(name), &TableOptions::new(3)).unwrap();
        assert_eq!(positions(&table), [[1.0, 2.0, 3.0], [-4.0, 5.5, 6.0]], "{name}");
        let rest: Vec<_> = table.bodies.iter().map(|body| (body.velocity, body.mass, body.charge)).collect();
        assert_eq!(
            rest,
            [(DVec3::new(0.5, 0.0, -1.0), 2.0, 1.0), (DVec3::new(0.0, 3.0, 0.25), 4.0, -1.0)],
            "{name}"
        );
        assert_eq!(table.warnings, [""; 0], "{name}");
    }
}

#[test]
fn xyz_is_held_to_its_count_and_its_arrays() {
    const HEAD: &str = "Lattice=\"1 0 0 0 1 0 0 0 1\" Properties=species:S:1:Z:I:1:pos:R:3";
    assert_eq!(positions(&read(&format!("1\n{HEAD}\nH 1 4 5 6\n\n"))), [[4.0, 5.0, 6.0]]);
    let plain = "1\nwater, with m = 18\nO 1 2 3\n2\n\nO 4 5 6\nH 7 8 9\n";
    assert_eq!(positions(&frame(plain, Some(0)).unwrap()), [[1.0, 2.0, 3.0]]);
    assert_eq!(positions(&read(plain)), [[4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]);
    assert_eq!(positions(&read("1\nname z y x\na 1 2 3\n")), [[3.0, 2.0, 1.0]]);
    assert!(read(&format!("{plain}That is all.\n")).warnings[0].contains("notes from line 8"));
    assert_refused(frame(&format!("{plain}H 1 1 1\n"), None), &["line 8", "more rows than the 2"]);
    assert_refused(
        frame(&format!("{plain}2\n\nH 1 1 1\n"), None),
        &["line 8", "1 rows, not the 2", "frame = 1"],
    );
    assert_refused(frame("1\nProperties=pos:R\n1 2 3\n", None), &["line 2", "name:type:width"]);
    assert_refused(frame("1\nProperties=pos:R:99999999999\n1 2 3\n", None), &["1024"]);
    assert_refused(frame("2\nProperties=at:R:1:m:R:1\n1 2\n3 4\n", None), &["origin"]);

    let stale = read("1\nProperties=pos:R:3:momenta:R:3:velo:R:3:masses:R:1\n0 0 0 2 4 8 1 2 3 2\n");
    assert_eq!(stale.bodies[0].velocity, DVec3::new(1.0, 2.0, 3.0));
    assert!(stale.warnings[0].contains("`momenta` disagrees with `velo`"));
    assert!(read("1\nProperties=pos:R:3:momenta:R:3\n0 0 0 2 4 8\n").warnings[0].contains("no masses"));
}

fn dump(bounds: &str, names: &str, row: &str) -> String {
    format!(
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS {bounds}\nITEM: ATOMS {names}\n{row} \n"
    )
}

#[test]
fn every_style_of_a_dump_gives_the_same_place() {
    const UPRIGHT: &str = "pp pp pp\n-10 10\n0 4\n2 10";
    // The same edges, with the second leaning by -4 along x, and the third by 2 along x and -2 along y.
    const TILTED: &str = "xy xz yz pp pp pp\n-14 12 -4\n-2 4 2\n2 10 -2";
    const EDGES: &str = "abc origin pp pp pp\n20 0 0 -10\n-4 4 0 0\n2 -2 8 2";
    for (bounds, names, row) in [
        (UPRIGHT, "x y z", "-5 1 6"),
        (UPRIGHT, "xu yu zu", "-5 1 6"),
        (UPRIGHT, "xs ys zs", "0.25 0.25 0.5"),
        (UPRIGHT, "zsu ysu xsu", "0.5 0.25 0.25"),
        (UPRIGHT, "xu x ys yu zs", "15 -5 0.25 1 0.5"),
        (TILTED, "xs ys zs", "0.3 0.5 0.5"),
        (EDGES, "xs ys zs", "0.3 0.5 0.5"),
    ] {
        let table = read(&dump(bounds, names, row));
        assert_eq!((positions(&table), table.warnings), (vec![[-5.0, 1.0, 6.0]], vec![]), "{names}");
    }
    let flat = dump("pp pp pp\n0 2\n0 2\n-0.1 0.2", "xs ys zs", "0.5 0.5 0.333333");
    assert_eq!(
        positions(&parse_table("t", flat.as_bytes(), &TableOptions::new(2)).unwrap()),
        [[1.0, 1.0, 0.0]]
    );
    assert_refused(frame(&dump("pp\n0 1", "xs", "0.5"), None), &["BOX BOUNDS"]);

    let body = read(&dump(UPRIGHT, "id type x vy q diameter mass", "7 steel 1 2 -1 3 5")).bodies[0];
    assert_eq!((body.id, body.velocity.y, body.charge, body.radius, body.mass), (7, 2.0, -1.0, 1.5, 5.0));
    assert_eq!(read(&dump(UPRIGHT, "type x", "3 1")).bodies[0].kind, 3);
    let both = [dump(UPRIGHT, "x", "1"), dump(UPRIGHT, "xs", "1")].concat();
    assert_eq!([0, 1].map(|number| frame(&both, Some(number)).unwrap().bodies[0].position.x), [1.0, 10.0]);
    assert_eq!(read(&both), frame(&both, Some(1)).unwrap());
    for cut in [4, 20] {
        assert_refused(frame(&both[..both.len() - cut + 1], None), &["frame 1", "`frame = 0`"]);
    }
}

#[test]
fn paraview_names_its_vectors_by_number() {
    let saved = "\"TimeStep\",\"Time\",\"velocity:0\",\"velocity:1\",\"velocity:2\",\"mass\",\"Points:0\",\"Points:1\",\"Points:2\"\n\
                 0,0,0,0,0,1,0,0,0\n1,0.5,4,5,6,7,1,2,3\n";
    let sheet =
        "Point ID,Points_0,Points_1,Points_2,Points_Magnitude,mass,v_0,v_1,v_2\n0,1,2,3,3.7,7,4,5,6\n";
    for table in [frame(saved, Some(1)).unwrap(), read(sheet)] {
        assert_eq!((positions(&table), &table.warnings), (vec![[1.0, 2.0, 3.0]], &vec![]));
        assert_eq!((table.bodies[0].velocity, table.bodies[0].mass), (DVec3::new(4.0, 5.0, 6.0), 7.0));
    }
    assert_eq!(positions(&read("x,Points:0,Points:1\n1,9,2\n")), [[1.0, 2.0, 0.0]]);
}

#[test]
fn a_table_of_horizons_is_one_body() {
    const DATES: [&str; 2] =
        ["2460000.5 = A.D. 2023-Feb-25 00:00 TDB", "2460001.5 = A.D. 2023-Feb-26 00:00 TDB"];
    let table = |legend: &str, record: &dyn Fn(usize) -> String| {
        let records = record(0) + &record(1);
        format!(
            "Mass x10^23 (kg) = 6.4\nOutput units : AU-D\n****\n{legend}\n****\n$$SOE\n{records}$$EOE\n****\n X  X-component, 1 2 3\n"
        )
    };
    const LEGEND: &str = "JDTDB\n   X     Y     Z\n   VX    VY    VZ\n   LT    RG    RR";
    let texts = [
        table("JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ, RG,", &|x| {
            format!("{}, {x}.0E+00, -2.0E+00, 3, 4, 5, -6, 9,\n", DATES[x].replace(" =", ","))
        }),
        table(LEGEND, &|x| {
            format!(
                "{}\n X = {x}.0E+00 Y =-2.0E+00 Z = 3\n VX= 4 VY= 5 VZ=-6\n LT= 9 RG= 9 RR= 9\n",
                DATES[x]
            )
        }),
        table(LEGEND, &|x| format!("{}\n  {x}.0E+00 -2.0E+00 3\n  4 5 -6\n  9 9 9\n", DATES[x])),
    ];
    for text in &texts {
        let last = read(text);
        assert_eq!((positions(&last), &last.warnings), (vec![[1.0, -2.0, 3.0]], &vec![]), "{text}");
        assert_eq!((last.bodies[0].velocity, last.bodies[0].mass), (DVec3::new(4.0, 5.0, -6.0), 1.0));
        assert_eq!(positions(&frame(text, Some(0)).unwrap()), [[0.0, -2.0, 3.0]]);
        assert_refused(frame(text, Some(2)), &["no frame 2"]);
        assert_refused(frame(text.split("$$EOE").next().unwrap(), None), &["cut short"]);
    }
    let joined = read(&texts.concat());
    assert_eq!((joined.bodies.len(), joined.warnings.len()), (3, 0));
    assert!(read(&(texts[0].replace("AU-D", "KM-S") + &texts[1])).warnings[0].contains("unit"));
    assert_refused(
        frame(&table("JDTDB", &|x| format!("{}\n EC= 0.1 QR= 1\n", DATES[x])), None),
        &["vector table"],
    );
}
