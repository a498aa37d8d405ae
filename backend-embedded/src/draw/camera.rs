//! From a world's coordinates to sprites.

use motes_core::glam::DVec3;
use motes_core::{Force, Number, Real, Record, Shape, Vector};

use super::Ink;
use super::sprite::{Area, CLEARING, Form, REACH, SMALL_CHARGE, Sprite};
use crate::{Colouring, Scene, View};

/// Looks down the z axis. It works in the world's precision, which is the fast one on a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera<T> {
    field: Area,
    center: Vector<T, 2>,
    /// Half the field, in pixels.
    half: Vector<T, 2>,
    /// Pixels per unit of length.
    scale: T,
    y_down: bool,
}

impl<T: Real> Camera<T> {
    pub fn new(view: &View, field: Area) -> Self {
        let [min, max] = [view.min, view.max].map(|corner| Vector::<T, 2>::parameter(corner.extend(0.0)));
        let half = Vector([field.width(), field.height()].map(|side| T::constant(0.5 * f64::from(side))));
        // A pixel to spare on each side keeps a wall at the edge of the view on the screen.
        let fit =
            |axis: usize| (half[axis] + half[axis] - T::constant(2.0)) * (max[axis] - min[axis]).inverse();
        Self {
            field,
            center: (min + max) * T::constant(0.5),
            half,
            y_down: view.y_down,
            scale: fit(0).smaller(fit(1)).larger(T::ZERO),
        }
    }

