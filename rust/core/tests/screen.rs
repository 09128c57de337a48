//! Switching between targets on the screen.

mod common;

use boresight_core::glam::{Affine3A, Quat, Vec2, Vec3};
use boresight_core::targeting::Screen;
use common::*;
use proptest::prelude::*;

/// In a camera's space. They lie on a coarse grid, so that many are in line on the screen.
fn crowd() -> impl Strategy<Value = Vec<Vec3>> {
    prop::collection::btree_set((-5..=5, -2..=2, 1..8), 2..14)
        .prop_map(|places| {
            let point = |(x, y, depth)| Vec3::new(x as f32, y as f32, -2.0 * depth as f32);
            places.into_iter().map(point).collect::<Vec<_>>()
        })
        .prop_shuffle()
}

fn flick() -> impl Strategy<Value = Vec2> {
    prop::sample::select(vec![Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y])
}

/// The indices that switching visits from `first` on, until it finds no more.
fn tour(screen: &Screen, points: &[Vec3], first: usize, direction: Vec2) -> Vec<usize> {
    let next = |&at: &usize| {
        screen
            .beyond(points[at], direction, points)
            .first()
            .copied()
    };
    std::iter::successors(Some(first), next)
        .take(points.len() + 1)
        .collect()
}

/// Switches to the one edge, and from there to the other.
fn sweep(screen: &Screen, points: &[Vec3], direction: Vec2) -> Vec<usize> {
    let edge = *tour(screen, points, 0, -direction).last().unwrap();
    tour(screen, points, edge, direction)
}

fn scene(crowd: &[Vec3], turn: Quat, place: Vec3, is_orthogonal: bool) -> (Screen, Vec<Vec3>) {
    let camera = Affine3A::from_rotation_translation(turn, place);
    let points = crowd.iter().map(|&it| camera.transform_point3(it));
    (Screen::new(&camera, is_orthogonal), points.collect())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_bounds_hold_all_that_is_in_view_and_in_range(
        turn in rotation(), camera in point(3.0), angle in 0.0_f32..3.2, range in 0.1_f32..30.0,
        places in prop::collection::vec(point(1.0), 50),
    ) {
        let screen = Screen::new(&Affine3A::from_rotation_translation(turn, camera), false);
        let (middle, radius) = screen.bounds(angle, Vec3::ZERO, range);
        prop_assert!(radius <= range);
        for place in places.into_iter().map(|it| it.clamp_length_max(1.0) * range) {
            prop_assert!(screen.angle_to(place) > angle || place.distance(middle) <= radius + 1e-3);
        }
    }

    #[test]
    fn switching_visits_every_target_in_its_order_on_the_screen(
        crowd in crowd(), turn in rotation(), place in point(50.0), direction in flick(), is_orthogonal: bool
    ) {
        let (screen, points) = scene(&crowd, turn, place, is_orthogonal);
        let order = sweep(&screen, &points, direction);
        prop_assert_eq!(order.len(), crowd.len());
        let shown = |at: usize| {
            let Vec3 { x, y, z } = crowd[at];
            Vec2::new(x, -y).dot(direction) / if is_orthogonal { 1.0 } else { -z }
        };
        prop_assert!(order.windows(2).all(|pair| shown(pair[0]) <= shown(pair[1]) + 1e-4));
    }

    #[test]
    fn the_way_back_is_the_same_whatever_the_direction_and_the_order_of_adding(
        crowd in crowd(), turn in rotation(), angle in -3.2_f32..3.2, is_orthogonal: bool
    ) {
        let (screen, mut points) = scene(&crowd, turn, Vec3::ZERO, is_orthogonal);
        let visit = |points: &[Vec3], direction| -> Vec<Vec3> {
            sweep(&screen, points, direction).into_iter().map(|at| points[at]).collect()
        };
        let mut there = visit(&points, Vec2::from_angle(angle));
        prop_assert_eq!(there.len(), crowd.len());
        points.reverse();
        there.reverse();
        prop_assert_eq!(visit(&points, -Vec2::from_angle(angle)), there);
    }
}
