use motes::files::{MAX_FILE_BYTES, Table, TableOptions, parse_table, read_table};
use motes::{Column, Error};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_refused, python};

const CLEAN: &str = "x,y,mass\n-1.5,1000,2\n0.25,-0.03,4\n";
const VALUES: [[f64; 3]; 2] = [[-1.5, 1000.0, 2.0], [0.25, -0.03, 4.0]];

fn parse(bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    parse_table("t.csv", bytes.as_ref(), &TableOptions::new(2))
}

fn named() -> TableOptions {
    let mut options = TableOptions::new(2);
    options.columns = Some(["x", "y", "mass"].map(String::from).into());
    options
}

fn values(table: &Table) -> Vec<[f64; 3]> {
    table.bodies.iter().map(|body| [body.position.x, body.position.y, body.mass]).collect()
}

#[test]
fn every_way_of_saving_reads_like_the_clean_file() {
    let texts = [
        CLEAN,
        "```csv\nx,y,mass\n－１．５,1000,2\n0.25,-0.03,4\n```\n",
        "x;y;mass\r\n-1,5;1.000,0;2\r\n0,25;-0,03;4",
        "\u{FEFF}X\tY\tM\r-1,5\t1000\t2\r0,25\t-3E-2\t4\r",
        "x\t\ty\t\tm\n-1.5\t\t1000\t2\n.25\t-0.03\t\t4.\n",
        "  Mass   y   x\n  2   1.0D+03   \u{2212}1.5\n  4   -0.3-001   +0.25  # a remark\n",
        "Grains, by x and y\n2\n\n# x is east\nx,y,mass\n,,\n-1.5,1000,2,\n\n# half way\n0.25,-0.03,4\n\n",
        "# x y mass\n# made by NumPy\n-1.5e+00 1e3 2\n0.25 -0.03 4\n",
        "# x y mass\n-1.5,1000,2\n0.25,-0.03,4\n",
        ",x,y,mass\n0,-1.5,1000,2\n1,0.25,-0.03,4\n",
        "sep=;\n\"pos_x\";\"Pos Y\";\"m\"\n\"-1,5\";\"1 000\";2\n0,25;-0,03;4\n",
        "x, y, z, mass\n-1.5, \"1,000.0\", 0, 2\nx,y,z,mass\n0.25, -0.03, 0, 4\n",
        "ITEM: TIMESTEP\n0\nITEM: BOX BOUNDS pp pp\n-2 2\nITEM: ATOMS x y mass\n-1.5 1000 2\n0.25 -0.03 4\n",
        "# columns: x,y,mass\n-1.5,1000,2\n0.25,-0.03,4\n",
        "\"x\" \"y\" \"mass\"\n\"1\" -1.5 1000 2\n\"2\" 0.25 -0.03 4\n",
        "| x | y | mass |\n| --- | ---: | --- |\n| -1.5 | 1000 | 2 |\n| 0.25 | -0.03 | 4 |\n",
        "x,y,mass,\n-1.5,1000,2,\n0.25,-0.03,4,\n\u{1A}",
    ];
    let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| {
        format!("{mark}{CLEAN}").encode_utf16().flat_map(unit).collect()
    };
    let encoded: [Vec<u8>; 4] = [
        utf16("\u{FEFF}", u16::to_le_bytes),
        utf16("\u{FEFF}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        [b"K\xF6rner\n", CLEAN.as_bytes()].concat(),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let (text, table) = (String::from_utf8_lossy(&bytes), parse(&bytes));
        assert_eq!(
            table.map(|table| (values(&table), table.warnings)),
            Ok((VALUES.into(), vec![])),
            "{text}"
        );
    }
    for text in [
        "-1.5 1000 2\n0.25 -0.03 4",
        "Run 5\na;b;c\n-1,5;1000;2\n0,25;-0,03;4",
        "-1,5 1000 2\n0,25 -0,03 4",
        "2\n0.0\n-1.5 1000 2\n0.25 -0.03 4",
    ] {
        assert_eq!(values(&parse_table("t", text.as_bytes(), &named()).unwrap()), VALUES, "{text}");
    }
}

#[test]
fn no_row_is_lost_or_invented_above_the_table() {
    let read = |text: &str, options| parse_table("t", text.as_bytes(), options);
    let (mut indexed, named) = (named(), named());
    indexed.columns.as_mut().unwrap().insert(0, "_".into());
    assert_eq!(values(&read(",0,1,2\n0,-1.5,1000,2\n1,0.25,-0.03,4\n", &indexed).unwrap()), VALUES);
    assert!(read("0,1,2\n-1.5,1000,2\n", &named).unwrap().warnings[0].contains("header of pandas"));
    assert_refused(read("**** **** ****\n1 2 3\n", &named), &["line 1", "not a number"]);
    assert_refused(read("1.5m -2m 3kg\n1 2 3\n", &named), &["line 1", "not a number"]);
    assert_refused(parse("1 2 3\nx y mass\n4 5 6\n"), &["no header"]);
}

#[test]
fn a_line_that_may_be_a_body_is_never_skipped() {
    let mut labelled = named();
    labelled.columns.as_mut().unwrap().insert(0, "_".into());
    let cases = [
        ("1 2 3 the first of them all\n4 5 6\n", &named(), "line 1"),
        ("1 2 3 4\n4 5 6\n7 8 9\n", &named(), "line 1"),
        ("1 2\n3 4\n5 6 7\n", &named(), "line 1"),
        ("the brightest star of all 1 2 3\nb 4 5 6\n", &labelled, "line 1"),
        ("a 1 2 3\nb 4 5 6 and a remark on the last\n", &labelled, "line 2"),
        ("a 1 2 3\nb 4\n", &labelled, "line 2"),
        ("1 2 3\nA remark\n4 5 6\n", &named(), "line 2"),
        ("1 2 3\n\nA remark\n\n4,5,6\n", &named(), "line 3"),
        ("1 2 3\n\n4 five 6\n", &named(), "line 3"),
        ("2\n3\n0.0\n4\n6\n1 0 1\n4 0 1\n0 2 1\n0 5 1\n", &named(), "it says 2, but 4 rows"),
        ("3\n1 2 3\n4 5 6\n", &named(), "it says 3, but 2 rows"),
    ];
    for (text, options, place) in cases {
        assert_refused(parse_table("t", text.as_bytes(), options), &[place, "`lines = "]);
    }
}

#[test]
fn notes_and_parameters_are_skipped_with_a_warning() {
    const ROWS: &str = "-1.5 1000 2\n0.25 -0.03 4\n";
    let cases = [
        ("", "End of data\n", "notes from line 3"),
        ("", "\nMade in 2024 from table 3, for 2 bodies.\n*******\n1. See the paper\n", "notes from line 4"),
        ("2 0.01\n", "", "line 1 (`2 0.01`)"),
        ("Run 5\n100 0.01\n", "", "line 2"),
        ("2 0.01 0.05 10\n", "", "line 1"),
        ("2\n0.5\n", "", "line 2"),
        ("2024\n", "", "line 1"),
        ("Run 5 of 7, at dusk\n", "", "line 1"),
    ];
    for (above, below, words) in cases {
        let table = parse_table("t", format!("{above}{ROWS}{below}").as_bytes(), &named()).unwrap();
        assert_eq!(values(&table), VALUES, "{above}{below}");
        assert!(matches!(&table.warnings[..], [warning] if warning.contains(words)), "{:?}", table.warnings);
    }
    let table = parse(format!("2 0.5\n{CLEAN}Source: a survey, with commas\n")).unwrap();
    assert_eq!((values(&table), table.warnings.len()), (VALUES.into(), 2));
    let summed = parse("name,x,y,mass\na,-1.5,1000,2\nb,0.25,-0.03,4\nTotal,-1.25,999.97,6\n").unwrap();
    assert!(values(&summed) == VALUES && summed.warnings[1].contains("line 4"));
    let as_wide = parse_table("t", format!("2 0.01 10\n{ROWS}").as_bytes(), &named()).unwrap();
    assert!(as_wide.warnings[0].contains("line 1 is read as a body"));
}

#[test]
fn lines_choose_the_rows() {
    let read = |text: &str, mut options: TableOptions, lines| {
        options.lines = Some(lines);
        parse_table("t", text.as_bytes(), &options)
    };
    let text = "x y mass\n9 9 9\n-1.5 1000 2\n0.25 -0.03 4\n7 bad 7\nmass x y\n2 -1.5 1000\n4 0.25 -0.03";
    for (options, lines) in
        [(named(), [3, 4]), (TableOptions::new(2), [3, 4]), (TableOptions::new(2), [6, 8])]
    {
        assert_eq!(
            read(text, options, lines).map(|table| (values(&table), table.warnings)),
            Ok((VALUES.into(), vec![]))
        );
    }
    assert_refused(read(text, named(), [3, 5]), &["line 5, column 2"]);
    for lines in [[0, 1], [4, 3], [1, 9]] {
        assert_refused(read(text, named(), lines), &["1 to 8"]);
    }
    let far_down = "a title\n".repeat(10_001) + CLEAN;
    for options in [named(), TableOptions::new(2)] {
        assert_refused(
            parse_table("t", far_down.as_bytes(), &options),
            &["limit is 10000 lines", "`lines = "],
        );
        assert_eq!(values(&read(&far_down, options, [10_002, 10_004]).unwrap()), VALUES);
    }
}

#[test]
fn bodies_do_not_pile_up_at_the_origin_unseen() {
    assert_refused(parse("east,north,mass\n1,2,3\n4,5,6\n"), &["origin", "columns = "]);
    assert_refused(parse("east,north,mass\n1,2,3\n"), &["origin"]);
    let fountain = "name,vx,vy\na,1,2\nb,3,4\n";
    assert!(parse(fountain).unwrap().warnings[1].contains("origin"));
    let mut placed = TableOptions::new(2);
    placed.defaults.position.y = 1.0;
    assert_eq!(parse_table("t", fountain.as_bytes(), &placed).unwrap().warnings.len(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_spoilt_row_never_vanishes_without_a_word(
        count in 1..5usize,
        spoilt in 0..5usize,
        cells in prop::collection::vec(prop::sample::select(&["1.5", "7", "word", "NA", "2kg"][..]), 0..5),
        delimiter in prop::sample::select(&[" ", ",", ";", "\t"][..]),
        has_header: bool,
    ) {
        let mut rows = vec![vec!["0.5", "2.5", "3"]; count];
        // A row keeps two of its numbers.
        rows[spoilt % count].splice(2.., cells);
        let lines = has_header.then(|| vec!["x", "y", "mass"]).into_iter().chain(rows);
        let text: String = lines.map(|row| row.join(delimiter) + "\n").collect();
        if let Ok(table) = parse_table("t", text.as_bytes(), &if has_header { TableOptions::new(2) } else { named() }) {
            prop_assert!(table.bodies.len() == count || !table.warnings.is_empty(), "{text}");
        }
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let cases: &[(&str, &[&str])] = &[
        ("x,y\n1,2\n\n3,abc\n", &["line 4, column 2 (`y`)", "`abc` is not a number"]),
        ("x,y\n#N/A,2\n", &["line 2, column 1"]),
        ("x,vx\n1,nan\n", &["line 2", "vx must be a finite"]),
        ("x,m\n1,0\n", &["line 2", "mass must be positive"]),
        ("id,x\n1.5,0\n", &["whole number"]),
        ("x,y\n1,5,2,5\n", &["line 2", "this row has 4", "semicolons"]),
        ("x,y\n1,2\n3\n", &["line 3", "this row has 1"]),
        ("x,y\n1,\n", &["line 2, column 2", "empty"]),
        ("x,z\n1,2\n", &["dimensions = 3"]),
        ("m,x,mass\n1,2,3\n", &["line 1", "columns 1 and 3"]),
        ("x\ty\n1,234\t2\n", &["line 2, column 1", "thousands"]),
        ("x;y\n0,5;1.234\n", &["line 2, column 2", "thousands"]),
        ("x,y\n2024-01,1\n", &["not a number"]),
        ("1,2\n3,4\n", &["columns = "]),
        ("\n", &["empty"]),
        ("PK\u{3}\u{4}", &["workbook"]),
    ];
    // Two groups of three digits can only be thousands.
    assert_eq!(parse("x;y\n0,5;1.234.567\n").unwrap().bodies[0].position.y, 1_234_567.0);
    for (text, words) in cases {
        assert_refused(parse(text), &[&["t.csv"], *words].concat());
    }
}

#[test]
fn what_is_ignored_or_filled_in_is_told() {
    let mut options = TableOptions::new(2);
    (options.defaults.radius, options.defaults.mass) = (0.5, 7.0);
    let text = "x [km],raduis,mass,fixed\n1,\"two\nlines, \"\"quoted\"\"\",,TRUE\n2,b,3,0\n";
    let table = parse_table("t.csv", text.as_bytes(), &options).unwrap();
    assert_eq!(table.columns, [Column::X, Column::Mass, Column::Fixed]);
    let read: Vec<_> = table.bodies.iter().map(|body| (body.radius, body.mass, body.fixed)).collect();
    assert_eq!(read, [(0.5, 7.0, true), (0.5, 3.0, false)]);
    assert_eq!(table.warnings.len(), 3);
    let with_units = parse(CLEAN.replacen('\n', "\nm,m,kg\n", 1)).unwrap();
    assert!(values(&with_units) == VALUES && with_units.warnings[0].contains("line 2 is taken for units"));
    assert_eq!(values(&parse("x [km] y (km) mass\n-1.5 1000 2\n0.25 -0.03 4\n").unwrap()), VALUES);
    assert!(parse("x_km,mass\n1,2\n").unwrap().warnings[0].contains("did you mean `x`?"));
    assert_eq!(parse("x,y\n").unwrap().warnings, ["t.csv: it has no rows"]);
    for (warning, words) in table.warnings.iter().zip(["unit", "did you mean `radius`?", "taken as 7"]) {
        assert!(warning.contains(words), "{warning}");
    }
}

#[test]
fn arrays_that_numpy_saved_are_read() {
    let folder = tempfile::tempdir().unwrap();
    python("save_arrays.py", folder.path());
    let read =
        |name: &str, options: &TableOptions| read_table(folder.path().join(format!("{name}.npy")), options);
    for name in ["plain", "big", "fortran", "version2"] {
        assert_eq!(values(&read(name, &named()).unwrap()), VALUES, "{name}");
    }
    for name in ["structured", "vectors"] {
        assert_eq!(values(&read(name, &TableOptions::new(2)).unwrap()), VALUES, "{name}");
    }
    assert_eq!(values(&read("integers", &named()).unwrap()), [[-3.0, 300.0, 1.0]]);
    assert_refused(read("plain", &TableOptions::new(2)), &["columns = "]);
    assert_refused(read("objects", &named()), &["array of numbers"]);
    let whole = std::fs::read(folder.path().join("plain.npy")).unwrap();
    (0..whole.len())
        .for_each(|length| assert_refused(parse_table("cut", &whole[..length], &named()), &["cut"]));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(read_table(file.path(), &named()), &["limit"]);
    assert_refused(parse(format!("x{}\n", ",a".repeat(5000))), &["limit"]);
}
