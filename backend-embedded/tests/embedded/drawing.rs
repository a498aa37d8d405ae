//! Redrawing only what changed gives the picture that drawing afresh would, whatever is in it.

use motes_embedded::embedded_graphics::pixelcolor::{BinaryColor, Rgb888};
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::motes_core::glam::{DVec2, DVec3};
use motes_embedded::motes_core::{
    Arena, Attractor, Backend, Conductor, Force, Record, Rules, Shape, Vector, Wall,
};
use motes_embedded::{Colouring, DrawError, Features, HeapWorld, Ink, Painter, Palette, Scene, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// It starts unpainted, panics at a pixel outside it, and can fail after some number of pixels.
#[derive(Clone)]
struct Screen<C> {
    size: Size,
    pixels: Vec<Option<C>>,
    writes: Vec<(Point, C)>,
    fails_after: usize,
}

impl<C: PixelColor + From<Rgb888>> Screen<C> {
    fn new(width: u32, height: u32) -> Self {
        let pixels = vec![None; (width * height) as usize];
        Self { size: Size::new(width, height), pixels, writes: Vec::new(), fails_after: usize::MAX }
    }

    fn show(
        &mut self,
        painter: &mut Painter<32>,
        scene: &Scene<'_, f32, 2>,
        step: u64,
    ) -> Result<(), DrawError<()>> {
        self.writes.clear();
        painter.draw(self, &Palette::default(), scene, step, scene.bodies)
    }

    fn afresh(width: u32, height: u32, scene: &Scene<'_, f32, 2>, step: u64) -> Self {
        let mut screen = Self::new(width, height);
        screen.show(&mut Painter::new(), scene, step).unwrap();
        screen
    }
}

impl<C> OriginDimensions for Screen<C> {
    fn size(&self) -> Size {
        self.size
    }
}

impl<C: PixelColor> DrawTarget for Screen<C> {
    type Color = C;
    type Error = ();

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(&mut self, pixels: I) -> Result<(), ()> {
        for Pixel(at, color) in pixels {
            assert!(self.bounding_box().contains(at), "{at} is off the screen");
            self.fails_after = self.fails_after.checked_sub(1).ok_or(())?;
            self.pixels[(at.y as u32 * self.size.width + at.x as u32) as usize] = Some(color);
            self.writes.push((at, color));
        }
        Ok(())
    }
}

/// On a screen of 34 by 18, a unit is a pixel, and (0, 0) is a pixel's corner.
const VIEW: View = View::new(DVec2::new(-16.0, -8.0), DVec2::new(16.0, 8.0));
const EMPTY: Rules = Rules::new(1.0, &[]);

fn disc(x: f32, y: f32, radius: f32, charge: f32) -> Record<f32, 2> {
    let mut body = Record::new(0, Vector([x, y]), 1.0);
    (body.radius, body.charge) = (radius, charge);
    body
}

fn letters(scene: &Scene<'_, f32, 2>, step: u64) -> Vec<String> {
    let screen = Screen::<BinaryColor>::afresh(34, 18, scene, step);
    let letter = |pixel: &Option<BinaryColor>| if pixel.unwrap().is_on() { '#' } else { ' ' };
    screen.pixels.chunks(34).map(|row| row.iter().map(letter).collect()).collect()
}

#[test]
fn walls_and_the_arena_are_drawn_where_they_have_moved_to() {
    let points =
        [(-1e6, 1e6 - 12.0), (-9.5, -2.5), (-4.5, 2.5), (-4.5, 5.5)].map(|(x, y)| DVec3::new(x, y, 0.0));
    let mut floor = Wall::plane(DVec3::Y, DVec3::new(0.0, -9.5, 0.0));
    floor.velocity = DVec3::Y;
    let walls = [floor, Wall::chain(0, 4), Wall::plane(DVec3::X, DVec3::X * -40.0)];
    let mut arena =
        Arena::new(Shape::Box { min: DVec3::new(2.5, 0.5, 0.0), max: DVec3::new(10.5, 2.5, 0.0) });
    (arena.velocity, arena.spin) = (DVec3::X, std::f64::consts::PI / 6.0);
    let mut rules = EMPTY;
    (rules.walls, rules.wall_points, rules.arena) = (&walls, &points, Some(arena));
    let scene = Scene::new("", rules, &[], VIEW);
    assert_eq!(scene.sprites(), 9);
    let rows = letters(&scene, 3);
    let expected = [
        "                                  ",
        "                                  ",
        "                                  ",
        "            #            ###      ",
        "#           #            # #      ",
        " #          #            # #      ",
        "  #         #            # #      ",
        "   #       #             # #      ",
        "    #     #              # #      ",
        "     #   #               # #      ",
        "      # #                # #      ",
        "       #                 ###      ",
        "                                  ",
        "                                  ",
        "                                  ",
        "##################################",
        "                                  ",
        "                                  ",
    ];
    assert!(rows == expected, "{rows:#?}");
}

#[test]
fn monochrome_shows_every_kind_of_thing() {
    let mut solid = disc(11.0, 4.0, 0.0, 0.0);
    solid.half = Vector([2.5, 1.5]);
    let bodies = [
        disc(-13.5, 5.5, 0.0, 0.0),
        disc(-9.5, 5.5, 0.0, 1.0),
        disc(-4.5, 5.5, 0.0, -1.0),
        disc(2.0, 4.0, 2.0, 0.0),
        disc(-11.5, -2.5, 3.5, 1.0),
        solid,
    ];
    let metal = [(5.5, -5.5, 10.5, -2.5), (8.5, -3.5, 13.5, -0.5)].map(|(left, bottom, right, top)| {
        Conductor::new(Shape::Box { min: DVec3::new(left, bottom, 0.0), max: DVec3::new(right, top, 0.0) })
    });
    let forces = [Force::Attractor(Attractor::new(DVec3::new(-1.5, -2.5, 0.0), 1.0))];
    let mut rules = Rules::new(1.0, &forces);
    rules.conductors = &metal;
    rules.arena =
        Some(Arena::new(Shape::Box { min: DVec3::new(-16.5, -8.5, 0.0), max: DVec3::new(16.5, 8.5, 0.0) }));
    let rows = letters(&Scene::new("", rules, &bodies, VIEW), 0);
    let expected = [
        "##################################",
        "#                                #",
        "#      #                         #",
        "#  #  ###  ###    ##     ######  #",
        "#      #         ####    #    #  #",
        "#                ####    #    #  #",
        "#                 ##     ######  #",
        "#                                #",
        "#   ###        #                 #",
        "#  #####     # # #       ######  #",
        "# ### ###     ###        #    #  #",
        "# ##   ##   #######   ####    #  #",
        "# ### ###     ###     #    ####  #",
        "#  #####     # # #    #    #     #",
        "#   ###        #      ######     #",
        "#                                #",
        "#                                #",
        "##################################",
    ];
    assert!(rows == expected, "{rows:#?}");
}

#[test]
fn only_what_moved_is_sent_and_nothing_is_erased_first() {
    let mut bodies = [disc(0.0, 0.0, 0.3, 0.0), disc(0.3, 0.0, 0.3, 1.0), disc(9.0, 3.0, 2.0, 0.0)];
    let (mut screen, mut painter) = (Screen::<Rgb888>::new(240, 240), Painter::new());
    screen.show(&mut painter, &Scene::new("name", EMPTY, &bodies, VIEW), 0).unwrap();
    screen.show(&mut painter, &Scene::new("name", EMPTY, &bodies, VIEW), 0).unwrap();
    assert_eq!(screen.writes, []);
    bodies[0].position[0] += 0.2;
    screen.show(&mut painter, &Scene::new("name", EMPTY, &bodies, VIEW), 1).unwrap();
    // The body's old and new squares, and one digit.
    assert!((60..100).contains(&screen.writes.len()), "{} pixels", screen.writes.len());
    for &(at, color) in &screen.writes {
        assert_eq!(screen.pixels[(at.y * 240 + at.x) as usize], Some(color));
    }
}

#[test]
fn the_edge_of_a_huge_body_is_where_it_should_be() {
    for radius in [1e3, 3e4, 1e6] {
        let screen = Screen::<BinaryColor>::afresh(
            34,
            18,
            &Scene::new("", EMPTY, &[disc(radius + 5.0, 0.0, radius, 0.0)], VIEW),
            0,
        );
        for row in screen.pixels.chunks(34) {
            let edge = row.iter().position(|&pixel| pixel == Some(BinaryColor::On)).unwrap();
            assert!(
                edge.abs_diff(22) <= 1 && row[edge..].iter().all(|pixel| pixel.unwrap().is_on()),
                "{radius}"
            );
        }
    }
    let covered =
        Screen::<Rgb888>::afresh(34, 18, &Scene::new("", EMPTY, &[disc(1e9, -1e9, 1e12, 0.0)], VIEW), 0);
    assert!(covered.pixels.iter().all(|&pixel| pixel == Some(Palette::default().color(Ink::Body))));
}

#[test]
fn failures_leave_no_trace_in_the_next_picture() {
    let [first, second] = [[disc(0.0, 0.0, 4.0, 0.0)], [disc(9.0, 1.0, 4.0, 0.0)]];
    let (mut screen, mut painter) = (Screen::<Rgb888>::new(64, 48), Painter::new());
    screen.show(&mut painter, &Scene::new("a", EMPTY, &first, VIEW), 0).unwrap();
    let crowd = screen.show(&mut painter, &Scene::new("a", EMPTY, &[first[0]; 33], VIEW), 0);
    assert_eq!(crowd.unwrap_err().to_string(), "there is room for only 32 sprites");
    assert_eq!(screen.writes, []);
    let scene = Scene::new("b", EMPTY, &second, VIEW);
    screen.fails_after = 20;
    assert_eq!(screen.show(&mut painter, &scene, 1), Err(DrawError::Screen(())));
    screen.fails_after = usize::MAX;
    screen.show(&mut painter, &scene, 1).unwrap();
    assert!(screen.pixels == Screen::afresh(64, 48, &scene, 1).pixels);
}

#[test]
fn a_minus_on_a_conductors_edge_shows_in_monochrome() {
    let metal =
        [Conductor::new(Shape::Box { min: DVec3::new(-7.5, -3.5, 0.0), max: DVec3::new(7.5, 3.5, 0.0) })];
    let mut rules = EMPTY;
    rules.conductors = &metal;
    let rows =
        letters(&Scene::new("", rules, &[disc(0.5, 3.5, 0.0, -1.0), disc(-7.5, -0.5, 0.0, -1.0)], VIEW), 0);
    assert_eq!(rows[5].trim(), "#####  ###  ####");
    assert_eq!([8, 9, 10].map(|row| &rows[row][7..12]), ["     ", " ### ", "     "]);
}

#[test]
fn bodies_are_coloured_by_kind_or_by_pixels_a_frame() {
    let mut body = disc(0.5, 0.5, 0.0, 0.0);
    body.kind = 11;
    for (colouring, speed, ink) in [
        (Colouring::Plain, 9.0, Ink::Body),
        (Colouring::Kind, 9.0, Ink::Kind3),
        (Colouring::Speed, 0.2, Ink::Speed0),
        (Colouring::Speed, 0.3, Ink::Speed1),
        (Colouring::Speed, 1.5, Ink::Speed3),
        (Colouring::Speed, 1e9, Ink::Speed5),
    ] {
        body.velocity[1] = speed;
        let mut scene = Scene::new("", EMPTY, std::slice::from_ref(&body), VIEW);
        (scene.view.colouring, scene.steps_per_frame) = (colouring, 2);
        assert_eq!(
            Screen::<Rgb888>::afresh(34, 18, &scene, 0).pixels[8 * 34 + 17],
            Some(Palette::default().color(ink))
        );
    }
}

#[test]
fn with_no_status_line_the_picture_has_every_row() {
    let bodies = [disc(0.0, 0.0, 1e3, 0.0)];
    let mut scene = Scene::new("name", EMPTY, &bodies, VIEW);
    let lit = |scene: &Scene<'_, f32, 2>| {
        let screen = Screen::<Rgb888>::afresh(64, 32, scene, 0);
        screen.pixels.iter().filter(|&&pixel| pixel == Some(Palette::default().color(Ink::Body))).count()
    };
    assert_eq!(lit(&scene), 64 * 25);
    scene.view.status = false;
    assert_eq!(lit(&scene), 64 * 32);
}

