"""What games are made of beyond physics. Each package declares a `Feature` in its `layouts`."""

import sparklight.world  # noqa: F401  # The two import each other, and only from there in an order that works.