    /// Visits what is drawn, from the bottom layer to the top, until `visit` fails. A body comes with its index.
    pub fn sprites<E, const D: usize>(
        &self,
        scene: &Scene<'_, T, D>,
        step: u64,
        bodies: &[Record<T, D>],
        visit_any: &mut dyn FnMut(Sprite, Option<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (rules, mut visit) = (&scene.rules, |sprite| visit_any(sprite, None));
        // All the insides cover all the edges, so pieces that overlap get one outline.
        for (forms, ink) in
            [([Form::DISC, Form::BOX], Ink::MetalEdge), ([Form::DISC_INSIDE, Form::BOX_INSIDE], Ink::Metal)]
        {
            for conductor in rules.conductors {
                visit(self.shape(&conductor.shape_at(step, rules.dt), forms, ink))?;
            }
        }
        if let Some(painter) = scene.wall_painter {
            let mut result = Ok(());
            painter.0(rules, step, &scene.view, self.field, &mut |sprite| {
                if result.is_ok() {
                    result = visit(sprite);
                }
            });
            result?;
        } else if let Some(arena) = &rules.arena {
            visit(self.shape(&arena.shape, [Form::DISC_RIM, Form::BOX_RIM], Ink::Wall))?;
        }
        for force in rules.forces {
            if let Force::Attractor(attractor) = force {
                let at = self.project(Vector::parameter(attractor.at));
                visit(self.sprite(self.disc(at, T::ZERO, 7), Form::STAR, Ink::Attractor))?;
            }
        }
        let pixels_per_speed =
            T::constant(rules.dt) * T::constant(scene.steps_per_frame as u32 as f64) * self.scale;
        let plain = |body: &Record<T, D>| match scene.view.colouring {
            Colouring::Plain => Ink::Body,
            Colouring::Kind => Ink::KINDS[usize::from(body.kind) % Ink::KINDS.len()],
            Colouring::Speed => {
                // Each shade is twice as fast as the last, so the square is four times as great.
                let quarters =
                    (body.velocity * (pixels_per_speed * T::constant(4.0))).length_squared().to_i32();
                Ink::SPEEDS[(quarters.max(1).ilog2() as usize / 2).min(Ink::SPEEDS.len() - 1)]
            }
        };
        let sprites = bodies.iter().map(|body| self.body(body, plain(body), !rules.conductors.is_empty()));
        sprites.enumerate().try_for_each(|(index, sprite)| visit_any(sprite, Some(index)))
    }

    #[inline(always)]
    fn body<const D: usize>(&self, body: &Record<T, D>, plain: Ink, has_metal: bool) -> Sprite {
        let (ink, least) = match body.charge {
            charge if charge > T::ZERO => (Ink::Positive, 3),
            charge if charge < T::ZERO => (Ink::Negative, 3),
            _ if body.fixed => (Ink::Wall, 1),
            _ => (plain, 1),
        };
        let [position, half] = [body.position, body.half].map(|vector| Vector([vector.x(), vector.y()]));
        if half == Vector::ZERO {
            let area = self.disc(self.project(position), body.radius * self.scale, least);
            if has_metal && least > 1 && area.width() <= SMALL_CHARGE {
                return self.sprite(area.grown(CLEARING), Form::CLEARED_SIGN, ink);
            }
            self.sprite(area, Form::DISC, ink)
        } else {
            self.sprite(self.rectangle(position - half, position + half), Form::SOLID, ink)
        }
    }

    pub fn shape(&self, shape: &Shape, [round, square]: [Form; 2], ink: Ink) -> Sprite {
        match *shape {
            Shape::Box { min, max } => {
                self.sprite(self.rectangle(Vector::parameter(min), Vector::parameter(max)), square, ink)
            }
            Shape::Ball { center, radius } => {
                let area =
                    self.disc(self.project(Vector::parameter(center)), T::constant(radius) * self.scale, 1);
                self.sprite(area, round, ink)
            }
            _ => Sprite::HIDDEN,
        }
    }

    /// Everything out of sight is the same sprite, so its moves cost nothing.
    fn sprite(&self, area: Area, form: Form, ink: Ink) -> Sprite {
        if area.meets(&self.field) { Sprite { area, form, ink } } else { Sprite::HIDDEN }
    }

    /// In pixels from the middle of the field, with y downwards.
    fn project(&self, position: Vector<T, 2>) -> Vector<T, 2> {
        let offset = (position - self.center) * self.scale;
        Vector([offset[0], if self.y_down { offset[1] } else { -offset[1] }])
    }

    /// The pixel that holds a projected point, or a nearer one if that is over `reach` from the field's corner.
    #[inline(always)]
    fn pixel(&self, point: Vector<T, 2>, reach: i32) -> [i32; 2] {
        let whole = |value: T| value.to_i32().clamp(-reach, reach) - i32::from(value < T::ZERO);
        [whole(point[0] + self.half[0]), whole(point[1] + self.half[1])]
    }

    /// The pixel that holds a position.
    pub fn pixel_of(&self, position: DVec3) -> [i32; 2] {
        self.pixel(self.project(Vector::parameter(position)), REACH)
    }

    /// The position at the middle of a pixel.
    pub fn position_of(&self, pixel: [i32; 2]) -> DVec3 {
        let middle = Vector(pixel.map(|whole| T::constant(f64::from(whole) + 0.5))) - self.half;
        let offset = Vector([middle[0], if self.y_down { middle[1] } else { -middle[1] }]);
        (self.center + offset * self.pixel_size()).into()
    }

    pub fn pixel_size(&self) -> T {
        self.scale.inverse()
    }

    fn rectangle(&self, min: Vector<T, 2>, max: Vector<T, 2>) -> Area {
        let [left, first] = self.pixel(self.project(min), REACH);
        let [right, second] = self.pixel(self.project(max), REACH);
        Area::new(left, first.min(second), right + 1, first.max(second) + 1)
    }

    /// The square round a projected disc. Its width is at least `least`, and stays the same as it moves.
    fn disc(&self, mut center: Vector<T, 2>, mut radius: T, least: i32) -> Area {
        let largest = T::constant(f64::from(REACH));
        if radius > largest {
            // A smaller disc with its nearest point in the same place differs by under a pixel on a small screen.
            let (direction, distance) = (center * radius.inverse()).direction_and_length();
            center = direction * ((distance - T::constant(1.0)) * radius + largest).larger(T::ZERO);
            radius = largest;
        }
        let width = (radius + radius + T::constant(0.5)).to_i32().max(least);
        // A sign needs a middle pixel.
        let width = if least > 1 { width | 1 } else { width };
        let nudge = if width % 2 == 0 { T::constant(0.5) } else { T::ZERO };
        let [x, y] = self.pixel(center + Vector([nudge; 2]), REACH + super::LARGEST_SCREEN + 2);
        let (left, top) = (x - width / 2, y - width / 2);
        Area::new(left, top, left + width, top + width)
    }
}

impl Camera<f64> {
    /// The middle of the field, and a distance from it that is past every corner.
    pub fn extent(&self) -> (DVec3, f64) {
        (self.center.into(), (self.half[0] + self.half[1]) * self.scale.inverse())
    }

    /// The part of a line that is in the field.
    pub fn line(&self, ends: [DVec3; 2], ink: Ink) -> Sprite {
        let [from, to] = ends.map(|end| self.project(Vector::parameter(end)));
        let (along, mut enters, mut leaves) = (to - from, 0.0f64, 1.0f64);
        for axis in 0..2 {
            // A line that is parallel to two edges meets them at infinity, which needs no special case.
            let [a, b] = [-1.0, 1.0].map(|side| (side * self.half[axis] - from[axis]) / along[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        if enters > leaves {
            return Sprite::HIDDEN;
        }
        let [[x, y], [u, v]] = [enters, leaves].map(|share| self.pixel(from + along * share, REACH));
        let form = if (x < u) == (y < v) { Form::FALLING } else { Form::RISING };
        self.sprite(Area::new(x.min(u), y.min(v), x.max(u) + 1, y.max(v) + 1), form, ink)
    }
}