#[test]
fn a_spoke_turns_with_the_spin_however_slowly() {
    let bodies = [disc(0.5, 0.5, 4.5, 0.0)];
    let mut scene = Scene::new("", EMPTY, &bodies, VIEW);
    scene.extra_features = Features::SPIN;
    let (mut world, mut painter) = (HeapWorld::with_capacity(1), Painter::<1>::new());
    world.start(&scene).unwrap();
    let mut body = world.body(0).unwrap();
    body.spin.z = std::f64::consts::FRAC_PI_2 / 99.0;
    world.edit(&body).unwrap();
    let mut screen = Screen::<BinaryColor>::new(34, 18);
    for step in 0..=200 {
        painter.draw_world(&mut screen, &Palette::default(), &scene, &world).unwrap();
        if step % 100 == 0 {
            let is_dark = |[x, y]: [usize; 2]| screen.pixels[y * 34 + x] == Some(BinaryColor::Off);
            let right_up_left = [[20, 8], [17, 5], [14, 8]].map(is_dark);
            assert_eq!(right_up_left, [0, 100, 200].map(|when| step == when));
        }
        world.advance(&EMPTY, &(), 1).unwrap();
    }
}

/// Mostly of the screen's size, and sometimes absurd.
fn length() -> impl Strategy<Value = f32> {
    prop_oneof![12 => -12f32..12.0, 1 => -1e5f32..1e5, 1 => proptest::num::f32::ANY]
}

