"""Makes an OpenGL context that needs no display.

It calls EGL itself: PyOpenGL 3 binds either EGL or GLX for a whole process, and a window may need the other.
"""

import ctypes
from collections.abc import Iterator
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_uint, c_void_p
from typing import Any

from sparklight.render.gl.availability import unavailable

_PLATFORM_SURFACELESS, _PLATFORM_DEVICE = 0x31DD, 0x313F
_OPENGL_API, _NONE = 0x30A2, 0x3038
_MOST_DEVICES = 16
_CONFIG = {0x3033: 1, 0x3040: 8}  # SURFACE_TYPE: PBUFFER_BIT, RENDERABLE_TYPE: OPENGL_BIT.
_CONTEXT = {0x3098: 3, 0x30FB: 3, 0x30FD: 1, 0x31B1: 1}  # Version 3.3, core and forward-compatible, as on macOS.


def enter_context() -> None:
    """Makes a new context current on this thread, for good."""
    try:
        egl = ctypes.CDLL("libEGL.so.1")
    except OSError as error:
        raise unavailable("off-screen pictures need EGL, and libEGL.so.1 cannot be loaded") from error
    egl.eglGetProcAddress.restype = egl.eglCreateContext.restype = c_void_p
    if not any(display and _enter(egl, c_void_p(display)) for display in _displays(egl)):
        raise unavailable("EGL has no driver that makes a context without a display")


def _displays(egl: ctypes.CDLL) -> Iterator[int | None]:
    """Mesa's surfaceless platform, and then each device, for drivers that lack it."""
    get_display = _extension(egl, b"eglGetPlatformDisplayEXT", c_void_p, c_uint, c_void_p, c_void_p)
    if get_display is None:
        return
    yield get_display(_PLATFORM_SURFACELESS, None, None)
    list_devices = _extension(egl, b"eglQueryDevicesEXT", c_uint, c_int, c_void_p, c_void_p)
    devices, count = (c_void_p * _MOST_DEVICES)(), c_int()
    if list_devices is not None and list_devices(_MOST_DEVICES, devices, byref(count)):
        yield from (get_display(_PLATFORM_DEVICE, device, None) for device in devices[: count.value])


def _extension(egl: ctypes.CDLL, name: bytes, *types: Any) -> Any:
    address = egl.eglGetProcAddress(c_char_p(name))
    return CFUNCTYPE(*types)(address) if address else None


def _enter(egl: ctypes.CDLL, display: c_void_p) -> bool:
    config, count = c_void_p(), c_int()
    if not (egl.eglInitialize(display, None, None) and egl.eglBindAPI(_OPENGL_API)):
        return False
    if not (egl.eglChooseConfig(display, _attributes(_CONFIG), byref(config), 1, byref(count)) and count.value):
        return False
    context = egl.eglCreateContext(display, config, None, _attributes(_CONTEXT))
    return bool(context and egl.eglMakeCurrent(display, None, None, c_void_p(context)))


def _attributes(values: dict[int, int]) -> "ctypes.Array[c_int]":
    numbers = [number for pair in values.items() for number in pair]
    return (c_int * (len(numbers) + 1))(*numbers, _NONE)
