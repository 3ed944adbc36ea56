"""The rules. Whatever changes lives in components and resources, so the engine can save, rewind and replay it."""

import sparklight as sl

SPARKS = sl.Emitter(lifetime=(0.3, 0.6), speed=(2, 5), size=0.2, end_size=0, color="#ffd84a")


@sl.component
class Hero:
    speed: float = 6
    jump_speed: float = 13
    stars: int = 0


@sl.component
class Star:
    pass


@sl.system
def move(world: sl.World) -> None:
    for _, hero, character in world.query(Hero, sl.Character):
        jumps = character.grounded and world.pressed("jump")
        rise = hero.jump_speed if jumps else character.velocity.y
        character.velocity = sl.Vec2(hero.speed * world.action("move_x"), rise)


@sl.system(after_physics=True)
def collect(world: sl.World) -> None:
    player = world.entity("Hero")
    for event in world.events("sensor_enter", player):
        star = event.other(player)
        if star is not None and Star in star:
            player[Hero].stars += 1
            world.burst(SPARKS, star[sl.Transform].position, 24)
            world.play_sound("chime.wav", target=star)
            world.remove(star)


@sl.system(after_physics=True)
def show_progress(world: sl.World) -> None:
    world.ui["Score"].text = f"★ {world.entity('Hero')[Hero].stars}"
    world.ui["Won"].visible = not any(world.query(Star))
    if world.pressed("again"):
        world.load_scene("main.scene.json")
