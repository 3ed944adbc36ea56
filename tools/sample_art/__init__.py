"""Makes every picture and sound in `samples/*/assets`: `python -m tools.sample_art [GAME...]`."""
