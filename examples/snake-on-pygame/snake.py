"""Snake, on pygame alone: `python snake.py`, and the arrow keys. It knows nothing of Sparklight."""

import random

import pygame

COLUMNS, ROWS, CELL = 20, 12, 32
SIZE = (COLUMNS * CELL, ROWS * CELL)
FRAMES_A_MOVE = 6
HEADINGS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Snake:
    def __init__(self, seed=None):
        self.random = random.Random(seed)
        self.cells = [(5, 6), (4, 6), (3, 6)]
        self.heading = self.wanted = (1, 0)
        self.ticks, self.score, self.alive = 0, 0, True
        self.place_apple()

    def place_apple(self):
        free = [(x, y) for x in range(COLUMNS) for y in range(ROWS) if (x, y) not in self.cells]
        self.apple = self.random.choice(free or self.cells)

    def update(self, keys):
        for key, (dx, dy) in HEADINGS.items():
            if keys[key] and (-dx, -dy) != self.heading:
                self.wanted = (dx, dy)
        self.ticks += 1
        if self.alive and self.ticks % FRAMES_A_MOVE == 0:
            self.move()

    def move(self):
        self.heading = self.wanted
        x, y = head = (self.cells[0][0] + self.heading[0], self.cells[0][1] + self.heading[1])
        if head in self.cells[:-1] or not (0 <= x < COLUMNS and 0 <= y < ROWS):
            self.alive = False
            return
        self.cells.insert(0, head)
        if head == self.apple:
            self.score += 1
            self.place_apple()
        else:
            self.cells.pop()

    def draw(self, screen):
        for x in range(COLUMNS):
            for y in range(ROWS):
                screen.fill("#a7d463" if (x + y) % 2 else "#9ecc59", square((x, y)))
        apple = square(self.apple)
        pygame.draw.circle(screen, "#e0402a", apple.center, 12)
        screen.fill("#4b7a2a", (apple.centerx, apple.top, 7, 6))
        skin = "#3f6fe0" if self.alive else "#6f7785"
        for cell, behind in zip(self.cells, self.cells[1:], strict=False):
            pygame.draw.rect(screen, skin, square(cell).union(square(behind)).inflate(-8, -8), border_radius=12)
        ahead = pygame.Vector2(self.heading)
        for side in (-6, 6):
            eye = square(self.cells[0]).center + ahead * 2 + pygame.Vector2(ahead.y, ahead.x) * side
            pygame.draw.circle(screen, "white", eye, 5)
            pygame.draw.circle(screen, "black", eye + ahead * 2, 2)


def square(cell):
    return pygame.Rect(cell[0] * CELL, cell[1] * CELL, CELL, CELL)


def main():
    pygame.init()
    screen, clock, game = pygame.display.set_mode(SIZE), pygame.time.Clock(), Snake()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        game.update(pygame.key.get_pressed())
        game.draw(screen)
        pygame.display.set_caption(f"Snake: {game.score}")
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
