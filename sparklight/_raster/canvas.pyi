MAX_SIDE: int

def new_pixels(width: int, height: int, background: int) -> bytearray: ...

class Canvas:
    def __new__(
        cls, pixels: bytearray | None, width: int, height: int, x: float, y: float, zoom: float, paint: object
    ) -> Canvas: ...
    @property
    def pixels(self) -> memoryview: ...
