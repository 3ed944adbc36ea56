"""Help for games made on other engines. Importing this needs none of them."""

from sparklight.adapters.conversion import Conversion, from_pymunk
from sparklight.adapters.pointers import value_at

__all__ = ["Conversion", "from_pymunk", "value_at"]
