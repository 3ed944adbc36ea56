"""How the hero runs, jumps and looks. `Character` does the slopes, steps, ledges and riding."""

import sparklight as sl

from .hud import show_frame

STANDING, FIRST_STEP, JUMPING, CHEERING = 0, 1, 5, 6  # Frames of fox.png.
GRACE = 0.1  # Seconds after running off an edge in which a jump still works.
SHORT_HOP = 5.0  # The most upward speed that is kept once the button is let go.


@sl.component
class Hero:
    home: sl.Vec2
    speed: float = 5.0
    jump_speed: float = 12.0
    can_jump_until: float = 0.0
    in_control: bool = True
    cheering: bool = False


@sl.system
def control(world: sl.World) -> None:
    for _, hero, character in world.query(Hero, sl.Character):
        rise = character.velocity.y
        if not hero.in_control:
            character.velocity = (0, rise)
            continue
        if character.grounded:
            hero.can_jump_until = world.time + GRACE
        if world.pressed("jump") and world.time < hero.can_jump_until:
            rise, hero.can_jump_until = hero.jump_speed, 0
        elif not world.action("jump"):
            rise = min(rise, SHORT_HOP)
        character.velocity = (hero.speed * world.action("move_x"), rise)
        character.drop_through = world.pressed("drop")


@sl.system(after_physics=True)
def animate(world: sl.World) -> None:
    for _, hero, character, sprite in world.query(Hero, sl.Character, sl.Sprite):
        running = abs(character.velocity.x) > 0.1
        if running:
            sprite.flip_x = character.velocity.x < 0
        if hero.cheering:
            show_frame(sprite, CHEERING)
        elif not character.grounded:
            show_frame(sprite, JUMPING)
        else:
            show_frame(sprite, FIRST_STEP + world.frame // 5 % 4 if running else STANDING)
