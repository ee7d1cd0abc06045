//! In every host's axes, up stays up, left stays left, and a model faces where its agent does.

use throng::Axes;
use throng::glam::{Quat, Vec3, vec3};

/// Each host's forward, left and up for a model that has not been turned.
const HOSTS: [(Axes, [Vec3; 3]); 3] = [
    (Axes::ZUp, [Vec3::X, Vec3::Y, Vec3::Z]),
    (Axes::YUpRightHanded, [Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y]),
    (Axes::YUpLeftHanded, [Vec3::Z, Vec3::NEG_X, Vec3::Y]),
];

#[test]
fn a_turned_model_has_its_nose_ahead_and_its_left_hand_to_the_left() {
    for (axes, [forward, left, up]) in HOSTS {
        for direction in [Vec3::X, Vec3::NEG_Y, vec3(-0.6, 0.8, 0.0), vec3(2.0, -3.0, 6.0) / 7.0] {
            let (turn, host) =
                (Quat::from_array(axes.rotation(direction)), |v| Vec3::from(axes.to_host(v)));
            assert!((turn * forward).abs_diff_eq(host(direction), 1e-5), "{axes} {direction}");
            assert!(
                (turn * left).abs_diff_eq(host(Vec3::Z.cross(direction).normalize()), 1e-5),
                "{axes} {direction}"
            );
            assert_eq!(
                (host(Vec3::Z), axes.to_engine(host(direction))),
                (up, direction.to_array())
            );
        }
        let faced = Quat::from_axis_angle(up, axes.yaw(0.5)) * forward;
        assert!(faced.abs_diff_eq(axes.to_host([0.877_582_6, 0.479_425_5]).into(), 1e-5));
        assert!((axes.heading(axes.yaw(0.5)) - 0.5).abs() < 1e-6);
    }
}