fn body() -> impl Strategy<Value = Record<f32, 2>> {
    ([length(), length(), length(), length()], -1..=1, 0..4).prop_map(|([x, y, a, b], charge, kind)| {
        let mut body = disc(x, y, if kind == 1 { 0.0 } else { 0.4 * a.abs() }, charge as f32);
        if kind == 0 {
            body.half = Vector([a.abs(), b.abs()]);
        }
        body
    })
}

fn shape() -> impl Strategy<Value = Shape> {
    body().prop_map(|body| {
        let (center, half) = (DVec3::from(body.position), DVec3::from(body.half));
        match half {
            DVec3::ZERO => Shape::Ball { center, radius: 3.0 * f64::from(body.radius) },
            _ => Shape::Box { min: center - half, max: center + half },
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn redrawing_and_patching_equal_drawing_afresh(
        (width, height) in (0u32..70, 0u32..50),
        mut bodies in prop::collection::vec(body(), 0..16),
        newcomers in prop::collection::vec(prop::option::of(body()), 6),
        metal in prop::collection::vec(shape(), 0..3),
        arena in prop::option::of(shape()),
        chain in prop::option::of([body(), body(), body()]),
    ) {
        let mut conductors: Vec<_> = metal.into_iter().map(Conductor::new).collect();
        conductors.iter_mut().for_each(|conductor| conductor.velocity = DVec3::new(0.7, -0.4, 0.0));
        let mut rules = EMPTY;
        (rules.conductors, rules.arena) = (&conductors, arena.map(Arena::new));
        let points = chain.map(|bodies| bodies.map(|body| DVec3::from(body.position)));
        let mut walls = [Wall::chain(0, 3), Wall::plane(DVec3::ONE, DVec3::X)];
        if let Some(points) = &points {
            walls.iter_mut().for_each(|wall| wall.spin = 0.3);
            (rules.walls, rules.wall_points) = (&walls, points);
        }
        let (mut screen, mut painter) = (Screen::<Rgb888>::new(width, height), Painter::new());
        let (mut patched, mut patcher) = (screen.clone(), Painter::<32>::new());
        let (mut world, mut buffer) = (HeapWorld::with_capacity(32), vec![Rgb888::RED; 3 * width as usize]);
        for (step, newcomer) in (7..).zip(newcomers) {
            let scene = Scene::new(["a long näme for a scene", "b"][step as usize / 10], rules, &bodies, VIEW);
            screen.show(&mut painter, &scene, step).unwrap();
            prop_assert!(screen.pixels.iter().all(Option::is_some));
            prop_assert!(screen.pixels == Screen::afresh(width, height, &scene, step).pixels);
            let mut progress = scene.progress;
            progress.step = step;
            world.restore(progress, &bodies).unwrap();
            let mut patches = patcher.patches(screen.size, &scene, &world).unwrap();
            while let Some((area, pixels)) = patches.paint_next(&Palette::default(), &mut buffer) {
                patched.fill_contiguous(&area, pixels.iter().copied()).unwrap();
            }
            prop_assert!(patched.pixels == screen.pixels);
            for (index, body) in bodies.iter_mut().enumerate() {
                body.position[index % 2] += (index % 5) as f32 * 0.6;
            }
            match newcomer {
                Some(body) => bodies.push(body),
                None => drop(bodies.drain(..bodies.len() / 3)),
            }
        }
    }
}
