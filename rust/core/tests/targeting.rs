//! Ranking and nearest points.

mod common;

use boresight_core::geometry::{Axes, Stance};
use boresight_core::glam::{Affine3A, Vec3};
use boresight_core::targeting::{Bearing, PlacedShape, Priority, Ranking, Solid};
use common::*;
use proptest::prelude::*;

const STANCE: Stance = Stance {
    center: Vec3::ZERO,
    axes: Axes::MODEL,
};

fn ball_at(place: Vec3) -> PlacedShape {
    PlacedShape {
        solid: Solid::Sphere { radius: 0.3 },
        transform: Affine3A::from_translation(place),
    }
}

/// On a coarse grid, so that ties are common.
fn crowd() -> impl Strategy<Value = Vec<Bearing>> {
    prop::collection::btree_set((-6..6, 0..8), 1..20).prop_map(|places| {
        let bearing = |(x, z)| {
            let ball = ball_at(Vec3::new(x as f32, 0.0, z as f32) * 0.4);
            STANCE.bearing(&ball.solid, &ball.transform, true).unwrap()
        };
        places.into_iter().map(bearing).collect()
    })
}

fn ranking() -> impl Strategy<Value = Ranking> {
    let priority = prop::sample::select(vec![Priority::Distance, Priority::Alignment]);
    (priority, 0.0_f32..1.5, 0.0_f32..0.5).prop_map(
        |(priority, similar_distance, similar_angle)| Ranking {
            priority,
            similar_distance,
            similar_angle,
        },
    )
}

fn ranked(ranking: &Ranking, crowd: &[Bearing]) -> Vec<Bearing> {
    ranking
        .order(crowd)
        .into_iter()
        .map(|index| crowd[index])
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_ranking_is_the_same_for_every_order(
        ranking in ranking(),
        (crowd, shuffled) in crowd().prop_flat_map(|crowd| (Just(crowd.clone()), Just(crowd).prop_shuffle())),
    ) {
        prop_assert_eq!(ranked(&ranking, &crowd), ranked(&ranking, &shuffled));
    }

    #[test]
    fn asking_lazily_picks_the_target_that_ranking_all_would(
        ranking in ranking(),
        crowd in crowd(),
        kept in prop::collection::vec(any::<bool>(), 20),
    ) {
        let accepted: Vec<_> = (0..crowd.len()).filter(|&it| kept[it]).map(|it| crowd[it]).collect();
        let mut asked = vec![0; crowd.len()];
        let mut listed: Vec<_> = crowd.iter().copied().enumerate().collect();
        let best = ranking.best(&mut listed, |index| {
            asked[index] += 1;
            kept[index]
        });
        prop_assert_eq!(best.map(|it| crowd[it]), ranked(&ranking, &accepted).first().copied());
        prop_assert!(asked.iter().all(|&times| times <= 1));
    }

    #[test]
    fn a_thinned_hull_is_nearly_as_wide_as_the_mesh(
        size in prop::array::uniform3(0.2_f32..5.0),
        (yaw, pitch) in (-3.2_f32..3.2, -1.6_f32..1.6),
    ) {
        let toward = |yaw: f32, pitch: f32| Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        let mesh: Vec<_> = (0..40 * 20)
            .map(|it| toward((it % 40) as f32 * 0.157, (it / 40) as f32 * 0.165 - 1.57) * Vec3::from(size))
            .collect();
        let Solid::Hull(kept) = Solid::hull_of(mesh.clone()) else { unreachable!() };
        let reach = |points: &[Vec3]| points.iter().map(|it| it.dot(toward(yaw, pitch))).fold(0.0, f32::max);
        prop_assert!(kept.len() <= 128 && reach(&kept) >= reach(&mesh) * 0.95);
    }

    #[test]
    fn a_ball_touches_a_box_just_when_it_reaches_it(place in prop::array::uniform3(-2.0_f32..2.0)) {
        let (ball, cube) = (ball_at(place.into()), Solid::Box { size: Vec3::splat(2.0) });
        let gap = (Vec3::from(place).abs() - 1.0).max(Vec3::ZERO).length() - 0.3;
        prop_assume!(!(0.0..0.02).contains(&gap));
        prop_assert_eq!(cube.touches(&Affine3A::IDENTITY, &ball.solid, &ball.transform), gap < 0.0);
    }

    #[test]
    fn each_place_goes_to_the_best_of_those_similar_to_the_best(ranking in ranking(), crowd in crowd()) {
        let ranked = ranked(&ranking, &crowd);
        prop_assert!(ranked.len() == crowd.len() && crowd.iter().all(|bearing| ranked.contains(bearing)));
        let measures = |b: &Bearing| match ranking.priority {
            Priority::Distance => (b.distance, b.angle, ranking.similar_distance),
            Priority::Alignment => (b.angle, b.distance, ranking.similar_angle),
        };
        for place in 0..ranked.len() {
            let rest: Vec<_> = ranked[place..].iter().map(measures).collect();
            let limit = rest.iter().map(|m| m.0).fold(f32::MAX, f32::min) + rest[0].2;
            prop_assert!(rest[0].0 <= limit);
            prop_assert!(rest.iter().all(|other| other.0 > limit || other.1 >= rest[0].1));
        }
    }

    #[test]
    fn a_hull_is_as_near_as_the_box_that_it_outlines(
        size in point(2.0), turn in rotation(), from in point(3.0), inner in prop::collection::vec(point(0.5), 0..9),
    ) {
        let size = size.abs() + 0.05;
        let corners = (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5);
        let hull = Solid::Hull(inner.into_iter().chain(corners).map(|point| point * size).collect());
        let distance = |solid: &Solid| solid.nearest(&Affine3A::from_quat(turn), from).unwrap().distance(from);
        let error = distance(&hull) - distance(&Solid::Box { size });
        prop_assert!(error.abs() < 1e-3);
    }
}
