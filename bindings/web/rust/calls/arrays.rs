//! Many bodies at once, with three numbers for each.

use super::stepping::clock_at;
use crate::host::deliver;
use skerry2d::{BodyId, Result, World};

/// The bodies that were listed, or else all.
fn chosen(world: &World, listed: Option<Vec<BodyId>>) -> Vec<BodyId> {
    listed.unwrap_or_else(|| world.bodies().map(|body| body.id()).collect())
}

fn read_poses(world: &World, ids: &[BodyId], fraction: f64) -> Result<Vec<f64>> {
    let mut rows = vec![[0.0; 3]; ids.len()];
    if fraction == 1.0 {
        world.read_poses(ids, &mut rows)?;
    } else {
        let clock = clock_at(1.0, fraction)?;
        for (row, &id) in rows.iter_mut().zip(ids) {
            let pose = clock.pose(world.body(id)?);
            *row = [pose.precise_position().x, pose.precise_position().y, pose.precise_angle()];
        }
    }
    Ok(rows.into_flattened())
}

fn read_velocities(world: &World, ids: &[BodyId]) -> Result<Vec<f64>> {
    let mut rows = vec![[0.0; 3]; ids.len()];
    world.read_velocities(ids, &mut rows)?;
    Ok(rows.into_iter().flatten().map(f64::from).collect())
}

reads! {
    simulation, world, request;
    poses(ids: Option<Vec<BodyId>>, fraction: f64, fills: bool) =>
        deliver(read_poses(world, &chosen(world, ids), fraction)?, fills);
    velocities(ids: Option<Vec<BodyId>>, fills: bool) => deliver(read_velocities(world, &chosen(world, ids))?, fills);
}

edits! {
    simulation, world, request;
    set_poses(ids: Vec<BodyId>, rows: Vec<[f64; 3]>) => world.write_poses(&ids, &rows)?;
    set_velocities(ids: Vec<BodyId>, rows: Vec<[f32; 3]>) => world.write_velocities(&ids, &rows)?;
    apply_forces(ids: Vec<BodyId>, rows: Vec<[f32; 3]>) => world.apply_forces(&ids, &rows)?;
}
