//! How far an engine's final poses are from what the scene allows. No engine is asked for its own opinion.

use crate::overlap;
use crate::scene::{BodyType, Pose, Scene};

/// In metres. A figure is `None` where the scene has no use for it, and NaN if a pose is not finite.
#[derive(Default)]
pub struct Accuracy {
    pub overlap: Option<f64>,
    pub sag: Option<f64>,
    pub joint_gap: Option<f64>,
}

impl Accuracy {
    pub fn of(name: &str, scene: &Scene, poses: &[Pose]) -> Self {
        assert_eq!(poses.len(), scene.bodies.len(), "every body has a pose");
        if !poses.iter().all(|pose| pose.angle.is_finite() && pose.position.iter().all(|x| x.is_finite())) {
            return Self { overlap: Some(f64::NAN), sag: Some(f64::NAN), joint_gap: Some(f64::NAN) };
        }
        Self {
            overlap: Some(overlap::deepest(scene, poses)),
            sag: sag(scene, poses).filter(|_| name.contains("pyramid")),
            joint_gap: widest_joint_gap(scene, poses),
        }
    }
}

/// How far the body that started highest has sunk.
fn sag(scene: &Scene, poses: &[Pose]) -> Option<f64> {
    let dynamic = scene.bodies.iter().zip(poses).filter(|(body, _)| body.r#type == BodyType::Dynamic);
    let (body, pose) = dynamic.max_by(|(a, _), (b, _)| a.position[1].total_cmp(&b.position[1]))?;
    Some(f64::from(body.position[1]) - pose.position[1])
}

fn widest_joint_gap(scene: &Scene, poses: &[Pose]) -> Option<f64> {
    let gaps = scene.joints.iter().map(|joint| {
        let (a, b) = (poses[joint.a].world_point(joint.anchor_a), poses[joint.b].world_point(joint.anchor_b));
        libm::hypot(a[0] - b[0], a[1] - b[1])
    });
    gaps.max_by(f64::total_cmp)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the overlap, sag and joint gap of the scene's second body at `[x, y, angle]`, with its first at rest.
    #[track_caller]
    fn check(scene: &str, [x, y, angle]: [f64; 3], expected: [f64; 3]) {
        let poses = [Pose { position: [0.0; 2], angle: 0.0 }, Pose { position: [x, y], angle }];
        let found = Accuracy::of("pyramid", &serde_json::from_str(scene).unwrap(), &poses);
        let found = [found.overlap, found.sag, found.joint_gap].map(Option::unwrap_or_default);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?} is not {expected:?}");
    }

    fn on_ground(ground: &str, shape: &str, rest: &str) -> String {
        format!(r#"{{"bodies":[{{"type":"static","shapes":[{ground}]}},{{"shapes":[{shape}]}}]{rest}}}"#)
    }

    #[test]
    fn overlap_is_the_shortest_way_out() {
        let (square, ball) = (r#"{"box":[2,2]}"#, r#"{"circle":1}"#);
        let (floor, capsule) = (r#"{"segment":[[-50,0],[50,0]]}"#, r#"{"capsule":[[-1,0],[1,0]],"radius":0.5}"#);
        check(&on_ground(square, square, ""), [1.9, 0.0, 0.0], [0.1, 0.0, 0.0]);
        check(&on_ground(square, square, ""), [2.1, 0.0, 0.0], [0.0; 3]);
        check(&on_ground(square, ball, ""), [1.3, 1.4, 0.0], [0.5, -1.4, 0.0]);
        check(&on_ground(ball, ball, ""), [0.0; 3], [2.0, 0.0, 0.0]);
        check(&on_ground(capsule, capsule, ""), [2.8, 0.0, 0.0], [0.2, 0.0, 0.0]);
        check(&on_ground(floor, square, ""), [-40.0, 1.0, 45f64.to_radians()], [2f64.sqrt() - 1.0, -1.0, 0.0]);
    }

    #[test]
    fn filtered_and_jointed_pairs_may_overlap() {
        let (ball, ghost) = (r#"{"circle":1}"#, r#"{"circle":1,"collision_filter":[2,1]}"#);
        let pin = r#","joints":[{"type":"revolute","a":0,"b":1,"anchor_a":[1,0],"anchor_b":[1,0]}]"#;
        check(&on_ground(ghost, ghost, ""), [0.0; 3], [0.0; 3]);
        check(&on_ground(ball, ball, pin), [1.0, -0.75, 90f64.to_radians()], [0.0, 0.75, 0.25]);
    }
}
