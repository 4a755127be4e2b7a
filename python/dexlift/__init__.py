"""Run Android's DEX bytecode without a device."""

from dexlift._native import Call, Object, Site, Vm
from dexlift.errors import Exit, JavaException

__all__ = ["Call", "Exit", "JavaException", "Object", "Site", "Vm"]
