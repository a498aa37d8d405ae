//! Pictures put things where they are, and survive any world.

use motes::files::Checkpoint;
use motes::glam::{DVec2, DVec3};
use motes::picture::{Colouring, Frame, Image, Plot, Trails, View, draw, draw_with_trails};
use motes::{Body, State};
use motes_core::{Arena, Attractor, Conductor, Electric, Force, Rules, Shape};

const OPEN: Rules<'static> = Rules::new(1.0, &[]);

/// At step 7.
fn world(bodies: &[Body]) -> State {
    let mut state =
        Checkpoint::from_bytes(include_bytes!("../files/format-1.checkpoint")).unwrap().to_state();
    (state.dimensions, state.bodies) = (2, bodies.into());
    state
}

fn disc(x: f64, y: f64, radius: f64) -> Body {
    let mut body = Body::at(DVec3::new(x, y, 0.0));
    body.radius = radius;
    body
}

/// One pixel to a unit, from (0, 0) to (100, 100).
fn square() -> View {
    let mut view = View::default();
    (view.width, view.frame) = (100, Some(Frame::new(DVec2::ZERO, DVec2::splat(100.0))));
    view
}

fn pixel(image: &Image, x: usize, y: usize) -> [u8; 3] {
    image.pixels()[y * image.width() as usize + x]
}

fn brightness(image: &Image, x: usize, y: usize) -> u8 {
    pixel(image, x, y).into_iter().fold(0, u8::max)
}

fn lit(image: &Image) -> usize {
    image.pixels().iter().filter(|pixel| pixel.iter().any(|&channel| channel > 110)).count()
}

#[test]
fn a_disc_has_its_place_and_area_and_y_points_up() {
    let (state, mut view) = (world(&[disc(30.0, 80.0, 15.0)]), square());
    let image = draw(&state, &OPEN, &view).unwrap();
    assert!(brightness(&image, 30, 20) > 200 && brightness(&image, 30, 80) < 30);
    assert!(lit(&image).abs_diff(707) < 30, "{}", lit(&image));
    view.y_down = true;
    assert!(brightness(&draw(&state, &OPEN, &view).unwrap(), 30, 80) > 200);
}

#[test]
fn a_stray_does_not_shrink_the_rest() {
    let mut bodies: Vec<_> = (0..30).map(f64::from).map(|i| disc(i.cos(), i.sin(), 0.05)).collect();
    let mut view = square();
    view.frame = None;
    let without = lit(&draw(&world(&bodies), &OPEN, &view).unwrap());
    bodies.push(disc(1e6, 0.0, 0.05));
    assert!(lit(&draw(&world(&bodies), &OPEN, &view).unwrap()).abs_diff(without) < without / 10);
}

#[test]
fn charges_show_their_sign_and_the_nearer_body_hides_the_farther() {
    let mut bodies = [disc(50.0, 50.0, 30.0); 2];
    (bodies[0].charge, bodies[1].charge, bodies[1].position.z) = (1.0, -1.0, 5.0);
    let (mut state, mut view) = (world(&bodies), square());
    (state.dimensions, view.tilt, view.azimuth) = (3, 0.0, 0.0);
    for (height, positive) in [(0.0, false), (10.0, true)] {
        state.bodies[0].position.z = height;
        let image = draw(&state, &OPEN, &view).unwrap();
        let [red, _, blue] = pixel(&image, 35, 35);
        assert_eq!((red > blue, pixel(&image, 50, 45)[1] > 230), (positive, positive));
    }
}

