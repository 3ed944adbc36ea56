"""Knock the crown off its tower, on pymunk and pygame alone: `python siege.py`. Up and Down aim, and Space fires."""

import pygame
import pymunk

SIZE = (640, 360)
GROUND, MUZZLE = 330, pymunk.Vec2d(60, 300)


class Siege:
    def __init__(self):
        self.space = pymunk.Space()
        self.space.gravity = (0, 600)
        ground = pymunk.Segment(self.space.static_body, (-2000, GROUND + 20), (3000, GROUND + 20), 20)
        ground.friction = 1
        self.space.add(ground)
        for floor in range(3):
            top = GROUND - 60 * floor
            self.add_block((450, top - 24), (12, 48), "#b9814a")
            self.add_block((510, top - 24), (12, 48), "#b9814a")
            self.add_block((480, top - 54), (88, 12), "#8d5e33")
        self.crown = self.add_block((480, GROUND - 190), (20, 20), "#f5c531")
        self.aim, self.shots, self.reloading, self.won = 20, 0, 0, False

    def add(self, shape, position, colour):
        shape.body.position, shape.friction, shape.colour = position, 0.7, colour
        self.space.add(shape.body, shape)
        return shape.body

    def add_block(self, position, size, colour):
        block = pymunk.Poly.create_box(pymunk.Body(), size)
        block.density = 0.01
        return self.add(block, position, colour)

    def barrel(self):
        return pymunk.Vec2d(1, 0).rotated_degrees(-self.aim)

    def update(self, raising, firing):
        self.aim = max(0, min(self.aim + raising, 80))
        self.reloading = max(0, self.reloading - 1)
        if firing and not self.reloading:
            ball = pymunk.Circle(pymunk.Body(), 10)
            ball.mass = 25
            self.add(ball, MUZZLE + self.barrel() * 30, "#30343c").velocity = self.barrel() * 620
            self.shots, self.reloading = self.shots + 1, 45
        for _ in range(3):
            self.space.step(1 / 180)
        self.won = self.won or self.crown.position.y > GROUND - 60

    def draw(self, screen):
        screen.fill("#ffe3a8" if self.won else "#bfe0f5")
        screen.fill("#69a84f", (0, GROUND, SIZE[0], SIZE[1] - GROUND))
        for shape in self.space.shapes:
            if isinstance(shape, pymunk.Circle):
                pygame.draw.circle(screen, shape.colour, shape.body.position, shape.radius)
            elif isinstance(shape, pymunk.Poly):
                pygame.draw.polygon(screen, shape.colour, [*map(shape.body.local_to_world, shape.get_vertices())])
        pygame.draw.line(screen, "#4a505c", MUZZLE, MUZZLE + self.barrel() * 40, 18)
        pygame.draw.circle(screen, "#6b4423", (MUZZLE.x, GROUND - 20), 20)


def main():
    pygame.init()
    screen, clock, game = pygame.display.set_mode(SIZE), pygame.time.Clock(), Siege()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        game.update(keys[pygame.K_UP] - keys[pygame.K_DOWN], keys[pygame.K_SPACE])
        game.draw(screen)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
