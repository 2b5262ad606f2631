"""A ball knocks over a stack of boxes. Run it as `python first_world.py [PICTURE.svg]`."""

import sys
from pathlib import Path

import skerry2d as sk

world = sk.World()
world.add_body(sk.Rectangle(30, 1), type="static", position=(0, -0.5))
boxes = world.add_bodies(sk.Rectangle(1, 1), [(3, 0.5 + level) for level in range(6)])
ball = world.add_body(sk.Circle(0.5, density=4), position=(-6, 2), velocity=(14, 3))

for _ in range(90):
    world.step(1 / 60)
    for event in world.events:
        if isinstance(event, sk.Hit) and ball in event.bodies:
            print(f"step {world.step_count}: the ball hit {event.other(ball)} at {event.speed:.1f} m/s")

print(f"the highest box is now at {world.poses(boxes)[:, 1].max():.2f} m")
print(f"every machine gets the hash {world.state_hash():016x}")
if len(sys.argv) > 1:
    Path(sys.argv[1]).write_text(world.to_svg(), encoding="utf-8")