#[test]
fn moving_metal_is_drawn_where_it_is_with_one_outline() {
    let mut metal = [0.0, 30.0].map(|x| {
        Conductor::new(Shape::Box { min: DVec3::new(x, 30.0, 0.0), max: DVec3::new(x + 30.0, 70.0, 0.0) })
    });
    metal.iter_mut().for_each(|piece| (piece.velocity.x, piece.since) = (4.0, 2));
    let mut rules = OPEN;
    rules.conductors = &metal;
    let image = draw(&world(&[]), &rules, &square()).unwrap();
    let bright: Vec<_> = (0..100).filter(|&x| brightness(&image, x, 50) > 130).collect();
    assert!(
        bright.contains(&20)
            && bright.contains(&79)
            && bright.iter().all(|x| x.abs_diff(20) < 3 || x.abs_diff(79) < 3)
    );
}

#[test]
fn trails_fade_and_a_puck_shows_its_circle() {
    let (mut state, mut trails, mut view) = (world(&[disc(10.0, 50.5, 0.0)]), Trails::new(6), square());
    for _ in 0..8 {
        trails.record(&state);
        state.bodies[0].position.x += 10.0;
    }
    let image = draw_with_trails(&state, &OPEN, &view, &trails).unwrap();
    let [forgotten, old, new] = [25, 35, 75].map(|x| brightness(&image, x, 49));
    assert!(forgotten < 25 && forgotten < old && old < new);

    (state.bodies[0].velocity.y, state.bodies[0].turn, view.circles) = (29.75, 1.0, true);
    assert!(brightness(&draw(&state, &OPEN, &view).unwrap(), 30, 49) > 80);
}

#[test]
fn no_size_or_distance_breaks_a_picture() {
    for size in [0.0, 1e-300, 1e12, 1e300, f64::INFINITY, f64::NAN] {
        let far = DVec3::splat(size);
        let mut bodies =
            [disc(size, -size, 1.0), disc(0.0, 0.0, size), disc(1.0, 1.0, 0.0), disc(2.0, 0.0, 0.0)];
        (bodies[0].velocity, bodies[0].turn, bodies[1].charge, bodies[2].half) = (far, 1.0, size, far);
        let forces = [Force::Attractor(Attractor::new(far, 1.0)), Force::Electric(Electric::new(far))];
        let metal = [Conductor::new(Shape::Ball { center: -far, radius: size })];
        let (mut rules, mut state, mut view) = (Rules::new(1.0, &forces), world(&bodies), square());
        (rules.conductors, view.field, view.circles, view.width) = (&metal, true, true, 24);
        let colours = [Colouring::Density, Colouring::Speed, Colouring::Mass, Colouring::Clump];
        for (index, colour) in colours.into_iter().cycle().take(12).enumerate() {
            rules.arena = (index % 3 == 1).then(|| Arena::new(Shape::Box { min: -far, max: far }));
            (view.colour, view.frame, state.dimensions) =
                (colour, square().frame.filter(|_| index % 3 == 0), 2 + index / 6);
            assert_eq!(draw(&state, &rules, &view).unwrap().width(), 24);
        }
        let plot = Plot::new("", "", "")
            .line("", [(0.0, size), (size, -size)])
            .above(Plot::new("", "", "").line("", [(size, size)]));
        assert!(!plot.to_svg().contains("NaN") && !plot.to_svg().contains("inf"), "{size}");
    }
    let mut view = square();
    view.width = View::MAX_SIDE + 1;
    assert!(draw(&world(&[]), &OPEN, &view).unwrap_err().to_string().contains("8192"));
}

#[test]
fn a_plot_has_round_ticks_keeps_spikes_and_escapes_its_text() {
    let series = (0..=100_000).map(|i| (f64::from(i) * 1e-5, if i == 31_234 { 3.0 } else { 0.0 }));
    let plot = Plot::new("<script>&\u{1}", "time", "energy").line("total", series);
    let svg = plot.to_svg();
    assert!(
        svg.contains(">&lt;script&gt;&amp; <") && svg.contains(">0.6<") && svg.contains(">2.5<"),
        "{svg}"
    );
    assert!(svg.len() < 40_000);
    let image = plot.to_image();
    assert!((300..400).any(|x| brightness(&image, x, 100) > 200));
}
