PAINT: object
