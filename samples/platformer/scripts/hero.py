"""How the hero runs, jumps and looks. `Character` does the slopes, steps, ledges and riding."""

import sparklight as sl

GRACE = 0.1  # Seconds after running off an edge in which a jump still works.
SHORT_HOP = 5.0  # The most upward speed that is kept once the button is let go.


@sl.component
class Hero:
    home: sl.Vec2 = sl.Vec2()
    speed: float = 5.0
    jump_speed: float = 12.0
    can_jump_until: float = 0.0
    in_control: bool = True
    cheering: bool = False


@sl.system(on_start=True)
def mark_home(world: sl.World) -> None:
    for _, hero, transform in world.query(Hero, sl.Transform):
        hero.home = transform.position


@sl.system
def control(world: sl.World) -> None:
    for entity, hero, character in world.query(Hero, sl.Character):
        rise = character.velocity.y
        if not hero.in_control:
            character.velocity = (0, rise)
            continue
        if character.grounded:
            hero.can_jump_until = world.time + GRACE
        if world.pressed("jump") and world.time < hero.can_jump_until:
            rise, hero.can_jump_until = hero.jump_speed, 0
            entity[sl.Emitter].burst = 6
            world.play_sound("jump.wav", gain=0.5, target=entity)
        elif not world.action("jump"):
            rise = min(rise, SHORT_HOP)
        character.velocity = (hero.speed * world.action("move_x"), rise)
        character.drop_through = world.pressed("drop")


@sl.system(after_physics=True)
def animate(world: sl.World) -> None:
    """Naming the clip that already plays changes nothing."""
    for entity, hero, character, animation in world.query(Hero, sl.Character, sl.Animation):
        running = abs(character.velocity.x) > 0.1
        if running:
            entity[sl.Sprite].flip_x = character.velocity.x < 0
        if world.events("footstep", entity):
            entity[sl.Emitter].burst = 2
        if not character.grounded:
            animation.clip = "jump"
        else:
            animation.clip = "cheer" if hero.cheering else "run" if running else "stand"
