"""What ends a call from the guest's side."""

from collections.abc import Sequence


class JavaException(Exception):
    """An exception that the guest threw, or one for a hook to throw. Its Java cause is its `__cause__`."""

    def __init__(self, class_name: str, message: str | None = None, frames: Sequence[str] = ()) -> None:
        super().__init__(class_name if message is None else f"{class_name}: {message}")
        self.class_name = class_name
        self.message = message
        self.frames = list(frames)
        # The guest's own object, so that a hook that lets this pass throws that very one.
        self._original: object = None


class Exit(Exception):
    """The guest called `System.exit`."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the program exited with status {status}")
        self.status = status
