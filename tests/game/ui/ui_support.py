import pytest

import sparklight as sl


def world_with(*nodes, systems=(), base_dir=".", **keys):
    scene = {"version": 1, "background": "#000000", "ui": list(nodes), **keys}
    return sl.World(scene, systems=systems, base_dir=base_dir)


def box(name, width=None, height=None, *children, **fields):
    return {"name": name, "width": width, "height": height, "children": list(children), **fields}


def refusal(function, *arguments):
    with pytest.raises(sl.SparklightError) as caught:
        function(*arguments)
    return caught.value.code, caught.value.path
