"""Thin wrappers of OpenGL's objects."""

import ctypes
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

# The wrapped ones ask PyOpenGL 3's own platform for the context, and GLX knows nothing of EGL's.
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer
from OpenGL.raw.GL.VERSION.GL_3_0 import glVertexAttribIPointer

from sparklight.errors import SparklightError
from sparklight.render.gl.availability import unavailable


class Objects:
    """Makes objects, and frees those that are left when it closes."""

    def __init__(self) -> None:
        self._made: set[tuple[str, int]] = set()

    def new(self, kind: str) -> int:
        made = GL.glCreateProgram() if kind == "Program" else getattr(GL, f"glGen{_plural(kind)}")(1)
        name = int(np.ravel(made)[0])
        self._made.add((kind, name))
        return name

    def free(self, kind: str, name: int) -> None:
        self._made.remove((kind, name))
        GL.glDeleteProgram(name) if kind == "Program" else getattr(GL, f"glDelete{_plural(kind)}")(1, [name])

    def close(self) -> None:
        for made in list(self._made):
            self.free(*made)

    def texture(self, target: int = GL.GL_TEXTURE_2D, filtering: int = GL.GL_NEAREST) -> int:
        """It is left bound. Without a filter that needs no mipmaps, even `texelFetch` would read black."""
        name = self.new("Texture")
        GL.glBindTexture(target, name)
        GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, filtering)
        GL.glTexParameteri(target, GL.GL_TEXTURE_MAG_FILTER, filtering)
        return name


def _plural(kind: str) -> str:
    return "Queries" if kind == "Query" else f"{kind}s"


class Program:
    """Each stage joins files of `shaders/`, named with spaces between them."""

    def __init__(self, objects: Objects, vertex: str, fragment: str) -> None:
        self._name = objects.new("Program")
        self._places: dict[str, int] = {}
        logs = []
        for stage, names in ((GL.GL_VERTEX_SHADER, vertex), (GL.GL_FRAGMENT_SHADER, fragment)):
            parts = [(files(__package__) / "shaders" / f"{name}.glsl").read_text("utf-8") for name in names.split()]
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(shader, "\n".join(["#version 330 core", *parts]))
            GL.glCompileShader(shader)
            logs.append(GL.glGetShaderInfoLog(shader))
            GL.glAttachShader(self._name, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._name)
        if not GL.glGetProgramiv(self._name, GL.GL_LINK_STATUS):
            raise unavailable(
                f"its driver refuses the shader {fragment}: {[*logs, GL.glGetProgramInfoLog(self._name)]}"
            )

    def use(self, **uniforms: Any) -> None:
        GL.glUseProgram(self._name)
        self.set(**uniforms)

    def set(self, **uniforms: Any) -> None:
        """Each is an int, a float, a vector, or a list of vectors."""
        for name, value in uniforms.items():
            if name not in self._places:
                self._places[name] = GL.glGetUniformLocation(self._name, name)
            if self._places[name] < 0:  # This program has no use for it.
                continue
            if isinstance(value, int):
                GL.glUniform1i(self._places[name], value)
            elif (rows := np.array(value, np.float32, ndmin=2, order="C")).size:
                getattr(GL, f"glUniform{rows.shape[1]}fv")(self._places[name], len(rows), rows)


class Attribute(NamedTuple):
    size: int
    type: int
    offset: int


def point_at(attributes: Sequence[Attribute], first_location: int, stride: int, first_row: int = 0) -> None:
    """Into the bound buffer. OpenGL 3.3 has no other way to start at a later instance."""
    for location, (size, kind, offset) in enumerate(attributes, first_location):
        start = ctypes.c_void_p(first_row * stride + offset)
        if kind == GL.GL_FLOAT:
            glVertexAttribPointer(location, size, kind, False, stride, start)
        else:
            glVertexAttribIPointer(location, size, kind, stride, start)


def enable(locations: range, divisor: int) -> None:
    for location in locations:
        GL.glEnableVertexAttribArray(location)
        GL.glVertexAttribDivisor(location, divisor)


def switch(feature: int, is_on: bool) -> None:
    (GL.glEnable if is_on else GL.glDisable)(feature)


def depth_framebuffer(objects: Objects) -> int:
    name = objects.new("Framebuffer")
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, name)
    GL.glDrawBuffer(GL.GL_NONE)
    GL.glReadBuffer(GL.GL_NONE)
    return name


def bind_texture(unit: int, name: int, target: int = GL.GL_TEXTURE_2D) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
    GL.glBindTexture(target, name)


def limit(name: int) -> int:
    return int(GL.glGetIntegerv(name))


def has_extension(name: str) -> bool:
    return any(
        GL.glGetStringi(GL.GL_EXTENSIONS, index) == name.encode() for index in range(limit(GL.GL_NUM_EXTENSIONS))
    )


def check_size(what: str, width: int, height: int) -> None:
    if max(width, height) > (longest := limit(GL.GL_MAX_TEXTURE_SIZE)):
        raise SparklightError("E_LIMIT", f"{what} is {width}x{height}, but this adapter takes at most {longest} a side")


def check_framebuffer() -> None:
    if (status := GL.glCheckFramebufferStatus(GL.GL_DRAW_FRAMEBUFFER)) != GL.GL_FRAMEBUFFER_COMPLETE:
        raise unavailable(f"its driver refuses a framebuffer, with status {int(status):#x}")
